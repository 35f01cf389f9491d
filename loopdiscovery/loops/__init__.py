"""From Cases to ranked loops, the patterns that they match, and the reports."""
