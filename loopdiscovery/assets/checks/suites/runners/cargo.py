"""`cargo test` and what wraps it: the packages that it selects, and the targets within them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
    Doubted,
    Left,
    Limit,
    Taken,
    computed,
    excluded,
    operands_of,
    unreadable,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.repo.paths import ancestors, is_within, join, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import files_named, is_known, moved
from loopdiscovery.tools.options import Options, read_options
from loopdiscovery.tools.steps import per_snapshot

_VALUED = (
    "-p --package --exclude --manifest-path --test --bin --example --bench --features -F --target --profile -P -E "
    "--filterset -j --jobs --archive-file --partition --output-path --config -Z -C --color --target-dir --packages"
)
_TESTING = {"test", "t", "nextest", "llvm-cov", "tarpaulin"}
_NOT_TESTING = {"install", "binstall", "list", "report", "clean", "show-env", "show-config", "build", "clippy", "check"}


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    options = read_options([arg for arg in run.args if not arg.startswith("+")], _VALUED, anywhere=True)
    verbs = set(options.operands[:2])
    is_unpacking = options.has("--archive-file") and "archive" not in verbs  # the step that packs it chooses
    if not verbs & _TESTING or verbs & _NOT_TESTING or options.has("--no-run", "--doc") or is_unpacking:
        return
    snapshot, named = tests.snapshot, options.value("--manifest-path")
    words = [named, *options.values("-p", "--package", "--packages", "--test"), *operands_of(options.operands, "")]
    if unknown := next((word for word in words if not is_known(word)), ""):
        yield Doubted(tests.paths if unknown == named else tests.under(run.cwd), computed(tests, run.cwd, unknown).why)
    manifest = moved(run.cwd, named) if named else tests.manifest_above(run.cwd)
    root = _workspace_of(snapshot, manifest)
    if broken := next((path for path in (manifest, root) if snapshot.skip_reason(path)), ""):
        yield unreadable(tests.under(parent(broken)), broken)
        return
    members, by_crate = _members(snapshot, root), _by_crate(snapshot, tests)
    chosen, limit = _chosen(snapshot, manifest, root, options)
    unwanted = [each for each in members if _is_named(snapshot, each, options.values("--exclude"))]
    files = [path for each in chosen if each not in unwanted for path in by_crate.get(each, ())]
    yield Taken([path for path in files if _is_targeted(path[len(tests.project_of(path)) :].lstrip("/"), options)])
    yield Left(Limit.SELECTION, files=frozenset(files))
    yield excluded(path for each in unwanted for path in by_crate.get(each, ()))
    if limit:
        yield Left(limit, files=frozenset(path for each in members - set(chosen) for path in by_crate.get(each, ())))


def _chosen(snapshot: Snapshot, manifest: str, root: str, options: Options) -> tuple[list[str], Limit | None]:
    members = sorted(_members(snapshot, root))
    if options.has("--workspace", "--all"):
        return members, None
    if names := options.values("-p", "--package", "--packages"):
        crates = files_named(snapshot, ["Cargo.toml"])  # a path dependency may be named too
        return [each for each in crates if _is_named(snapshot, each, names)], Limit.SELECTION
    if manifest != root:
        return [manifest], None
    if defaults := snapshot.toml(root)["workspace"]["default-members"].texts:
        return [each for each in members if _is_listed(each, root, defaults)], Limit.ROOT_CRATE
    return ([root], Limit.ROOT_CRATE) if "package" in snapshot.toml(root) else (members, None)


def _is_named(snapshot: Snapshot, manifest: str, names: list[str]) -> bool:
    own = snapshot.toml(manifest)["package"]["name"].text if names else ""
    return any(fnmatchcase(own, name.partition("@")[0]) for name in names)


def _is_listed(manifest: str, root: str, globs: list[str]) -> bool:
    return any(glob_matches(join(parent(root), glob) or "", parent(manifest)) for glob in globs)


def _workspace_of(snapshot: Snapshot, manifest: str) -> str:
    for path in (under(folder, "Cargo.toml") for folder in ancestors(manifest)):
        if "workspace" in snapshot.toml(path):
            return path if manifest in _members(snapshot, path) else manifest
    return manifest


@per_snapshot
def _members(snapshot: Snapshot, root: str) -> set[str]:
    """Those that are listed, and what they depend on by a path inside the workspace."""
    table = snapshot.toml(root)["workspace"]
    inside = [path for path in files_named(snapshot, ["Cargo.toml"]) if is_within(path, parent(root))]
    barred = [moved(parent(root), folder) for folder in table["exclude"].texts]
    others = {path for path in inside if not any(is_within(path, folder) for folder in barred)} - {root}
    found = [root, *(path for path in inside if path != root and _is_listed(path, root, table["members"].texts))]
    found = [path for path in found if path == root or path in others or parent(path) in table["members"].texts]
    others -= set(found)
    for manifest in found if "workspace" in snapshot.toml(root) else ():
        for folder in re.findall(r"""\bpath\s*=\s*["']([^"'\n]+)""", snapshot.text(manifest) or ""):
            if (path := under(moved(parent(manifest), folder), "Cargo.toml")) in others:
                others.remove(path)
                found.append(path)
    return set(found)


@per_snapshot
def _by_crate(_: Snapshot, tests: TestFiles) -> dict[str, list[str]]:
    files = defaultdict(list)
    for path in tests.paths:
        files[tests.manifest_above(parent(path))].append(path)
    return files


def _is_targeted(path: str, options: Options) -> bool:
    """`path` is from its crate's folder."""
    if options.has("--tests", "--all-targets") or not options.has("--lib", "--bins", "--bin", "--test", "--examples"):
        return True
    if not path.startswith("tests/"):
        return options.has("--lib", "--bins", "--bin")
    name, is_module = path.split("/")[1].removesuffix(".rs"), path.count("/") > 1  # any target may take in a module
    return any(is_module or fnmatchcase(name, each) for each in options.values("--test"))
