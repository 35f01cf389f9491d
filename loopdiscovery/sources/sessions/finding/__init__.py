"""Where transcripts are kept, and how their bytes become sessions."""
