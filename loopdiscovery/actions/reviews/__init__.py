"""Reviews: what waits for one, and how a decision is stored."""
