"""Style checks that a Gradle plugin brings. No task is written out for them, so a guide shows that they are meant."""

import re
from collections.abc import Iterator, Sequence

from loopdiscovery.assets.checks.definitions import Definition
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns
from loopdiscovery.model.places import Place
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

_TASKS = {"ktlint": "ktlintCheck", "spotless": "spotlessCheck", "detekt": "detekt"}


def gradle_checks(rules: Sequence[str], gate_runs: GateRuns, expander: Expander) -> Iterator[Definition]:
    snapshot = gate_runs.snapshot
    if not snapshot.is_file("gradlew"):
        return
    guides = "\n".join(snapshot.text(path) or "" for path in rules)
    gates = "\n".join(snapshot.text(path) or "" for path in {gate.path for gate in gate_runs.gates.gates}).lower()
    for plugin, task in _TASKS.items():
        # A Gate that names the tool runs it, by its task or in some other way.
        if plugin in gates or not re.search(rf"gradlew [^\n`]*\b{task}\b", guides):
            continue
        paths = (path for path in snapshot.files if path.endswith((".gradle", ".gradle.kts")))
        texts = {path: snapshot.text(path) or "" for path in sorted(paths, key=lambda path: path.count("/"))}
        if any(re.search(rf"(?i)(?:dependsOn|finalizedBy)[^\n]*{plugin}", text) for text in texts.values()):
            continue  # a task that CI runs may start it
        applies = rf"(?m)^[ \t]*(?:id|alias|apply)\b[^\n]*{plugin}(?![^\n]*apply\W+false)"
        for path, text in texts.items():
            if found := re.search(applies, text):
                place, command = Place(path, text.count("\n", 0, found.start()) + 1), f"./gradlew {task}"
                leaves = expander.expand(command, Context(path=path, line=place.line))
                yield Definition(command, "", place, leaves, task)
                break
