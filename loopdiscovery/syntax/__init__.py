"""Text to structure, with line numbers."""
