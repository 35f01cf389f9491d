"""Pieces of the small repositories that these tests are made of."""

import json

CI = ".github/workflows/ci.yml"
PYTHON = {"orchard/trees.py": "", "tests/test_trees.py": "", "pyproject.toml": ""}
GO = {"go.mod": "module orchard\n", "trees.go": "package orchard\n"}


def ci(*steps, on="[pull_request]", path=CI):
    """A workflow whose first step is on line 6. A step that is not `uses:` or `run:` is a command."""
    lines = (step if step.startswith(("uses:", "run:")) else f"run: {json.dumps(step)}" for step in steps)
    body = "".join(f"      - {line}\n" for line in lines)
    return {path: f"on: {on}\njobs:\n  checks:\n    runs-on: ubuntu-latest\n    steps:\n{body}"}


def package(folder="", **scripts):
    return {f"{folder}package.json": json.dumps({"name": folder.strip("/") or "orchard", "scripts": scripts}, indent=1)}


def before_commit(command):
    return f"Always run `{command}` before you commit."
