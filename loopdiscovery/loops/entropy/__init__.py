"""Loops that findings show: guidance that has drifted, assets that cannot load, and Gates that cannot fail."""
