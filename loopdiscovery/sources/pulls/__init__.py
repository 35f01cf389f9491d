"""Pull requests as Task Episodes: the CI steps that failed in them, and what reviewers asked for."""
