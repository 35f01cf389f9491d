"""Path filters inside a workflow: an `if:` that waits on an action which tells what changed."""

import re
from contextlib import suppress

from loopdiscovery.assets.gates.gate import PathFilter
from loopdiscovery.assets.gates.github.expressions import Values, holds
from loopdiscovery.assets.gates.github.triggers import ignoring
from loopdiscovery.assets.gates.regex_globs import globs_of
from loopdiscovery.model.places import Place
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node, ParseError

_DECIDES = (
    r"""(?m)^\s*if [^!\n]{0,200}\| *grep (?:-E -q|-q -E|-Eq|-qE) ('[^']*'|"[^"]*"); *then\s+echo ["']?([\w-]+)=true"""
)
# picomatch reads `**.js` as `**/*.js`, but not `src/**.js` or `**.{js,ts}`.
_ANY_DEPTH = re.compile(r"^\*\*((?:\.\w+)+)$")
_OUTPUT = re.compile(r"\b(needs|steps)\.([\w-]+)\.outputs\.([\w-]+)")
_ONLY_STEP_OUTPUT = re.compile(r"\$\{\{\s*steps\.([\w-]+)\.outputs\.([\w-]+)\s*(?:==\s*'true'\s*)?\}\}")


def change_filter(snapshot: Snapshot, path: str, job: Node, condition: str, values: Values) -> PathFilter | None:
    """The files without which `condition`, on `job` or one of its steps, is surely false."""
    filters = {}
    for output in _OUTPUT.finditer(condition):
        kind, owner, name = output.groups()
        source = job
        if kind == "needs":
            source = snapshot.yaml(path)["jobs"][owner]
            if not (passed_on := _ONLY_STEP_OUTPUT.fullmatch(source["outputs"][name].text)):
                continue
            owner, name = passed_on.groups()
        step = next((step for step in source["steps"] if step["id"].text == owner), Node())
        if found := _filter_of(snapshot, path, step, name):
            filters[output[0].lower()] = found
    if not filters or holds(condition, {**values, **dict.fromkeys(filters, "false")}) is not False:
        return None
    first, *others = filters.values()
    globs = tuple(glob for each in filters.values() for glob in each.globs)
    return None if others and any(glob.startswith("!") for glob in globs) else PathFilter(first.place, globs)


def _filter_of(snapshot: Snapshot, path: str, step: Node, output: str) -> PathFilter | None:
    action, inputs = step["uses"].text.partition("@")[0].lower(), step["with"]
    if "run" in step:
        return _script_filter(snapshot, path, step["run"], output)
    if action.endswith("/paths-filter"):
        path, rules = _filters_input(snapshot, path, inputs["filters"])
        globs = [_ANY_DEPTH.sub(r"**/*\1", glob) for glob in _flattened(rules[output])]
        if any(glob.startswith("!") for glob in globs):
            # Under the default quantifier a negated glob matches every other file, so nearly any change passes.
            is_every = inputs["predicate-quantifier"].text == "every"
            positive = [glob for glob in globs if not glob.startswith("!")] or ["**"]
            globs = [*positive, *(glob for glob in globs if glob.startswith("!"))] if is_every else []
        line = rules[output].line
    elif action.endswith("/changed-files") and output in ("any_changed", "any_modified"):
        ignored = ignoring(inputs["files_ignore"].text.split())[1:]
        globs = [*(inputs["files"].text.split() or (["**"] if ignored else [])), *ignored]
        line = inputs.line
    else:
        return None
    is_plain = globs and not any("${{" in glob or "(" in glob for glob in globs)
    return PathFilter(Place(path, line), tuple(glob.removeprefix("./") for glob in globs)) if is_plain else None


def _filters_input(snapshot: Snapshot, path: str, filters: Node) -> tuple[str, Node]:
    """The input is either YAML or the name of a YAML file."""
    from loopdiscovery.syntax.yaml import parse_yaml

    if ":" not in filters.text:
        named = snapshot.resolve(filters.text.strip()) or ""
        return named, snapshot.yaml(named)
    with suppress(ParseError):
        return path, parse_yaml(filters.text, filters.text_line)
    return path, Node()


def _flattened(rule: Node) -> list[str]:
    """Globs may be nested through anchors, or stand under a kind of change such as `added|modified`."""
    if rule.text:
        return [rule.text]
    items = [item for _, item in rule.items()] if rule.is_mapping else rule
    return [glob for item in items for glob in _flattened(item)]


def _script_filter(snapshot: Snapshot, path: str, run: Node, output: str) -> PathFilter | None:
    """Only where one search of the changed files decides `output`."""
    text, first_line, words = run.text, run.text_line, run.text.removeprefix("bash ").split()
    if words and words[0].endswith(".sh") and (script := snapshot.resolve(words[0])):
        path, text, first_line = script, snapshot.text(script) or "", 1
    searches = [found for found in re.finditer(_DECIDES, text) if found[2] == output]
    if "--name-only" not in text or len(searches) != 1 or re.search(r"\belif\b", text):
        return None
    found: re.Match[str] | None = searches[0]
    if variable := re.fullmatch(r'"\$\{?(\w+)\}?"', searches[0][1]):
        found = _assignment(text, variable[1], words[1] if words[1:] else "")
    if not found or not (globs := globs_of(found[1][1:-1])):
        return None
    return PathFilter(Place(path, first_line + text.count("\n", 0, found.start(1))), globs)


def _assignment(text: str, name: str, argument: str) -> re.Match[str] | None:
    """A variable's only value, or the one in the `case` branch that the script's argument selects."""
    is_set_once = len(re.findall(rf"\b{name}=", text)) == 1
    branch = "" if is_set_once else rf"(?m)^ *{re.escape(argument)}\)\s+"
    return re.search(rf"{branch}\b{name}=('[^']*')", text)
