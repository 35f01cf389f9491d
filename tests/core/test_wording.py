import ast
import pickle
import re
from pathlib import Path

import pytest

from loopdiscovery.model.places import Place, Skipped
from loopdiscovery.model.reasons import Reason
from loopdiscovery.output import wording
from tests.support import PROJECT

SOURCES = {path: ast.parse(path.read_text("utf-8")) for path in (PROJECT / "loopdiscovery").rglob("*.py")}
TEMPLATES = {
    f"{file.stem}.{name}": template
    for file in Path(wording.__file__).parent.glob("*.toml")
    for name, template in wording.templates(file.stem).items()
}


def codes_of(node):
    if isinstance(node, ast.IfExp):
        return codes_of(node.body) + codes_of(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_reason_has_a_template_and_gives_it_all_that_it_needs():
    wrong = []
    for path, tree in SOURCES.items():
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Reason":
                given = {keyword.arg for keyword in call.keywords}
                for code in codes_of(call.args[0]):
                    template = re.sub(r"\{\{|\}\}", "", TEMPLATES.get(code, "{no_template}"))
                    needed = {name for name, _ in re.findall(wording.FIELD, template)}
                    if code not in TEMPLATES or (None not in given and needed - given):
                        wrong.append((path.name, call.lineno, code, needed - given))
    assert not wrong


def test_every_template_is_used():
    """A code is written whole, or as an f-string that starts with its area and a prefix."""
    nodes = [node for tree in SOURCES.values() for node in ast.walk(tree)]
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    starts = (node.values[0] for node in nodes if isinstance(node, ast.JoinedStr) and node.values)
    prefixes = tuple(one.value for one in starts if isinstance(one, ast.Constant) and "." in one.value)
    assert not [code for code in TEMPLATES if code not in written and not code.startswith(prefixes)]


@pytest.mark.parametrize(
    ("template", "args", "expected"),
    [
        ("{a:code,or}", {"a": ("x", "y")}, "`x` or `y`"),
        ("{a:2}", {"a": tuple("abcde")}, "a, b and 3 more"),
        ("{a:all}", {"a": tuple("abcde")}, "a, b, c, d and e"),
        ("{n:task/tasks} {n:=is/are}", {"n": 1}, "1 task is"),
        ("{n:task/tasks} {n:=is/are}", {"n": 1200}, "1,200 tasks are"),
        ("run[[ in {a}]][[ at {b}]]", {"a": "", "b": Place("ci.yml", 3)}, "run at ci.yml:3"),
        ("{a:upper,semicolon}", {"a": ("one", "", "two")}, "One; two"),
        ("${{{{ {a} }}}}", {"a": "{b} [[{c}]]"}, "${{ {b} [[{c}]] }}"),
    ],
)
def test_templates(monkeypatch, template, args, expected):
    monkeypatch.setattr(wording, "templates", lambda area: {"case": template})
    reason = pickle.loads(pickle.dumps(Reason("test.case", **args)))
    (skipped,) = wording.worded((Skipped("a", reason),))
    assert (skipped.reason, type(skipped.reason)) == (expected, str)
