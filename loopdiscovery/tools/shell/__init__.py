"""Follows shell text without running it: which programs it starts, and where the failure of each goes."""
