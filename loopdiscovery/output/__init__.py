"""The sentences that a user reads, and one module for each format."""
