"""Guidance that no longer matches the repository. Each detector is one module, listed in `registry`."""
