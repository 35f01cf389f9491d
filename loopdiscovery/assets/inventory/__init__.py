"""A repository's assets, each present or wired, and why."""
