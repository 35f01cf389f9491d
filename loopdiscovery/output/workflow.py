"""A CI job that runs `check --base` on every proposed change."""

import json
import shlex
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from loopdiscovery.repo.git import Git

PLACEHOLDER = "git+REPOSITORY_URL@COMMIT"
_GITHUB = """\
# Fails a pull request that drops a check from CI, breaks a guide's link, or unwires a hook.
name: loopdiscovery
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: {install}
      - run: loopdiscovery check --base "$BASE" --format github
        env:
          BASE: ${{{{ github.event.pull_request.base.sha }}}}
"""
_GITLAB = """
# Fails a merge request that drops a check from CI, breaks a guide's link, or unwires a hook.
loopdiscovery:
  image: python:3.13
  variables:
    GIT_DEPTH: 0
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - {install}
    - loopdiscovery check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
"""


def workflow(requirement: str, *, is_gitlab: bool) -> str:
    return (_GITLAB if is_gitlab else _GITHUB).format(install=json.dumps(f"pip install {shlex.quote(requirement)}"))


def own_requirement() -> str:
    """What installs this very copy. The package is not on PyPI, so its bare name could fetch a stranger's."""
    origin = json.loads(distribution("loopdiscovery").read_text("direct_url.json") or "{}")
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    if "dir_info" in origin and (checkout := Path(url2pathname(urlsplit(url).path))).is_dir():
        url, commit = next(iter(Git(checkout).remote_urls()), ""), Git(checkout).commit_of("HEAD")
    if url.startswith("git@"):
        url = "https://" + url.removeprefix("git@").replace(":", "/", 1)
    parts = urlsplit(url)
    # Without any login that the address holds.
    return f"git+https://{parts.hostname}{parts.path}@{commit}" if commit and parts.hostname else PLACEHOLDER
