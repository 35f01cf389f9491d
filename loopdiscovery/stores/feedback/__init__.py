"""The feedback store: allowlisted events about opaque tasks, one JSON object a line."""
