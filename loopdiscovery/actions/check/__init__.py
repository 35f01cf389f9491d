"""What `check` holds a repository to."""
