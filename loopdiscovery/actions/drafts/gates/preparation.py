"""What must be built, generated or installed before a check can pass in a fresh checkout."""

import re
from collections.abc import Sequence
from itertools import chain

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.check import Check
from loopdiscovery.actions.drafts.gates.toolchains import PACKAGES, needed_by, provided_by
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.files.suite_homes import has_built
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import nearest_file
from loopdiscovery.tools.node.managers import LOCK_FILES
from loopdiscovery.tools.node.packages import Package, members

_COMPILERS = {"cargo": "cargo", "go": "go", "golangci-lint": "go", "staticcheck": "go"}
_SYSTEM_PACKAGES = re.compile(r"\blib[\w.+-]+-dev\b|\bprotobuf-compiler\b|/setup-protoc\b")
_EMBED = re.compile(rb"(?m)^//go:embed +(?:all:)?([\w./-]+?)(?:/\*\S*)?(?=\s)")
_COME_WITH_NODE = ("node", "npm", "pnpm", "yarn", "bun", "deno")
_PACKAGE_OF = {"tsc": "typescript", "tsgo": "@typescript/native-preview", "ng": "@angular/cli", "vp": "vite-plus"}
_MOST_SOURCES = 2000


def require(checks: Sequence[Check], earlier: Sequence[Command], survey: Survey) -> None:
    """`earlier` is what their job has run by then."""
    for check in checks:
        if lack := lacking(check, earlier, survey):
            raise NoDraftError(Reason("draft.unprepared", command=check.command, lack=lack))


def lacking(check: Check, earlier: Sequence[Command], survey: Survey) -> Reason | None:
    for number, leaf in enumerate(check.leaves):
        before = [*earlier, *check.leaves[:number]]
        if lack := _other_toolchain(leaf, earlier) or _undeclared(leaf, earlier, survey.snapshot):
            return lack
        if _compiler(leaf) and not any(_compiler(one) == _compiler(leaf) and one.cwd == leaf.cwd for one in before):
            lack = _libraries(leaf, survey) or _embedded(leaf, before, survey.snapshot)
        elif leaf.activity in (Activity.TEST, Activity.TYPECHECK) and ".ts" in _suffixes(leaf):
            lack = next(
                filter(None, (find(leaf, before, survey.snapshot) for find in (_sibling, _client, _addon))), None
            )
        else:
            continue
        if lack:
            return lack
    return None


def _other_toolchain(leaf: Command, earlier: Sequence[Command]) -> Reason | None:
    """Only a job that runs the same tool with it shows that it has the toolchain, and that component."""
    if leaf.tool not in ("cargo", "rustfmt") or not "".join(leaf.args[:1]).startswith("+"):
        return None
    is_there = any(one.use.key == leaf.use.key and one.args[:1] == leaf.args[:1] for one in earlier)
    return None if is_there else Reason("draft.lacks-toolchain", name=leaf.args[0][1:])


def _undeclared(leaf: Command, earlier: Sequence[Command], snapshot: Snapshot) -> Reason | None:
    """A package's script may call a program that no install brings."""
    if not leaf.activity.is_check or leaf.tool in _COME_WITH_NODE or PACKAGES not in needed_by([leaf], snapshot):
        return None
    if any(re.search(r"\b(?:npx|bunx|pnpx|dlx) ", hop.text) for hop in leaf.chain[-1:]):
        return None
    names = (basename(leaf.tool), _PACKAGE_OF.get(leaf.tool, leaf.tool))
    homes = (leaf.cwd, *ancestors(leaf.cwd))
    manifests = (under(home, "package.json") for home in homes)
    declared = [name for path in manifests for name in Package(path, snapshot.json(path)).dependencies]
    locks = (snapshot.text(under(home, lock)) or "" for home in homes for lock in LOCK_FILES)
    texts = chain(declared, map(str, earlier), locks)
    is_there = not declared or any(name in text for text in texts for name in names)
    return None if is_there else Reason("draft.lacks-dependency", tool=leaf.tool)


def _suffixes(leaf: Command) -> list[str]:
    return leaf.use.entry.suffixes.replace("javascript", ".ts").split()


def _compiler(leaf: Command) -> str:
    compiles = leaf.activity.is_check and leaf.activity is not Activity.FORMAT
    return _COMPILERS.get(leaf.tool, "") if compiles else ""


def _libraries(leaf: Command, survey: Survey) -> Reason | None:
    """Those that the repository's own jobs install before they compile there."""
    snapshot = survey.snapshot
    gates = (gate for gate in survey.gates.gates if gate.system == "github-actions")
    for gate in gates:
        if any(_compiler(one) == _compiler(leaf) and one.cwd == leaf.cwd for one in gate.leaves):
            lines = (snapshot.text(gate.path) or "").split("\n")
            text = "\n".join(lines[gate.line - 1 : max(step.end_line for step in gate.steps)])
            if found := _SYSTEM_PACKAGES.search(text):
                return Reason("draft.lacks-library", name=found[0].lstrip("/"), path=gate.path)
    return None


def _embedded(leaf: Command, before: Sequence[Command], snapshot: Snapshot) -> Reason | None:
    """Go does not compile a package that embeds a file which is not there."""
    if _compiler(leaf) != "go" or has_built(before):
        return None
    sources = [path for path in snapshot.files_under(leaf.cwd) if path.endswith(".go")]
    for path in sorted(sources, key=lambda path: path.count("/"))[:_MOST_SOURCES]:
        data = snapshot.peek(path)
        for name in _EMBED.findall(data) if b"//go:build" not in data else ():
            if not snapshot.exists(wanted := join(parent(path), name.decode()) or ""):
                return Reason("draft.lacks-build", path=wanted)
    return None


def _sibling(leaf: Command, before: Sequence[Command], snapshot: Snapshot) -> Reason | None:
    """A package of the workspace that is imported by what its build leaves. Turbo and Nx build those themselves."""
    if has_built(before) or any(re.search(r"\b(?:turbo|nx)\b", hop.text) for hop in leaf.chain):
        return None
    own = snapshot.json(nearest_file(snapshot, leaf.cwd, ["package.json"]) or "package.json")
    for package in members(snapshot, leaf.cwd):
        is_used = package.name in own["dependencies"] or package.name in own["devDependencies"]
        if is_used and (entry := _unbuilt_entry(package, snapshot)):
            return Reason("draft.lacks-build", path=entry)
    return None


def _unbuilt_entry(package: Package, snapshot: Snapshot) -> str:
    stated = str([package.manifest[key].plain() for key in ("exports", "main", "types")])
    entries = [join(package.folder, name) or "" for name in re.findall(r"'([\w./-]+\.[cm]?[jt]sx?)'", stated)]
    is_there = any(map(snapshot.is_file, entries)) or package.scripts["prepare"] or package.scripts["postinstall"]
    return entries[0] if entries and not is_there else ""


def _client(leaf: Command, before: Sequence[Command], snapshot: Snapshot) -> Reason | None:
    """Prisma's client is generated, and an install is not sure to do it."""
    manifest = nearest_file(snapshot, leaf.cwd, ["package.json"]) or "package.json"
    package = snapshot.json(manifest)
    on_install = " ".join(package["scripts"][name].text for name in ("postinstall", "prepare"))
    has_schema = any(is_within(path, parent(manifest)) for path in snapshot.named("schema.prisma"))
    is_made = "generate" in on_install or any(one.use.key == "prisma generate" for one in before)
    is_lacking = "@prisma/client" in package["dependencies"] and has_schema and not is_made
    return Reason("draft.lacks-step", command="prisma generate") if is_lacking else None


def _addon(leaf: Command, before: Sequence[Command], snapshot: Snapshot) -> Reason | None:
    """Installing such a package compiles C++ against Node's headers, which only a job that does so shows to work."""
    home = parent(nearest_file(snapshot, leaf.cwd, ["package.json"]) or "")
    recipe = under(home, "binding.gyp")
    is_lacking = snapshot.is_file(recipe) and PACKAGES not in provided_by(before, (), home, snapshot)
    return Reason("draft.lacks-build", path=recipe) if is_lacking else None
