"""From what recurs in episodes to loops, each joined to the asset that covers or causes it."""
