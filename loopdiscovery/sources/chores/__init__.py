"""Work that commits keep doing after the fact."""
