"""Leads: what people keep typing in other words. Nothing here is observed until a review confirms it."""
