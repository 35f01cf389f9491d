"""Where each agent host looks, and what it makes of what it finds. From the vendors' documentation, December 2026."""
