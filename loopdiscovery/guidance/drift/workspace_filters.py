"""`stale-command`: a command picks a package of the workspace by name, and none has that name."""

import re
from collections.abc import Iterator
from itertools import chain

from loopdiscovery.guidance.claims.cited_paths import is_made_up
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.other_checkouts import is_for_another_checkout
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule, Severity
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.folders import files_named
from loopdiscovery.tools.node import packages
from loopdiscovery.tools.steps import per_snapshot

_PICKS = re.compile(
    r"(?:^|&& )(?:(?:pnpm|turbo|bun|npx turbo) (?:\S++ ){0,4}?(?:--filter|-F)|yarn workspace"
    r"|npm (?:\S++ ){0,3}?(?:--workspace|-w)"
    r"|(?P<cargo>cargo) (?!install|update|tree)(?:[^\s-]\S*+ ){1,2}(?:-p|--package))"
    r"[ =][\"']?(?P<name>@?\w[\w/-]*+(?:\.\w[\w-]*+)*+)(?=[\"']?(?: |$))"
)
_STAND_IN = re.compile(r"(?:^|[/_-])(?:package|pkg|crate|workspace|project)(?:[-_]\w+)?$|^[A-Z_]+$")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.near_pages:
        picks = [(one, found) for one in passages if page.guide and (found := _PICKS.search(one.text))]
        judged = [(one, found, _missing(guides.snapshot, page.scope, found)) for one, found in picks]
        # A Skill shows that it is about this workspace by naming one of its packages.
        if not page.is_rule and all(missing is not None for *_, missing in judged):
            continue
        for passage, found, by_folder in judged:
            name = found["name"]
            if by_folder is None or is_made_up(name) or _STAND_IN.search(name):
                continue
            claim = task_claim(page.path, passage)
            if is_for_another_checkout(guides.snapshot, passage):
                guides.withheld.append(claim.withheld(Reason("withheld.said-elsewhere")))
            elif guides.holds(claim):
                start, end = found.span("name")
                meant = by_folder and passage.text[:start] + by_folder + passage.text[end:]
                message = Reason("drift.no-such-package", command=passage.text, name=name)
                finding = new_finding(FindingRule.STALE_COMMAND, page.path, passage.line, passage.text, message, meant)
                yield Drift(
                    finding=replace(finding, severity=Severity.WARNING),
                    exposure=page.exposure,
                    cause=f"package {name}",
                    fails_when_obeyed=True,
                    is_certain=bool(meant),
                )


def _missing(snapshot: Snapshot, scope: str, found: re.Match[str]) -> str | None:
    """None if it is there or may be. Otherwise the package that lies in a folder of that name, if there is one."""
    name = found["name"]
    if not found["cargo"] and not packages.members(snapshot, scope):
        return None
    names = crate_names(snapshot) if found["cargo"] else package_names(snapshot)
    unscoped = (each.rpartition("/")[2] for each in names.values())  # pnpm lets the scope be left out
    if not names or name in chain(names.values(), unscoped) or ("npm" in found[0].split() and snapshot.is_dir(name)):
        return None
    if found["cargo"] and f'name = "{name}"' in (snapshot.text("Cargo.lock") or ""):  # a dependency may be picked too
        return None
    in_folder = [each for folder, each in names.items() if basename(folder) == basename(name)]
    return in_folder[0] if len(in_folder) == 1 else ""


@per_snapshot
def package_names(snapshot: Snapshot) -> dict[str, str]:
    """Each folder, and the name of its package."""
    paths = files_named(snapshot, ["package.json"])
    return {parent(path): snapshot.json(path)["name"].text or basename(parent(path)) for path in paths}


@per_snapshot
def crate_names(snapshot: Snapshot) -> dict[str, str]:
    named = ((path, snapshot.toml(path)["package"]["name"].text) for path in snapshot.named("Cargo.toml"))
    return {parent(path): name for path, name in named if name}
