"""Wire an asset that is there and has no effect: move it, register it, make it executable, or mend one word."""

import re
from collections.abc import Callable

from loopdiscovery.actions.drafts.editing import json
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.cannot_fail import quote_value
from loopdiscovery.actions.drafts.hook_formats import format_for, register, script_word
from loopdiscovery.assets.gates.hooks.hook import dependency_version
from loopdiscovery.assets.gates.hooks.husky import install_command, lacks_installer
from loopdiscovery.assets.inventory.hosts import claude_settings
from loopdiscovery.assets.inventory.records import Hook
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.syntax.editing import yaml

_INTERPRETERS = {"py": "python3", "js": "node", "mjs": "node", "cjs": "node", "sh": "bash"}
_UNKNOWN_ESCAPE = re.compile(r'\\[^btnfr"\\uU\n]')


def wire(patch: Patch, finding: Finding, survey: Survey) -> None:
    if not any(mend(patch, finding, survey) for mend in _MENDS):
        raise NoDraftError(Reason("draft.loading-unknown", path=finding.path))


def wire_gate(patch: Patch, part: Part, survey: Survey) -> None:
    assert part.gate is not None
    unwired = (finding for finding in survey.findings if finding.rule is FindingRule.UNWIRED_ASSET)
    finding = next((finding for finding in unwired if finding.path == part.gate.path), None)
    if finding is None:
        raise NoDraftError(Reason("draft.off-on-purpose", path=part.gate.path, cause=part.gate.reason))
    wire(patch, finding, survey)


def _move(patch: Patch, finding: Finding, survey: Survey) -> bool:
    """A Skill takes its folder along."""
    old, new = parent(finding.path), parent(finding.suggestion)
    if finding.suggestion and basename(finding.path) == "SKILL.md" and old != new:
        for path in survey.snapshot.files_under(old):
            patch.move(path, new + path.removeprefix(old))
    elif finding.suggestion:
        patch.move(finding.path, finding.suggestion)
    return bool(finding.suggestion)


def _import_guide(patch: Patch, finding: Finding, survey: Survey) -> bool:
    if not isinstance(finding.message, Reason) or finding.message.code != "inventory.stub-only":
        return False
    document = patch.edit(finding.path)
    last = max(number for number, line in enumerate(document.lines, 1) if line.strip())
    document.insert_after(last, ["", finding.message.args["line"]])
    return True


def _mend_git_hook(patch: Patch, finding: Finding, survey: Survey) -> bool:
    gate = next((gate for gate in survey.gates.gates if gate.system == "git" and gate.path == finding.path), None)
    if gate:
        patch.make_executable(gate.path)
        if basename(gate.path) != gate.name:
            patch.move(gate.path, f"{parent(gate.path)}/{gate.name}")
    return gate is not None


def _install_husky(patch: Patch, finding: Finding, survey: Survey) -> bool:
    """Only as `prepare`: a `postinstall` would also run for those who install the package."""
    snapshot = survey.snapshot
    if not lacks_installer(finding) or not dependency_version(snapshot, "husky"):
        return False
    script, command = install_command(snapshot)
    if script != "prepare" or snapshot.json("package.json")["scripts"][script]:
        return False
    if '"prepare"' not in (document := patch.edit("package.json")).text:
        json.add(document, ["scripts"], {script: command})
    if command != "husky" and not snapshot.is_executable(finding.path):
        patch.make_executable(finding.path)
    return True


def _mend_hook(patch: Patch, finding: Finding, survey: Survey) -> bool:
    places = (hook for hook in survey.inventory.hooks if hook.asset.path == finding.path)
    hook = next((hook for hook in places if hook.asset.line == finding.line), None)
    if hook is None:
        return False
    if hook.host == "claude-code" and (_split_matcher(patch, hook, survey) or _respell(patch, hook)):
        return True
    snapshot = survey.snapshot
    if hook.script and snapshot.is_file(hook.script) and not snapshot.is_executable(hook.script):
        patch.make_executable(hook.script)
        return True
    written = re.search(r"(?<![\w.])\.\w+/[\w./-]+\.\w+", hook.command)
    moved = snapshot.named(basename(written[0])) if written and not snapshot.exists(written[0]) else []
    return bool(written and len(moved) == 1 and _swap(patch, hook, written[0], moved[0]))


def _split_matcher(patch: Patch, hook: Hook, survey: Survey) -> bool:
    """A matcher such as `Bash(git commit*)`. It can name only the tool; the rest belongs in each handler's `if`."""
    rule = re.fullmatch(r'(\w+)\([^|"\\]+\)', hook.matcher)
    document, key = patch.edit(hook.asset.path), '"command":'
    group = [one for one in survey.inventory.hooks if (one.asset.path, one.matcher) == (hook.asset.path, hook.matcher)]
    if not rule or '"if"' in document.text or any(document[one.asset.line].count(key) != 1 for one in group):
        return False
    for one in (one for one in group if '"if"' not in document[one.asset.line]):
        _swap(patch, one, f'"{rule[0]}"', f'"{rule[1]}"')
        line = document[one.asset.line]
        gap = f"\n{document.indent_of(one.asset.line)}" if line.lstrip().startswith(key) else " "
        document[one.asset.line] = line.replace(key, f'"if": "{rule[0]}",{gap}{key}')
    return True


def _respell(patch: Patch, hook: Hook) -> bool:
    """An event or a tool whose name is right but for its case."""
    matching = claude_settings.MATCHING
    known = {name.lower(): name for name in (*claude_settings.HOOKS.events, *matching.tools, *matching.edit_tools)}
    event = known.get(re.sub("[_-]", "", hook.event.lower()), hook.event)
    matcher = re.sub(r"\w+", lambda word: known.get(word[0].lower(), word[0]), hook.matcher)
    pairs = [(old, new) for old, new in ((hook.event, event), (hook.matcher, matcher)) if old != new]
    return bool(pairs) and all(_swap(patch, hook, f'"{old}"', f'"{new}"') for old, new in pairs)


def _swap(patch: Patch, hook: Hook, old: str, new: str) -> bool:
    """On the line nearest to the handler that has it."""
    document = patch.edit(hook.asset.path)
    numbers = [number for number, line in enumerate(document.lines, 1) if old in line]
    if not numbers or not re.fullmatch(r'[\w./|"-]+', new):
        return False
    number = min(numbers, key=lambda number: (number > hook.asset.line + 3, abs(number - hook.asset.line)))
    document[number] = document[number].replace(old, new, 1)
    return True


def _register(patch: Patch, finding: Finding, survey: Survey) -> bool:
    """A script in a hooks folder, if it says which event it handles and which tool's input it reads."""
    path, suffix = finding.path, finding.path.rpartition(".")[2]
    if not re.match(r"\.\w+/hooks/", path) or suffix not in _INTERPRETERS:
        return False
    host, text = format_for(path), survey.snapshot.text(path) or ""
    known = claude_settings.HOOKS.events if ".claude/" in path else (host.before_tool, host.after_tool)
    events = [event for event in known if re.search(rf"\b{event}\b", text)]
    if len(events) != 1:
        raise NoDraftError(Reason("draft.event-unknown", path=path))
    tools = [
        tool
        for tool, key in ((host.shell_tool, "command"), (host.edit_tools, "file_path"))
        if re.search(rf"""[."']{key}\b""", text)
    ]
    matcher = "|".join(tools) if events[0] in (host.before_tool, host.after_tool) else ""
    runs_itself = survey.snapshot.is_executable(path) and text.startswith("#!")
    register(
        host,
        patch,
        events[0],
        matcher,
        script_word(host, path) if runs_itself else f"{_INTERPRETERS[suffix]} {script_word(host, path)}",
    )
    return True


def _mend_json(patch: Patch, finding: Finding, survey: Survey) -> bool:
    """A deny rule for a tool that is never consulted, or a trailing comma."""
    if not finding.path.endswith(".json"):
        return False
    document = patch.edit(finding.path)
    if rule := re.fullmatch(r"\w+ (Write|MultiEdit|NotebookEdit|Glob)(\(.+\))", finding.target):
        tool = "Read" if rule[1] == "Glob" else "Edit"
        document[finding.line] = document[finding.line].replace(f'"{rule[1]}{rule[2]}"', f'"{tool}{rule[2]}"')
        return True
    return json.drop_trailing_commas(document)


def _mend_toml(patch: Patch, finding: Finding, survey: Survey) -> bool:
    """Prose with backslashes, in a string where they would be escapes."""
    if not finding.path.endswith(".toml"):
        return False
    document = patch.edit(finding.path)
    if document.text.count('"""') != 2 or "'''" in document.text or not _UNKNOWN_ESCAPE.search(document.text):
        return False
    for number, line in enumerate(document.lines, 1):
        document[number] = line.replace('"""', "'''")
    patch.notes.append(Reason("draft.literal-string"))
    return True


def _name_it(patch: Patch, finding: Finding, survey: Survey) -> bool:
    """A Skill or subagent whose front matter lacks only its name."""
    document = patch.edit(finding.path) if finding.path.endswith(".md") else None
    keys = re.findall(r"(?m)^(name|description):", document.text.partition("\n---")[0]) if document else []
    if not document or document[1] != "---" or keys != ["description"]:
        return False
    path = finding.path.removesuffix("/SKILL.md").removesuffix(".md")
    document.insert_after(1, yaml.mapping({"name": basename(path)}))
    return True


_MENDS: tuple[Callable[[Patch, Finding, Survey], bool], ...] = (
    quote_value,
    _move,
    _import_guide,
    _mend_git_hook,
    _install_husky,
    _mend_json,
    _mend_hook,
    _register,
    _mend_toml,
    _name_it,
)
