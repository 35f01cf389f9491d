"""Ritual memory's notes, held against what the repository already says."""
