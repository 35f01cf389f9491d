"""Maven: the modules of the reactor that `-pl` leaves, from the phase `test` on; `*IT` classes from `verify` on."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
    Doubted,
    Left,
    Limit,
    Taken,
    computed,
    excluded,
    line_of,
    operands_of,
    unreadable,
    without_xml_comments,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, moved
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import per_snapshot

_VALUED = "-pl --projects -f --file -P --activate-profiles -T --threads -s --settings -rf --resume-from -D"
_INTEGRATING = {"integration-test", "verify", "install", "deploy", "failsafe:integration-test", "release:prepare"}
_TESTING = {"test", "package", "surefire:test", *_INTEGRATING}
_SKIPS = ("skipTests", "skipTests=true", "maven.test.skip", "maven.test.skip=true")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    args = ["--projects" if arg == "-pl" else "--resume-from" if arg == "-rf" else arg for arg in run.args]
    args = [arg.replace("-pl=", "--projects=") for arg in args if arg not in ("-fae", "-ff", "-fn")]
    snapshot, options = tests.snapshot, read_options(args, _VALUED, anywhere=True)
    if any(value in _SKIPS for value in options.values("-D")):
        return
    start = moved(run.cwd, options.value("-f", "--file") or ".")
    pom = under(start, "pom.xml") if snapshot.is_dir(start) else start
    goals = set(operands_of(options.operands, "") or _tagged(snapshot, pom, "defaultGoal"))
    picks = [word for value in options.values("--projects") for word in value.split(",")]
    unknown = next((word for word in (pom, *picks, *sorted(goals)) if not is_known(word)), "")
    if unknown and (goals & _TESTING or unknown in goals):
        yield Doubted(tests.under(run.cwd), computed(tests, run.cwd, unknown).why)
    if not goals & _TESTING or not all(map(is_known, (pom, *picks))):
        return
    reactor = _reactor(snapshot, pom)
    if broken := next((each for each in reactor if snapshot.is_unread(each)), ""):
        yield unreadable(tests.under(parent(broken)), broken)
    wanted, barred = ([w.lstrip("!-") for w in picks if w.startswith(("!", "-")) == is_bar] for is_bar in (False, True))
    folders = {parent(each) for each in reactor}
    chosen = {parent(each) for each in reactor if not wanted or _is_picked(snapshot, each, pom, wanted)}
    unwanted = {parent(each) for each in reactor if _is_picked(snapshot, each, pom, barred)}
    inside = [path for path in tests.paths if tests.project_of(path) in folders]
    files = [path for path in inside if tests.project_of(path) in chosen - unwanted]
    integration = [] if goals & _INTEGRATING else [path for path in files if re.search(r"IT\.\w+$", path)]
    yield Taken(sorted(set(files).difference(integration)))
    yield excluded([*integration, *(path for path in inside if tests.project_of(path) in unwanted)])
    if options.has("-am", "--also-make", "-amd", "--also-make-dependents"):
        yield Doubted(inside, Reason("suite.computed-argument", word="-am"))
    yield Left(Limit.SELECTION, files=frozenset(inside))
    if modules := _tagged(snapshot, pom, "module"):
        place = Place(pom, line_of(snapshot.text(pom) or "", "<modules>"))
        yield Left(
            Limit.UNLISTED, files=frozenset(tests.under(parent(pom))).difference(inside), place=place, last=modules[-1]
        )


def _is_picked(snapshot: Snapshot, module: str, pom: str, picks: list[str]) -> bool:
    names = _tagged(snapshot, module, "artifactId")[:2]  # its parent's may come first
    return any(
        pick.rpartition(":")[2] in names if ":" in pick else is_within(module, moved(parent(pom), pick))
        for pick in picks
    )


@per_snapshot
def _reactor(snapshot: Snapshot, pom: str) -> list[str]:
    """A profile may be active without being named, so its modules count."""
    found = {pom: None}
    pending = [pom]
    for each in pending:
        paths = (moved(parent(each), module) for module in _tagged(snapshot, each, "(?:module|subproject)"))
        poms = [path if path.endswith(".xml") else under(path, "pom.xml") for path in paths]
        pending += [path for path in poms if path not in found and snapshot.is_file(path)]
        found |= dict.fromkeys(poms)
    return pending


def _tagged(snapshot: Snapshot, pom: str, tag: str) -> list[str]:
    return re.findall(rf"<{tag}>\s*([^<\s]+)", without_xml_comments(snapshot.text(pom) or ""))
