"""Where evidence comes from. Each source gives Observations."""
