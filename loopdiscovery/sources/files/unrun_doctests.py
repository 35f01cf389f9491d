"""Examples in Rust's doc comments, where CI tests only with nextest, which does not run them."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.definitions import is_the_project
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, Role
from loopdiscovery.repo.paths import basename, is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation, ToRun, about

_MAY_RUN_THEM = (
    r"--doc\b|(?i:doc.?tests?)|\b(?:cargo|cross)\b.*\s(?:test|tarpaulin)\s"
    r"""|(?i:cargo)\b[^#]{0,60}["']test["']|command: *test"""
)
_DRIVERS = (
    r"(?i)(?:^|/)(?:makefile(?:\.toml)?|\.?justfile|taskfile\.ya?ml|\.?mise\.toml)$|\.(?:nix|sh|just|mk)$|xtask/.*\.rs$"
)
_FENCED = r"(?ms)^ *//[/!] *```([\w, ]*)\n(.*?)^ *//[/!] *```"
_FEWEST = 5
_FILES_CITED = 3


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey = inquiry.survey
    runs = (run for run in survey.enforcer.gate_runs.failing if run.is_ci and run.leaf.tool == "cargo")
    run = next((run for run in runs if "nextest" in run.leaf.args[:2] and "run" in run.leaf.args), None)
    if run is None or survey.enforcer.unread or _may_be_run(survey):
        return
    examples = sorted(_examples(run.leaf.cwd, survey.snapshot), key=lambda found: -len(found[1]))
    if (count := sum(len(lines) for _, lines in examples)) < _FEWEST:
        return
    command = " ".join(["cargo test --doc --workspace", *(arg for arg in run.leaf.args if arg == "--all-features")])
    owner = Owner(AssetKind.GATE, run.place.path, run.place.line)
    proposal = Proposal(
        title=Reason("unrun.doctests", count=count),
        standing=Standing.LACKING,
        why=Reason("unrun.doctests-why", place=run.place),
        fix=Reason("unrun.doctests-fix", command=command, place=run.place),
        done_if=Reason("gap.fails", what=Reason("unrun.doctest-fails", path=examples[0][0]), gate=basename(owner.path)),
        current=owner,
        proposed=owner,
        harm=Harm.UNRUN_CHECK,
        weight=count,
        signature="doctests",
        commands=(command,),
        configured=EvidenceState.WIRED,
        evidence=tuple(
            Evidence(role=Role.PRIMARY, path=path, line=lines[0], note=Reason("unrun.has-doctests", count=len(lines)))
            for path, lines in examples[:_FILES_CITED]
        ),
    )
    # A wrapper such as `nix develop` may bring the toolchain, which a plain step would lack.
    is_plain = run.leaf.chain[0].text.startswith("cargo ")
    yield from about(short_id("unrun", "doctests"), proposal, ToRun((), ((command, run.leaf.cwd),) if is_plain else ()))


def _may_be_run(survey: Survey) -> bool:
    """Any word of it in a file that CI could call is enough, since not all of them are followed."""
    gate_runs, snapshot = survey.enforcer.gate_runs, survey.snapshot
    if any("nextest" not in " ".join(run.leaf.args) for run in gate_runs.running("cargo test")):
        return True
    if any(run.leaf.tool.endswith((".yml", ".yaml")) or run.check.is_pipeline for run in gate_runs.hidden):
        return True
    paths = {gate.path for gate in survey.gates.gates} | {path for path in snapshot.files if re.search(_DRIVERS, path)}
    return any(
        re.search(_MAY_RUN_THEM, re.sub(r"(?m)^\s*#.*", "", snapshot.text(path) or "")) for path in sorted(paths)
    )


def _examples(root: str, snapshot: Snapshot) -> Iterator[tuple[str, list[int]]]:
    """Each file of a library, with the lines of the examples that assert something."""
    for manifest in snapshot.named("Cargo.toml"):
        source = under(parent(manifest), "src")
        is_library = snapshot.is_file(f"{source}/lib.rs") and "doctest" not in snapshot.toml(manifest)["lib"]
        if is_library and is_within(manifest, root) and is_the_project(parent(manifest)):
            for path in (path for path in snapshot.files_under(source) if path.endswith(".rs")):
                text = snapshot.text(path) or ""
                blocks = (one for one in re.finditer(_FENCED, text) if one[1].strip() in ("", "rust"))
                if lines := [text.count("\n", 0, one.start()) + 1 for one in blocks if "assert" in one[2]]:
                    yield path, lines
