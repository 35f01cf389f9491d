"""Holds what loopdiscovery believes of outside tools against the tools themselves. Run it with `make conformance`."""
