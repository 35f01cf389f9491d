"""Before against after: whether a declared change did what it was meant to."""
