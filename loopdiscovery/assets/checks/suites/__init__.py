"""The test files that a repository has, against those that its CI collects."""
