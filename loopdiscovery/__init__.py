"""Find what keeps recurring in a repository that coding agents work in, and what should own it."""

__version__ = "0.1.0"
