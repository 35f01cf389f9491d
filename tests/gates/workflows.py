"""Small GitHub workflows. The first step stands on line 6 when the job has no settings."""

CI = ".github/workflows/ci.yml"


def workflow(*steps, on="pull_request", job="", top=""):
    settings = "".join(f"    {line}\n" for line in job.splitlines())
    listed = "".join("      - " + step.replace("\n", "\n        ") + "\n" for step in steps or ["run: pytest"])
    return f"on: {on}\njobs:\n  checks:\n    runs-on: ubuntu-latest\n{settings}    steps:\n{listed}{top}"
