"""From an analysis to what the user is told."""
