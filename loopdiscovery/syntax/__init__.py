"""Text to structure, with line numbers; and redaction."""
