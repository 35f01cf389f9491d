"""One reader for each agent host, and what they share."""
