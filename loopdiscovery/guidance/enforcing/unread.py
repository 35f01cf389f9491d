"""A gap is certain only when all that could close it was read."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.hooks.installers import Installers
from loopdiscovery.assets.inventory.hooks.unregistered import unread_settings
from loopdiscovery.guidance.duties.verdict import Verdict
from loopdiscovery.guidance.enforcing.watch import Watch
from loopdiscovery.model.words import Enforcement
from loopdiscovery.repo.paths import basename, join
from loopdiscovery.tools.expander import PAST_THE_LIMIT


def first_unread(watch: Watch) -> str | None:
    """A file that may hold a check, and that was skipped or not followed to its end."""
    cut = (run.step.path for run in watch.failing if run.leaf.opaque == PAST_THE_LIMIT)
    return next(filter(watch.snapshot.is_unread, _may_hold_a_check(watch)), None) or next(cut, None)


def in_doubt(verdict: Verdict, path: str) -> Verdict:
    question = f"whether {path} enforces it, as it could not be read in full"
    return Verdict(
        enforcement=Enforcement.UNRESOLVED,
        key=verdict.key,
        reason=f"cannot tell {question}",
        enforcer=verdict.enforcer,
        missing_proof=(question,),
    )


def _may_hold_a_check(watch: Watch) -> Iterator[str]:
    yield from (gate.path for gate in watch.gates.gates)
    yield from unread_settings(watch.snapshot)
    yield from (hook.script for hook in watch.inventory.hooks if hook.script and "." in basename(hook.script))
    for run in watch.hidden:
        if "." in basename(run.check.source):  # a program without a suffix may rightly be binary
            yield run.check.source
        if run.leaf.tool == "make":
            yield join(run.leaf.cwd, "Makefile") or ""
    if any(gate.is_git_hook and not gate.wired for gate in watch.gates.gates):
        yield from Installers(watch.snapshot).unread()
