"""Edits to text that keep every other byte, for drafts and for the committed stores."""
