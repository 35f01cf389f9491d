"""What a change made worse, for `check --base`."""
