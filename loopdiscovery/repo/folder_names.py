"""Names of folders whose files are not a repository's own work, as alternatives for a regex.

These hold for every purpose. Each user adds the names that hold only for its own: a link in `examples/` should
resolve, though a CI file there gates nothing.
"""

FIXTURES = "fixtures?|testdata|templates?"  # input to a test or to a generator
VENDORED = "vendor|third[-_]party|node_modules"
