"""The duties that guides and settings state."""
