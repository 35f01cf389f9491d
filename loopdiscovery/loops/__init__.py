"""Joins all the evidence into loops, names their owners and ranks them. Start at `assemble.py`."""
