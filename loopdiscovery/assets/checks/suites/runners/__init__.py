"""One module for each test runner: which files one of its command lines collects."""
