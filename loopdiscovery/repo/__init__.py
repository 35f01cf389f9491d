"""A snapshot of a repository, and its history. The only user of Git."""
