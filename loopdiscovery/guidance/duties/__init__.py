"""Duties read from prose, and whether anything enforces them."""
