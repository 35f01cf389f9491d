"""The handlers that agent hosts run on their events."""
