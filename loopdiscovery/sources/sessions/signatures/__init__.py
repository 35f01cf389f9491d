"""Turns the tool calls of one task into signals, built only from words that may be shown."""
