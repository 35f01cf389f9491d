"""The graph of links between docs, and what agents can reach."""
