"""What the repository's files alone show: duties, defects, schedules and runbooks."""
