"""Ritual memory: short notes about how work is done here, kept in SQLite."""
