"""`go test`: the packages that its patterns match within one module, less the files whose build tags are not set."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, Left, Limit, Taken, computed, operands_of
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, moved, nearest_file
from loopdiscovery.tools.steps import per_snapshot

_VALUED = (
    "-tags -run -skip -timeout -count -p -parallel -coverprofile -covermode -coverpkg -mod -modfile -ldflags -gcflags "
    "-bench -benchtime -fuzz -fuzztime -shuffle -cpu -o -C -exec -vet -list -junitfile -format -f -jsonfile -packages "
    "-label-filter -focus -procs -nodes -output-dir -junit-report -skip-package -rerun-fails-max-failures"
)
_CONSTRAINT = re.compile(r"^//go:build (.{1,200})", re.MULTILINE)
# The toolchain sets these from the machine, which is not known here.
SET_BY_THE_MACHINE = re.compile(
    r"aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|unix|386|amd64|arm\w*"
    r"|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|cgo|gc|gccgo|race|msan|asan|go1\.\d+|goexperiment\.\w+"
)
_MAX_OPEN_TAGS = 8


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    args = [re.sub(r"^--(?=\w)", "-", arg) for arg in (*run.args, *dict(run.env).get("GOFLAGS", "").split())]
    args = [arg for arg in args[: args.index("-args") if "-args" in args else None] if arg != "--"]
    flags = _flags(args)
    patterns = (
        operands_of(args, _VALUED, re.compile(r"[./$]|^(?:all|work|test)$").search) + flags.get("-packages", "").split()
    )
    is_go = run.tool not in ("gotestsum", "ginkgo", "gotest")
    if (is_go and patterns[:1] != ["test"]) or "-list" in flags or patterns[:1] in (["tool"], ["version"]):
        return
    if flags.get("-run", "").strip("^$").lower() in ("", "none", "xxx", "-") and "-run" in flags:
        return
    patterns = [word for word in patterns if word not in ("go", "test", "run")]
    cwd = moved(run.cwd, flags.get("-C", "."))
    is_recursive = "-r" in flags or (run.tool == "gotestsum" and not patterns and "--" not in run.args)
    found: list[str] = []
    for pattern in patterns or ["."]:
        if listed := re.match(r"(?:\$\(|`)go list [^|$]*?(\S*\.\.\.)\s*[|)`]", pattern):
            pattern = listed[1]  # what a `grep` takes out again is left out on purpose
        if is_known(pattern):
            found += _matched(tests, cwd, pattern.rstrip("/") + "/..." * is_recursive)
        else:
            yield computed(tests, cwd, pattern)
    has_unknown_flags = any(re.match(r"(?i)\$(?!\(go list|.*(?:pkg|package))", arg) for arg in args)
    yield from _built(tests, found, flags, has_unknown_flags)
    module = frozenset(_matched(tests, cwd, "./...")).difference(found)
    yield Left(Limit.OPERANDS if patterns else Limit.ONE_PACKAGE, cwd, module, last="".join(patterns[-1:]))


def _flags(args: list[str]) -> dict[str, str]:
    flags = {}
    for word, following in zip(args, [*args[1:], ""], strict=True) if args else ():
        name, has_value, value = word.partition("=")
        flags[name] = value if has_value or name not in _VALUED.split() else following
    return flags


def _matched(tests: TestFiles, cwd: str, pattern: str) -> list[str]:
    if pattern in ("all", "work"):
        return [path for folder in _modules(tests, cwd).values() for path in _below(tests.snapshot, tests, folder)]
    stem = pattern.removesuffix("...").rstrip("/")
    if pattern.startswith(".") or pattern.endswith(".go"):
        folders = [moved(cwd, stem or ".")]
    else:
        modules = _modules(tests, cwd).items()
        folders = [moved(folder, f".{stem[len(name) :]}") for name, folder in modules if is_within(stem, name)]
        folders += [folder for name, folder in modules if pattern.endswith("...") and is_within(name, stem)]
    if pattern.endswith("..."):
        return [path for folder in folders for path in _below(tests.snapshot, tests, folder)]
    return [path for each in folders for path in tests.matching(each) if "*" in each or each in (path, parent(path))]


@per_snapshot
def _below(_: Snapshot, tests: TestFiles, folder: str) -> list[str]:
    """`...` stops at another module, and at a folder that starts with `_` or `.` or is `testdata`."""
    files = (path for path in tests.under(folder) if not re.search(r"/(?:[_.]|testdata/)", f"/{path[len(folder) :]}"))
    return [path for path in files if len(tests.project_of(path)) <= len(folder)]


def _modules(tests: TestFiles, cwd: str) -> dict[str, str]:
    """The folder of each module that an import path can name from here."""
    snapshot, folders = tests.snapshot, [parent(tests.manifest_above(cwd))]
    if work := nearest_file(snapshot, cwd, ["go.work"]):
        folders += [moved(parent(work), used) for used in re.findall(r"\s(\.\S*)", snapshot.text(work) or "")]
    names = (
        re.search(r"^module\s+\"?([^\s\"]+)", snapshot.text(under(each, "go.mod")) or "", re.M) for each in folders
    )
    return {name[1]: folder for name, folder in zip(names, folders, strict=True) if name}


def _built(tests: TestFiles, files: list[str], flags: dict[str, str], has_unknown_flags: bool) -> Iterator[Answer]:
    given = flags.get("-tags", "")
    tags = frozenset(re.split(r"[, ]", given))
    shut_out = defaultdict(list)
    for path in files:
        if (constraint := _constraint(tests.snapshot, tests, path)) and not _can_hold(constraint, tags):
            shut_out[constraint].append(path)
    built = sorted(set(files).difference(*shut_out.values()))
    if "-c" in flags or flags.get("-run", ".") not in (".", "Test", "^Test"):
        yield Doubted(built, Reason("suite.some-by-name" if "-run" in flags else "suite.compiled-first"))
    else:
        yield Taken(built)
    for constraint, paths in shut_out.items():
        if has_unknown_flags or not is_known(given) or _is_set_for_later_steps(tests.snapshot):
            yield Doubted(paths, Reason("suite.computed-tags"))
        else:
            yield Left(Limit.BUILD_TAG, files=frozenset(paths), name=constraint)


@per_snapshot
def _is_set_for_later_steps(snapshot: Snapshot) -> bool:
    texts = (snapshot.text(path) or "" for path in snapshot.files_under(".github") if path.endswith((".yml", ".yaml")))
    return any(re.search(r"GOFLAGS=.*-tags", text) for text in texts)


@per_snapshot
def _constraint(_: Snapshot, tests: TestFiles, path: str) -> str:
    found = _CONSTRAINT.search(tests.source(path).partition("\npackage ")[0])
    return found[1].strip() if found else ""


@lru_cache(maxsize=1024)
def _can_hold(constraint: str, tags: frozenset[str]) -> bool:
    """On some machine."""
    tokens = re.findall(r"[\w.]+|&&|\|\||[!()]", constraint)
    free = sorted(set(filter(SET_BY_THE_MACHINE.fullmatch, tokens)))
    if len(free) > _MAX_OPEN_TAGS:
        return True
    machines = (
        {tag for tag, is_set in zip(free, bits, strict=True) if is_set} for bits in product((0, 1), repeat=len(free))
    )
    return any(_holds(tokens, tags | machine) for machine in machines)


def _holds(tokens: list[str], tags: frozenset[str]) -> bool:
    def flat(expression: str) -> str:
        expression = expression.replace("!!", "").replace("!0", "1").replace("!1", "0")
        return "01"[any("0" not in choice for choice in expression.split("||"))]

    text = "".join(token if token in ("&&", "||", "!", "(", ")") else "01"[token in tags] for token in tokens)
    for _ in range(text.count("(")):
        text = re.sub(r"\(([^()]*)\)", lambda group: flat(group[1]), text)
    return flat(text) == "1"
