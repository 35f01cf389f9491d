"""Composer's `scripts`."""

from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import files_named, first_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Shell, Step, absent, with_args

PROGRAMS = ("composer",)


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, "-d --working-dir --timeout", anywhere=True)
    call = call.inside(options.value("-d", "--working-dir"))
    is_explicit = options.operands[:1] in (("run",), ("run-script",))
    name, *args = options.operands[is_explicit:] or ("",)
    path = first_file(snapshot, call.cwd, ["composer.json"]) or ""
    scripts = dict(snapshot.json(path)["scripts"].items())
    if name not in scripts:
        yield absent(call, "composer", name, path, scripts, is_sure=bool(scripts)) if is_explicit else call.leaf()
        return
    for command in scripts[name]:
        text = command.text
        if text.startswith(("@php ", "@composer ")):
            text = text[1:]
        elif text.startswith("@putenv") or text.endswith("::disableProcessTimeout"):
            continue
        elif text.startswith("@"):
            text = f"composer run {text[1:]}"
        elif "::" in text and " " not in text:
            yield call.leaf(Reason("opaque.php-callback"))
            continue
        yield Shell(with_args(text, (*args, *options.rest)), path, command.line, call.cwd, call.env)


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path in files_named(snapshot, ["composer.json"]):
        for name, script in snapshot.json(path)["scripts"].items():
            yield Target("composer", name, path, script.line, parent(path), f"composer run {name}")
