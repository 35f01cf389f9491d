CI = ".github/workflows/ci.yml"


def duty(command, path="AGENTS.md"):
    return {path: f"Always run `{command}` before you commit.\n"}


def job(*steps, name="ci", settings=""):
    """A step with no key of its own is a command."""
    written = (step if step.startswith(("uses:", "name:", "run:", "continue")) else f"run: {step}" for step in steps)
    lines = "".join("      - " + step.replace("\n", "\n        ") + "\n" for step in written)
    return f"  {name}:\n    runs-on: ubuntu-latest\n{settings}    steps:\n      - uses: actions/checkout@v4\n{lines}"


def workflow(*steps, on=" [pull_request]", settings="", others=""):
    return {CI: f"on:{on}\njobs:\n{job(*steps, settings=settings)}{others}"}


def text(repo, path):
    return (repo.path / path).read_bytes().decode()
