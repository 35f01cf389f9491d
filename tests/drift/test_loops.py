"""From findings to handoffs."""

import loopdiscovery

SKILL = "---\nname: graft\ndescription: Graft a tree\n---\n"


def test_one_moved_folder_is_one_loop(report_on):
    files = {
        "AGENTS.md": "See [aphids](src/pests/aphid.py) and [moths](src/pests/moth.py).",
        "src/AGENTS.md": "See [wasps](pests/wasp.py).",
    }
    (loop,) = report_on(files).handoffs
    assert (loop.recurrence, loop.decision, str(loop.proposed_owner)) == ("entropy-only", "repair", "AGENTS.md:1")
    assert (loop.signature, len(loop.evidence)) == ("missing src/pests", 3)


def test_a_guide_with_many_dead_paths_is_one_loop(report_on):
    (loop,) = report_on({"AGENTS.md": "See `src/trees/plum.py`, `src/soil/clay.py` and `make site`."}).handoffs
    assert loop.title == "AGENTS.md names 3 paths and commands that are not there, such as `make site`"
    assert (
        loop.gap
        == "`src/trees/plum.py` at AGENTS.md:1, `src/soil/clay.py` at AGENTS.md:1 and `make site` at AGENTS.md:1"
    )


def test_loops_rank_by_how_surely_an_agent_meets_them(report_on):
    files = {
        "AGENTS.md": "See [a](a.md) and [care](docs/care.md).",
        ".claude/rules/soil.md": '---\npaths: ["src/soil/**"]\n---\nSee [b](b.md).',
        ".claude/skills/graft/SKILL.md": SKILL + "See [c](c.md).",
        "docs/care.md": "See [d](d.md).",
    }
    assert [loop.proposed_owner.path for loop in report_on(files).loops] == list(files)
    assert report_on(files | {"AGENTS.md": "See [care](docs/care.md)."}).handoffs[2:] == ()


def test_a_duty_whose_command_is_gone_is_repaired_and_not_gated(report_on):
    report = report_on({"AGENTS.md": "Always run `make test` before you commit."})
    (loop,) = report.loops
    assert (loop.recurrence, loop.decision, loop.proposed_owner.kind) == ("declared", "repair", "rule")
    assert "`make tests`" in loop.action
    assert [finding.rule for finding in report.findings] == ["stale-command"]
    assert [duty.loop for duty in report.duties] == [loop.id]


def test_a_generated_guide_is_repaired_at_its_source(report_on):
    text = "See `src/trees/plum.py`.\n"
    files = {"AGENTS.md": f"<!-- Generated from guide/main.txt -->\n\n{text}", "guide/main.txt": f"\n{text}"}
    (loop,) = report_on(files).handoffs
    assert (str(loop.current_owner), str(loop.proposed_owner)) == ("AGENTS.md:3", "guide/main.txt:2")


def test_assets_that_are_dead_for_one_reason_are_one_loop(report_on):
    (loop,) = report_on({f".claude/skills/{name}.md": SKILL for name in ("graft", "prune")}).handoffs
    assert (loop.coverage.configured, len(loop.evidence)) == ("present", 2)
    assert ".claude/skills/graft/SKILL.md" in loop.action


def test_a_gate_that_cannot_fail_is_handed_off_once(report_on):
    steps = "on: [pull_request]\njobs:\n  ci:\n    runs-on: ubuntu-latest\n    steps:\n      - run: mypy . || true\n"
    files = {".github/workflows/ci.yml": steps}
    duty = {"AGENTS.md": "Always run `mypy .` before you commit."}
    for added, recurrence in (({}, "entropy-only"), (duty, "declared")):
        (loop,) = report_on(files | added).handoffs
        assert (loop.recurrence, str(loop.proposed_owner)) == (recurrence, ".github/workflows/ci.yml:6")


def test_the_inventory_says_that_an_asset_is_only_linked(make_repo):
    repo = make_repo({"AGENTS.md": "See [it](skills/graft/SKILL.md).", "skills/graft/SKILL.md": SKILL}, commit=False)
    (skill,) = (asset for asset in loopdiscovery.list_assets(repo).assets if asset.kind == "skill")
    assert skill.reason.startswith("only linked from AGENTS.md:1")
