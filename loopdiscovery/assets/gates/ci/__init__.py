"""The CI systems that are read for their commands, and little else."""
