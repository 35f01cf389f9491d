"""CI systems that are recognised and not read. Each may run any check, so none may be called missing."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.ci.system import matching_files
from loopdiscovery.assets.gates.commands import opaque_gate
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander

# Each vendor's default file names, as of December 2026.
_FILES = {
    "appveyor": ("appveyor.yml", ".appveyor.yml"),
    "aws-codebuild": ("buildspec.yml", "buildspec.yaml"),
    "bitrise": ("bitrise.yml",),
    "cirrus-ci": (".cirrus.star",),
    "cloud-build": ("cloudbuild.yaml", "cloudbuild.yml"),
    "codemagic": ("codemagic.yaml",),
    "drone": (".drone.star", ".drone.jsonnet"),
    "evergreen": (".evergreen/config.yml", ".evergreen.yml"),
    "prow": (".prow.yaml", ".ci-operator.yaml"),
    "semaphore": (".semaphore/semaphore.yml",),
    "sourcehut": (".build.yml", ".builds/*.yml"),
    "taskcluster": (".taskcluster.yml",),
    "teamcity": (".teamcity/settings.kts",),
    "tekton": (".tekton/*.yaml",),
    "zuul": (".zuul.yaml", "zuul.yaml", "zuul.d/*.yaml", ".zuul.d/*.yaml"),
}


def read_unread(snapshot: Snapshot, _: Expander) -> Iterator[Gate]:
    for system, patterns in _FILES.items():
        for path in (path for pattern in patterns for path in matching_files(snapshot, pattern)):
            yield opaque_gate(system, path, Reason("opaque.system", system=system))
