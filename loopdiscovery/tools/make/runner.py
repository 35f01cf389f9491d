"""`make`: each goal's prerequisites, then its recipe, one shell for each line."""

import re
from collections.abc import Iterator

from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import LostBy, Swallow, Target
from loopdiscovery.tools.folders import files_named, first_file, is_known, located, relative
from loopdiscovery.tools.make.database import Database, Definition, Line, read_database
from loopdiscovery.tools.options import Options, read_options
from loopdiscovery.tools.shell.builtin_commands import shell_flags
from loopdiscovery.tools.steps import Call, Env, Marks, Shell, Step, absent

PROGRAMS = ("make", "gmake")
MAX_PREREQUISITE_DEPTH = 50
NO_MAKEFILE = Reason("opaque.no-makefile")

_FILES = ("GNUmakefile", "makefile", "Makefile")
_VALUED = "-C --directory -f --file --makefile -I --include-dir -o -W"
_IGNORES_ERRORS = re.compile(r"--ignore-errors|-?[BkrRsw]*i[BkrRsw]*")


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, _VALUED, anywhere=True)
    inner = call
    for folder in options.values("-C", "--directory"):
        inner = inner.inside(folder)
    named = options.value("-f", "--file", "--makefile")
    path = (
        first_file(snapshot, "", [located(inner.cwd, named) or ""])
        if named
        else first_file(snapshot, inner.cwd, _FILES)
    )
    if options.has(
        "-n", "--dry-run", "--just-print", "--recon", "-q", "--question", "-t", "--touch", "--version", "-v", "--help"
    ):
        return  # no recipe is run
    if path is None:
        yield call.leaf(NO_MAKEFILE)
    else:
        yield from _goals(inner, snapshot, path, options)


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path in files_named(snapshot, _FILES):
        database = read_database(snapshot, path, parent(path), (), ())
        phony = set(database.listed(".PHONY"))
        for name in database.names:
            if name in phony or not re.search(r"[./]", name):
                rules = database.rules[name]
                rule = next((each for each in rules if each.recipe), rules[0])
                yield Target("make", name, rule.path, rule.line, parent(path), f"make {name}")


def _goals(call: Call, snapshot: Snapshot, path: str, options: Options) -> Iterator[Step]:
    words = options.operands + options.rest
    overrides = tuple(
        (name.rstrip(":"), value) for name, equals, value in (each.partition("=") for each in words) if equals
    )
    jobs = {after for flag, after in zip(call.words, call.args, strict=False) if flag in ("-j", "--jobs", "-l")}
    goals = [
        word for word in words if "=" not in word and not (word in jobs and (word.isdigit() or not is_known(word)))
    ]
    text = snapshot.text(path) or ""
    # Leaving out what the Makefile never reads lets callers share one reading of it.
    env = tuple(pair for pair in call.env if pair[0] in text or "include " in text)
    goal_list = (("MAKECMDGOALS", " ".join(goals)),) if "MAKECMDGOALS" in text else ()
    database = read_database(snapshot, path, call.cwd, env + goal_list, overrides)
    build = _Build(call._replace(env=call.env + overrides), snapshot, database, options)
    for goal in goals or database.variables.expand("$(.DEFAULT_GOAL)").split() or database.names[:1]:
        if database.definitions(goal) or goal in database.listed(".PHONY"):
            yield from build.target(goal, Marks(), {})
        elif database.is_complete and not _may_exist(goal, database, snapshot, call.cwd):
            yield absent(call, "make", goal, path, database.names)
        else:
            yield call.running("make", goal).leaf(Reason("opaque.rule-not-found", goal=goal))


def _may_exist(goal: str, database: Database, snapshot: Snapshot, cwd: str) -> bool:
    """Make also builds files by its built-in rules, such as `x` from `x.c`."""
    is_file = (
        "." in goal
        or "/" in goal
        or any(
            name.partition(".")[0] == goal
            for name in snapshot.children(cwd)
            if name.endswith((".c", ".cc", ".cpp", ".sh", goal))
        )
    )
    return is_file or goal in database.skipped_targets or ".DEFAULT" in database.rules or "%" in database.rules


class _Build:
    def __init__(self, call: Call, snapshot: Snapshot, database: Database, options: Options) -> None:
        self._call = call
        self._snapshot = snapshot
        self._database = database
        self._options = options
        self._expand = database.variables.expand
        self._phony = set(database.listed(".PHONY"))
        self._flags = f"{dict(call.env).get('MAKEFLAGS', '')} {self._expand('$(MAKEFLAGS)')}".split()
        self._built: set[str] = set()

    def target(self, name: str, marks: Marks, inherited: dict[str, str]) -> Iterator[Step]:
        if name in self._built:
            return
        self._built.add(name)
        if len(marks.hops) > MAX_PREREQUISITE_DEPTH:
            yield self._call.running("make", name).leaf(Reason("opaque.deep-prerequisites"))
            return
        definitions = self._database.definitions(name)
        local = self._own_variables(name, inherited)
        needs = [each for definition in definitions for each in definition.prerequisites]
        if definitions and not needs and self._is_up_to_date(name):
            hop = Hop(definitions[0].path, definitions[0].line, f"{name}:")
            marks = replace(marks, swallowed=marks.swallowed or Swallow(hop, LostBy.NOT_PHONY, name))
        for definition in definitions:
            for needed in definition.prerequisites:
                yield from self._prerequisite(name, needed, definition, marks, local)
        automatic = {"@": name, "<": " ".join(needs[:1]), "^": " ".join(needs), "?": " ".join(needs)}
        automatic |= {"@D": parent(name) or ".", "@F": name.rpartition("/")[2]}
        for definition in (each for each in definitions if each.recipe):
            values = {key: value.replace("$", "$$") for key, value in (automatic | {"*": definition.stem}).items()}
            yield from self._recipe(name, definition, marks, local | values)

    def _prerequisite(
        self, name: str, needed: str, definition: Definition, marks: Marks, local: dict[str, str]
    ) -> Iterator[Step]:
        is_file = needed not in self._phony and bool(re.search(r"[./]", needed))
        if is_file and self._installs_a_tool(needed):
            return
        hop = Hop(
            definition.path, definition.line, f"{relative(name, self._call.cwd)}: {relative(needed, self._call.cwd)}"
        )
        is_conditional = marks.is_conditional or definition.is_conditional or is_file
        marks = replace(marks, hops=(*marks.hops, hop), is_conditional=is_conditional)
        if needed in self._database.rules or (not is_file and self._database.definitions(needed)):
            yield from self.target(needed, marks, local)
        elif not is_file and not self._database.is_complete and needed not in self._built:
            path = located(self._call.cwd, needed)
            if path and not self._snapshot.exists(path):
                yield self._call.running("make", needed).leaf(Reason("opaque.rule-not-found", goal=needed))

    def _installs_a_tool(self, name: str) -> bool:
        """Fetching `bin/linter-v2` is no part of the check that needs it."""
        recipe = [line.text for definition in self._database.rules.get(name, ()) for line in definition.recipe]
        return "bin/" in name.lower() and any(re.search(r"install|curl|wget", text.lower()) for text in recipe)

    def _is_up_to_date(self, name: str) -> bool:
        path = located(self._call.cwd, name)
        is_sure = self._database.is_complete and all(is_known(each) and "*" not in each for each in self._phony)
        is_forced = name in self._phony or self._options.has("-B", "--always-make") or "-B" in self._flags
        return (
            bool(path)
            and self._snapshot.is_dir(path or "")
            and is_sure
            and not is_forced
            and "--always-make" not in self._flags
        )

    def _own_variables(self, name: str, inherited: dict[str, str]) -> dict[str, str]:
        local = dict(inherited)
        for variable in self._database.own_variables.get(name, ()):
            before = local.get(variable.name, self._database.variables.values.get(variable.name))
            if variable.operator == "+=":
                local[variable.name] = f"{before or ''} {variable.value}"
            elif variable.operator.startswith(":"):
                local[variable.name] = self._expand(variable.value, local).replace("$", "$$")
            elif variable.operator != "?=" or before is None:
                local[variable.name] = variable.value
        return local

    def _recipe(self, name: str, definition: Definition, marks: Marks, local: dict[str, str]) -> Iterator[Shell]:
        errexit, pipefail = shell_flags(self._expand("$(SHELL) $(.SHELLFLAGS)", local).split())
        for line, prefix in self._commands(definition, local):
            own = replace(marks, is_conditional=marks.is_conditional or line.is_conditional)
            if loss := self._ignored(name, prefix):
                text = relative(" ".join(f"{prefix}{line.text}".split()), self._call.cwd)
                own = replace(own, swallowed=Swallow(Hop(definition.path, line.number, text), loss, "make"))
            is_strict = errexit or ".POSIX" in self._database.rules
            yield Shell(
                line.text, definition.path, line.number, self._call.cwd, self._env(local), own, is_strict, pipefail
            )

    def _commands(self, definition: Definition, local: dict[str, str]) -> list[tuple[Line, str]]:
        """The text for each shell, and the `@`, `-` or `+` before it."""
        commands = []
        for line in definition.recipe:
            # A macro may hold several lines, which are all reported at the line that uses it.
            expanded = self._expand(line.text, local)
            if expanded.count("\n") != line.text.count("\n"):
                expanded = expanded.replace("\\\n", " ")
            for text in re.split(r"(?<!\\)\n", expanded):
                command = text.lstrip("@-+ \t")
                commands.append((line._replace(text=command), text[: len(text) - len(command)].strip()))
        if ".ONESHELL" not in self._database.rules or not commands:
            return commands
        first, prefix = commands[0]
        lines: list[str] = []
        for line, _ in commands:
            lines += [*[""] * (line.number - first.number - len(lines)), *line.text.split("\n")]
        return [(first._replace(text="\n".join(lines)), prefix)]

    def _ignored(self, name: str, prefix: str) -> LostBy | None:
        if "-" in prefix:
            return LostBy.DASH_PREFIX
        if self._options.has("-i", "--ignore-errors") or any(map(_IGNORES_ERRORS.fullmatch, self._flags)):
            return LostBy.MAKE_OPTION
        listed = self._database.listed(".IGNORE")
        return LostBy.MAKE_IGNORE if ".IGNORE" in self._database.rules and (not listed or name in listed) else None

    def _env(self, local: dict[str, str]) -> Env:
        # PATH grows with each sub-make, so that no two of them would share a reading of the Makefile.
        names = [name for name in self._database.variables.exported if name != "PATH"]
        exported = {name: self._expand(f"$({name})", local) for name in names}
        return tuple((dict(self._call.env) | exported).items())
