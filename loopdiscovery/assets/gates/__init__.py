"""What CI and Git hooks run, when, and whether it can fail."""
