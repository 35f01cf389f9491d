"""The learning-loop patterns: where learning breaks, one module each."""
