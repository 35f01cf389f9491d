"""Drafts that make a Gate fail when a duty is skipped."""
