"""`lint-staged`: the commands of every glob, without the staged files that it appends."""

import re
from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.javascript import is_literal, parse_javascript, strings_in, tables_in
from loopdiscovery.syntax.node import Node, ParseError
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.command import LostBy
from loopdiscovery.tools.folders import first_file, located
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, lost_here, read_config

PROGRAMS = ("lint-staged",)

_CODE = ("js", "cjs", "mjs", "ts", "mts")
_BLANK = r"\$\{(?:[^{}\n]|\{[^{}\n]*\})*\}"
_LAUNCHERS = ("npm", "npx", "pnpm", "yarn", "bun", "bunx")
_FILES = (
    ".lintstagedrc",
    *(f".lintstagedrc.{suffix}" for suffix in ("json", "yaml", "yml", *_CODE)),
    *(f"lint-staged.config.{suffix}" for suffix in _CODE),
    "package.json",
)


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, "-c --config", anywhere=True)
    named, has_files = options.value("-c", "--config"), options.has("--diff", "--all") or "$" in "".join(call.args)
    skip = None if has_files else lost_here(call, LostBy.NOTHING_STAGED, "lint-staged")
    marks = Marks(is_tested=options.has("--fail-on-changes"), unless_staged=skip)
    path = (located(call.cwd, named) if named else first_file(snapshot, call.cwd, _FILES)) or ""
    cwd = call.cwd if named else parent(path)
    if path.endswith(_CODE):
        written, is_all = _in_code(snapshot.text(path) or "")
        yield from (Shell(command.text, path, command.line, cwd, call.env, marks) for command in written)
        if not is_all:
            yield call.leaf(Reason("opaque.config-in-javascript"))
        return
    config = read_config(snapshot, path)
    globs = (config["lint-staged"] if path.endswith("package.json") else config).items()
    if not globs:
        yield call.leaf(Reason("opaque.config-not-found"))
    for _, commands in globs:
        for command in (each for group in commands for each in group):
            yield Shell(command.text, path, command.line, cwd, call.env, marks)


def _in_code(text: str) -> tuple[list[Node], bool]:
    """The commands that are written out, and whether those are all. A function fills its blanks with the files."""
    try:
        module = parse_javascript(plain := re.sub(_BLANK, "", text), "")
    except ParseError:
        return [], False
    values = [value for table in tables_in(module) for glob, value in table.items() if re.search(r"[*./]", glob)]
    is_all = bool(values) and plain == text and all(map(is_literal, values))
    return [one for value in values for one in strings_in(value) if is_all or _is_a_command(one.text)], is_all


def _is_a_command(text: str) -> bool:
    program, *args = text.split() or [""]
    return bool(args) if program in _LAUNCHERS else bool(program) and classify(program, tuple(args)).activity.is_check
