"""Many repositories at once: a row for each, the faults that they share, and one policy for all."""
