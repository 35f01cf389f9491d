"""Reviews: what a person or a model decided about leads, blocks and loops."""
