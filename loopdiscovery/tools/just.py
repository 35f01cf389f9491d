"""`just`: a recipe's dependencies, then its lines, one shell for each unless it opens with a shebang."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from textwrap import dedent

from msgspec import Struct, field

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.justfile import STRING, Justfile, Recipe, parse_justfile
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import absolute, files_named, first_file, located, moved, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.shell.builtin_commands import shell_flags
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, absent, dash_prefixed, per_snapshot, via

PROGRAMS = ("just",)

_FILES = ("justfile", "Justfile", ".justfile", "JUSTFILE")
_VALUED = "-f --justfile -d --working-directory --shell --color --dotenv-path -E"
_RUN_OPTIONS = "-q --quiet -v --verbose --yes --unstable --no-dotenv --timestamp"  # any other asks for no run
_MAX_VALUE_LENGTH = 4000


class _Module(Struct):
    """A justfile with its imports."""

    path: str
    merged: Justfile = field(default_factory=Justfile)
    homes: dict[str, str] = field(default_factory=dict)  # the file that defines each recipe
    modules: dict[str, str | None] = field(default_factory=dict)
    is_complete: bool = True


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, _VALUED)
    named = options.value("-f", "--justfile")
    path = located(call.cwd, named) if named else nearest_file(snapshot, call.cwd, _FILES)
    words = list(dropwhile(lambda word: "=" in word, options.operands + options.rest))
    if any(name not in _RUN_OPTIONS.split() + _VALUED.split() for name, _ in options.given):
        yield call.leaf()
    elif words and "/" in words[0]:
        folder, _, name = words[0].rpartition("/")
        yield call.inside(folder).running("just", *filter(None, [name]), *words[1:])
    elif not path or not snapshot.is_file(path):
        yield call.leaf(Reason("opaque.no-justfile"))
    else:
        yield from _invocations(call, snapshot, _module(snapshot, path), words)


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path in files_named(snapshot, _FILES):
        module = _module(snapshot, path)
        for name, recipe in module.merged.recipes.items():
            yield Target("just", name, module.homes[name], recipe.line, parent(path), f"just {name}")


@per_snapshot
def _module(snapshot: Snapshot, path: str) -> _Module:
    module, files = _Module(path), [path]
    for each in files:
        justfile = parse_justfile(snapshot.text(each) or "")
        module.is_complete &= snapshot.text(each) is not None and "fallback" not in justfile.settings
        module.homes = dict.fromkeys(justfile.recipes, each) | module.homes
        for name, recipe in justfile.recipes.items():
            module.merged.recipes.setdefault(name, recipe)
        module.merged.variables = justfile.variables | module.merged.variables
        module.merged.aliases |= justfile.aliases
        module.merged.settings |= justfile.settings
        for name, written in justfile.loads:
            stem = written or name
            places = [written, f"{stem}.just", f"{stem}/mod.just", *(f"{stem}/{file}" for file in _FILES)]
            if name:
                module.modules[name] = first_file(snapshot, parent(each), places)
            elif (imported := join(parent(each), written) or "") not in files:
                files.append(imported)
    return module


def _invocations(call: Call, snapshot: Snapshot, module: _Module, words: list[str]) -> Iterator[Step]:
    recipes = module.merged.recipes
    words = (
        words
        or [name for name in recipes if re.search(r"[\[ ,]default[],]", recipes[name].attributes)]
        or [*recipes][:1]
    )
    while words:
        name, *words = [*module.merged.aliases.get(words[0], words[0]).split("::"), *words[1:]]
        if path := module.modules.get(name):
            yield call.running("just", "-f", absolute(path), *words)
            return
        if name not in recipes:
            is_sure = module.is_complete and name not in module.modules
            yield absent(call, "just", name, module.path, recipes, is_sure=is_sure)
            return
        parameters = recipes[name].parameters
        count = len(words) if any(each.is_variadic for each in parameters) else len(parameters)
        yield from _recipe(call, module, name, words[:count])
        words = words[count:]


def _recipe(call: Call, module: _Module, name: str, args: list[str]) -> Iterator[Step]:
    recipe, values = module.merged.recipes[name], _Values(module)
    for at, parameter in enumerate(recipe.parameters):
        given = args[at:] if parameter.is_variadic else args[at : at + 1]
        values.known[parameter.name] = " ".join(given) if given else values.of(parameter.default)
    before, _, after = (part.split("\0") for part in "\0".join(recipe.dependencies).partition("&&"))
    yield from _dependencies(call, module, name, before, values)
    exported = [each.name for each in recipe.parameters if each.is_exported or "export" in module.merged.settings]
    env = call.env + tuple((each, values.known[each]) for each in exported)
    cwd = call.cwd if "no-cd" in recipe.attributes else _folder(module, recipe)
    yield from _body(call._replace(cwd=cwd, env=env), module, name, values, args)
    yield from _dependencies(call, module, name, after, values)


def _folder(module: _Module, recipe: Recipe) -> str:
    cwd = moved(parent(module.path), module.merged.settings.get("working-directory", "")[1:-1])
    own = re.search(rf"working-directory\s*[(:]\s*({STRING})", recipe.attributes)
    return moved(cwd, own[1][1:-1]) if own else cwd


def _dependencies(call: Call, module: _Module, name: str, written: list[str], values: "_Values") -> Iterator[Step]:
    for dependency in filter(None, written):
        needed, *args = re.findall(rf"{STRING}|[\w:-]+", dependency) or [""]
        marks = via(module.homes[name], module.merged.recipes[name].line, f"{name}: {needed}")
        yield call.running("just", "-f", absolute(module.path), needed, *map(values.of, args), marks=marks)


def _body(call: Call, module: _Module, name: str, values: "_Values", args: Sequence[str]) -> Iterator[Step]:
    recipe, path = module.merged.recipes[name], module.homes[name]
    lines = [(number, values.filled(text)) for number, text in recipe.body]
    written = [(number, text.strip()) for number, text in lines if text.strip()]
    shebang = written[0][1].split() if written and written[0][1].startswith("#!") else []
    if shebang or "script" in re.findall(r"[\[,]\s*(\w+)", recipe.attributes):
        words = shebang or re.findall(r"[\w-]+", recipe.attributes.partition("script")[2]) or ["sh", "-e"]
        if not any(basename(word) in ("sh", "bash", "zsh") for word in words):
            yield call.running("just", name).leaf(Reason("opaque.recipe-not-shell"))
        elif lines:
            text = dedent("\n".join(text for _, text in lines))
            yield Shell(text, path, lines[0][0], call.cwd, call.env, Marks(), *shell_flags(words), tuple(args))
        return
    flags = shell_flags(re.findall(r"[\w-]+", module.merged.settings.get("shell", "")))
    for number, text in written:
        command = text.lstrip("@-")
        marks = dash_prefixed(path, number, text, "just") if "-" in text[: -len(command)] else Marks()
        yield Shell(command, path, number, call.cwd, call.env, marks, *flags, tuple(args))


class _Values:
    """Evaluates strings, names, `+` and `/`. Anything else is left as an unknown variable of the shell."""

    def __init__(self, module: _Module) -> None:
        self.known: dict[str, str] = {}
        self._module = module

    def filled(self, text: str) -> str:
        return re.sub(r"\{\{([^{}]*)\}\}", lambda found: self.of(found[1]), text)

    def of(self, expression: str, name: str = "VALUE") -> str:
        tokens = re.findall(rf"{STRING}|[\w-]+(?:\([^()]*\))?|#.*|\S", expression)
        parts = [self._term(token) for token in tokens if token not in ("+", "(", ")") and token[0] != "#"]
        value = "".join(part or "" for part in parts)
        return f"${{{name.replace('-', '_')}}}" if None in parts or len(value) > _MAX_VALUE_LENGTH else value

    def _term(self, token: str) -> str | None:
        function, _, argument = token.removesuffix(")").partition("(")
        if token[0] in "\"'":
            return token[1:-1]
        if token == "/":
            return token
        if function in ("justfile_directory", "justfile_dir", "source_directory", "source_dir"):
            return absolute(parent(self._module.path))
        if function in ("env", "env_var_or_default") and "," in argument:
            return self.of(argument.partition(",")[2])
        if function in ("quote", "require"):
            return shlex.quote(self.of(argument))
        if token not in self.known and token in self._module.merged.variables:
            self.known[token] = "${VALUE}"  # in case it refers to itself
            self.known[token] = self.of(self._module.merged.variables[token], token)
        return "just" if function == "just_executable" else self.known.get(token)
