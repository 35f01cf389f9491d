"""The well-known checks that a task written in code plainly runs. It may run more, so it stays opaque."""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.enforcing.checks import Check
from loopdiscovery.repo.paths import join
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.wrappers import unwrap

_SESSION_RUN = r"\bsession\.run\(([^()]{1,500})"
_STRING = r"""["']([^"'\n]{1,100})["']"""
_RAKE_DEFAULT = r"(?m)^task\W{1,3}default\W{1,6}(?:%[iw]\W)?([^\n#]{1,200})"
_RAKE_TASKS = {"spec": ("RSpec::Core::RakeTask", "rspec"), "rubocop": ("RuboCop::RakeTask", "rubocop")}


def checks_in_task(check: Check, snapshot: Snapshot) -> list[str]:
    if not check.runner or not (reader := _READERS.get(check.runner.name)):
        return []
    return list(reader(check.task, snapshot.text(join(check.leaf.cwd, check.runner.files) or "") or ""))


def _nox(session: str, noxfile: str) -> Iterator[str]:
    name = re.split(r"-\d|-\$|\(", session)[0].replace("-", "_")  # less its Python version and parameters
    body = re.split(r"\n(?=[^\s)#])", noxfile.partition(f"\ndef {name}(")[2], maxsplit=1)[0]
    for call in re.findall(_SESSION_RUN, body):
        tool, *args = unwrap(re.findall(_STRING, call)) or ("",)
        if "success_codes" not in call and (use := classify(tool, args)).checks:
            yield use.key


def _rake(task: str, rakefile: str) -> Iterator[str]:
    listed = re.findall(_RAKE_DEFAULT, rakefile) if task == "default" else []
    for name in re.findall(r"\w[\w:]*", " ".join(listed)) or [task]:
        yield f"rake {name}"
        if name in _RAKE_TASKS and _RAKE_TASKS[name][0] in rakefile:
            yield _RAKE_TASKS[name][1]


_READERS = {"nox": _nox, "rake": _rake}
