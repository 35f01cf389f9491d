"""What the guides say, held against the repository: findings and enforcement."""
