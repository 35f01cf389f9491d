"""`discover` as one self-contained web page."""
