"""Checks that a Gate runs, and that cannot fail it."""
