"""What a repository says about itself in `loopdiscovery.toml`, or in `pyproject.toml`."""
