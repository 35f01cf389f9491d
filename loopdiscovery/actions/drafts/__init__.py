"""A handoff as a card, and as a patch for the user to apply."""
