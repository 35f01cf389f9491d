"""The steps from a duty to its verdict."""
