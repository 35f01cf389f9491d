"""Jenkins: the `sh` steps of a Jenkinsfile. The Groovy around them may run more, and may catch their failures."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_step, opaque_gate
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context

_SH = r"""(?m)^[^\n/]{0,200}?\bsh[ (]++(?:script: *+)?('{3}|"{3}|'|")((?:\\[\s\S]|(?!\1)[^\\]){0,20000}+)\1(.{0,80})"""


def _read(file: CiFile) -> Iterator[Gate]:
    text = file.snapshot.text(file.path) or ""
    steps, line, position = [], 1, 0
    for call in re.finditer(_SH, text):
        line, position = line + text.count("\n", position, call.start()), call.start()
        if "returnStatus" not in call[3]:
            steps.append(command_step(file.expander, Node(call[2], line), Context(path=file.path, line=line)))
    gate = opaque_gate(file.system, file.path, Reason("opaque.groovy"))
    yield replace(gate, steps=(*steps, *gate.steps))


JENKINS = CiSystem("jenkins", ("Jenkinsfile*", ".jenkins/Jenkinsfile*", "ci/Jenkinsfile*", ".ci/Jenkinsfile*"), _read)
