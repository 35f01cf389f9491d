"""`contradiction`: a Rule tells agents to use one JavaScript package manager, and the lock file is another's."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.guidance.claims.claim import Stance
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import claim_of
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import ancestors, basename, is_within, parent
from loopdiscovery.tools.node.managers import LOCK_FILES

_LOCKS = LOCK_FILES | {"npm-shrinkwrap.json": "npm"}
_COMMAND = re.compile(r"(npm|pnpm|yarn|bun) (?:(install|ci|i|add)|run [\w:-]+|test)(?!\S)")
_TELLS_TO_RUN = re.compile(r"(?:^|\b(?:run|use|with|then|first)|[:|])\W{0,6}$")
_GLOBAL = re.compile(r" (?:-g|--global|--prefix)\b")


def detect(guides: Guides) -> Iterator[Drift]:
    locks = [path for name in _LOCKS for path in guides.snapshot.named(name) if basename(path) == name]
    locks = [path for path in locks if not is_specimen(path)]
    for page, passages in guides.rules if locks else ():
        lock = _settling_lock(locks, page.path)
        if lock is None:
            continue
        right = _LOCKS[basename(lock)]
        in_use = {_LOCKS[basename(path)] for path in locks if is_within(path, parent(lock))}
        uses = [(passage, use) for passage in passages if (use := _use(passage)) and use[1] != right]
        knows_better = any(passage.text.startswith(f"{right} ") for passage in passages)
        for passage, use in uses:
            installs, claim = use[2] is not None, claim_of(page.path, passage)
            if use[1] in in_use:
                guides.withheld.append(claim.withheld(Reason("withheld.package-manager-used-below")))
            # Any of them runs a script, and Bun is also a runtime; only installing writes a second lock file.
            elif not installs and (knows_better or use[1] == "bun"):
                guides.withheld.append(claim.withheld(Reason("withheld.only-runs-a-script")))
            elif claim.stance is not Stance.ASSERTS:
                guides.withheld.append(claim.withheld(claim.excuse))
            elif right in passage.before + passage.after:
                guides.withheld.append(claim.withheld(Reason("withheld.names-right-manager-too", manager=right)))
            else:
                message = Reason("drift.other-package-manager", command=passage.text, manager=use[1], lock=lock)
                suggestion = _with(right, passage.text, use)
                finding = new_finding(
                    FindingRule.CONTRADICTION, page.path, passage.line, passage.text, message, suggestion
                )
                yield Drift(
                    finding=finding,
                    exposure=page.exposure,
                    cause=lock,
                    harm=Reason("drift.second-lock-file"),
                    is_trivial=not installs,
                    is_certain=bool(suggestion),
                )


def _use(passage: Passage) -> re.Match[str] | None:
    is_command = passage.form in (Form.CODE, Form.SHELL) and not _GLOBAL.search(passage.text)
    use = _COMMAND.match(passage.text) if is_command else None
    if use is None or (passage.form is Form.CODE and not _TELLS_TO_RUN.search(passage.before)):
        return None
    # A command that names a package tells the users of this project how to install it.
    return None if use[2] and re.match(r"(?: -\S+)* [\w@]", passage.text[use.end() :]) else use


def _settling_lock(locks: list[str], doc: str) -> str | None:
    for folder in ancestors(doc):
        if here := [path for path in locks if parent(path) == folder]:
            return here[0] if len({_LOCKS[basename(path)] for path in here}) == 1 else None
    return None


def _with(manager: str, command: str, use: re.Match[str]) -> str:
    """The same command for another manager; empty when it has options, which differ between them."""
    rest = command[use.end() :]
    if use[2] is None:
        return f"{manager} run {use[0].split()[-1]}{rest}"
    if " -" in rest:
        return ""
    adds = bool(rest.strip()) and not rest.strip().startswith("&&")
    return f"{manager} {'add' if adds and manager != 'npm' else 'install'}{rest}"
