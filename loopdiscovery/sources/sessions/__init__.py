"""Task Episodes, from agents' transcripts or supplied records."""
