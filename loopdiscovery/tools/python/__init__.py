"""The task runners of Python projects."""
