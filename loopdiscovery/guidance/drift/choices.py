"""What a command picks by name from the project's manifests: a target, a feature, an extra, a service."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from loopdiscovery.repo.paths import basename, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.folders import files_named
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import per_snapshot

_CARGO_BUILDS = ("build", "check", "clippy", "test", "nextest", "run", "bench", "doc", "llvm-cov")
_CARGO_FOLDERS = {"test": "tests", "bin": "src/bin", "example": "examples", "bench": "benches"}
_CARGO_VALUED = "-p --package -F --features --test --bin --example --bench --target --profile -j --jobs"
_UV_VALUED = "--extra --group --only-group --package --directory --project --python -p --with --env-file"
_COMPOSE_VALUED = "-f --file -p --project-name --profile --env-file --project-directory"
# For each subcommand, the options that take a value. After the service of `exec` and `run` comes its command.
_COMPOSE_TAKES = {
    "up": "-t --timeout --scale --pull --wait-timeout --exit-code-from --attach --no-attach",
    "logs": "-n --tail --since --until --index",
    "restart": "-t --timeout",
    "stop": "-t --timeout",
    "exec": "-e --env -u --user -w --workdir --index",
    "run": "-e --env -u --user -w --workdir -v --volume -p --publish --name --entrypoint -l --label --pull",
}


class Choice(NamedTuple):
    kind: str  # the tool's own word for it
    name: str
    is_defined: bool
    owner: str = ""  # the package that the command picks
    instead: tuple[str, str] | None = None  # the words to replace, and what with
    is_only_skipped: bool = False  # the tool warns, and goes on without it


def choices_of(words: Sequence[str], snapshot: Snapshot) -> Iterator[Choice]:
    """Prose seldom says where to run a command, so any manifest may define it. Nothing, where one cannot be read."""
    if reader := READERS.get(words[0]):
        yield from reader(words[1:], snapshot)


def _cargo(args: Sequence[str], snapshot: Snapshot) -> Iterator[Choice]:
    options = read_options([word for word in args if not word.startswith("+")], _CARGO_VALUED, anywhere=True)
    picked = options.values("-p", "--package")
    crates = {path: snapshot.toml(path) for path in snapshot.named("Cargo.toml")}
    if "".join(options.operands[:1]) not in _CARGO_BUILDS or not all(crates.values()):
        return
    if picked:
        crates = {path: crate for path, crate in crates.items() if crate["package"]["name"].text in picked}
    if not crates or len(crates) < len(picked):
        return
    owner = picked[0] if len(picked) == 1 else ""
    if owner:
        yield Choice("package", owner, is_defined=True)
    for name in re.findall(r"[^\s,]+", " ".join(options.values("-F", "--features"))):
        if "/" not in name and name != "default":
            yield Choice("feature", name, any(_has_feature(crate, name) for crate in crates.values()), owner)
    for kind in _CARGO_FOLDERS:
        for name in options.values(f"--{kind}"):
            is_defined = any(_has_target(snapshot, parent(path), crate, kind, name) for path, crate in crates.items())
            # Cargo takes one filter, so a module can be picked only where the command has none.
            may_filter = kind == "test" and options.operands == ("test",) and len(options.values("--test")) == 1
            has_filter = any(not word.startswith("-") for word in options.rest)
            holder = _holder(snapshot, list(crates), name) if may_filter and not (is_defined or has_filter) else ""
            instead = (f"--test {name}", f"--test {holder} {name}::") if holder else None
            yield Choice(f"{kind} target", name, is_defined, owner, instead)


def _has_feature(crate: Node, name: str) -> bool:
    """An optional dependency is a feature too."""
    tables = (crate, *(table for _, table in crate["target"].items()))
    kinds = ("dependencies", "build-dependencies")
    return name in crate["features"] or any(table[kind][name]["optional"] for table in tables for kind in kinds)


def _has_target(snapshot: Snapshot, folder: str, crate: Node, kind: str, name: str) -> bool:
    stem = under(folder, f"{_CARGO_FOLDERS[kind]}/{name}")
    is_main = kind == "bin" and crate["package"]["name"].text == name
    is_listed = any(target["name"].text == name for target in crate[kind])
    return is_main or is_listed or snapshot.is_file(f"{stem}.rs") or snapshot.is_file(f"{stem}/main.rs")


def _holder(snapshot: Snapshot, manifests: list[str], name: str) -> str:
    """The one test target of which it has become a module."""
    folders = [under(parent(path), "tests") for path in manifests]
    mains = (f"{folder}/{child}/main.rs" for folder in folders for child in snapshot.children(folder))
    declared = re.compile(rf"(?m)^(?:pub )?mod {re.escape(name)};")
    holders = [basename(parent(main)) for main in mains if declared.search(snapshot.text(main) or "")]
    listed = (target for path in manifests for target in snapshot.toml(path)["test"])
    is_renamed = holders and any(
        f"/{holders[0]}/" in one["path"].text and one["name"].text != holders[0] for one in listed
    )
    return holders[0] if len(holders) == 1 and not is_renamed else ""


def _uv(args: Sequence[str], snapshot: Snapshot) -> Iterator[Choice]:
    if args[:1] == ["pip"]:
        yield from _pip(args[1:], snapshot)
    elif args[:1] in (["run"], ["sync"]):
        options = read_options(args[1:], _UV_VALUED)
        yield from _of_python(snapshot, "extra", options.values("--extra"))
        yield from _of_python(snapshot, "group", options.values("--group", "--only-group"))


def _pip(args: Sequence[str], snapshot: Snapshot) -> Iterator[Choice]:
    for word in args[1:] if args[:1] == ["install"] else ():
        if extras := re.fullmatch(r"\./?\[(.+)\]", word):
            chosen = _of_python(snapshot, "extra", re.findall(r"[^\s,]+", extras[1]))
            yield from (choice._replace(is_only_skipped=True) for choice in chosen)


def _of_python(snapshot: Snapshot, kind: str, names: list[str]) -> Iterator[Choice]:
    if names and (defined := _python_names(snapshot).get(kind)) is not None:
        yield from (Choice(kind, name, _normalised(name) in defined) for name in names)


@per_snapshot
def _python_names(snapshot: Snapshot) -> dict[str, set[str]]:
    """Extras are not known where a setup script or the build backend gives them."""
    manifests = [snapshot.toml(path) for path in snapshot.named("pyproject.toml")]
    if not manifests or not all(manifests):
        return {}
    tables = {
        "group": [one["dependency-groups"] for one in manifests],
        "extra": [
            table
            for one in manifests
            for table in (one["project"]["optional-dependencies"], one["tool"]["poetry"]["extras"])
        ],
    }
    names = {kind: {_normalised(name) for table in own for name, _ in table.items()} for kind, own in tables.items()}
    if any("dev-dependencies" in one["tool"]["uv"] for one in manifests):
        names["group"].add("dev")
    scripts = (snapshot.text(path) or "" for path in files_named(snapshot, ["setup.py", "setup.cfg"]))
    is_dynamic = any("optional-dependencies" in one["project"]["dynamic"].texts for one in manifests)
    if is_dynamic or any("extras_require" in text for text in scripts):
        del names["extra"]
    return names


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _docker(args: Sequence[str], snapshot: Snapshot) -> Iterator[Choice]:
    return _compose(args[1:], snapshot) if args[:1] == ["compose"] else iter(())


def _compose(args: Sequence[str], snapshot: Snapshot) -> Iterator[Choice]:
    options = read_options(args, _COMPOSE_VALUED)
    action, *rest = options.operands or ("",)
    are_read = all(snapshot.named(basename(file)) and "compose" in file for file in options.values("-f", "--file"))
    if action in _COMPOSE_TAKES and are_read and (services := _services(snapshot)):
        has_command = action in ("exec", "run")
        names = read_options(rest, _COMPOSE_TAKES[action], anywhere=not has_command).operands
        yield from (Choice("service", name, name in services) for name in (names[:1] if has_command else names))


@per_snapshot
def _services(snapshot: Snapshot) -> set[str]:
    paths = (path for path in snapshot.files if "compose" in path and path.endswith((".yml", ".yaml")))
    files = [snapshot.yaml(path) for path in paths]
    is_whole = all(file and "include" not in file for file in files)
    return {name for file in files for name, _ in file["services"].items()} if is_whole else set()


def _go(args: Sequence[str], snapshot: Snapshot) -> Iterator[Choice]:
    if args[:1] in (["test"], ["vet"]) and snapshot.named("go.mod"):
        for folder in (found[1] for word in args if (found := re.fullmatch(r"\./([\w/-]*\w)/\.\.\.", word))):
            yield Choice("folder", folder, any(f"/{each}".endswith(f"/{folder}") for each in snapshot.folders))


READERS: dict[str, Callable[[Sequence[str], Snapshot], Iterator[Choice]]] = {
    "cargo": _cargo,
    "uv": _uv,
    "pip": _pip,
    "pip3": _pip,
    "docker": _docker,
    "docker-compose": _compose,
    "go": _go,
}
