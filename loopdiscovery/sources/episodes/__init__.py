"""What recurs in Task Episodes, whether transcripts or supplied records gave them."""
