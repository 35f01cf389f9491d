"""GNU Make."""
