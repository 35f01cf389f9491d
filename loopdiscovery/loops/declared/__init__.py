"""Loops that the files declare: duties, runbooks, schedules, and checks that nothing calls."""
