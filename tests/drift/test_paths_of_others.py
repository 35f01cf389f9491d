"""Names that look like dead paths and are tags, outputs or another project's; and dead paths that are worth little."""

import pytest

import loopdiscovery


@pytest.mark.parametrize(
    ("excused", "dead"),
    [
        ("Tag it `src/trees/v0.x.y`.", "See `src/trees/v2.py`."),
        ("Tag it `src/trees/v1.2.0`.", "See `src/trees/v1.2.py`."),
        ("Edit the scaffolded `src/app/`.\n\nSee `src/app/plum.py`.", "See `src/app/plum.py` and `src/soil/loam.py`."),
        (
            "A `src/Package.swift` manifest was removed; do not reintroduce it.",
            "The `src/Package.swift` manifest rules.",
        ),
        ("The `src/soil/clay.py` shim has been deleted.", "In `src/soil/clay.py` stones are removed."),
    ],
)
def test_a_name_that_is_rightly_missing(drift_in, excused, dead):
    assert drift_in({"AGENTS.md": excused}) == []
    assert drift_in({"AGENTS.md": dead})


def test_a_path_that_a_tool_uses_in_the_project_that_it_runs_on(drift_in):
    guide = {"cli/AGENTS.md": "It reads `src/soil/clay.py`."}
    assert drift_in(guide | {"cli/main.go": 'var soil = "src/soil/clay.py"\n'}) == []
    assert drift_in(guide | {"cli/main.go": '// as in "src/soil/clay.py"\n'})


@pytest.mark.parametrize("suffix", ["json", "md", "html"])
def test_a_bare_name_that_the_program_writes(drift_in, suffix):
    files = {f"src/pages/{name}.{suffix}": "" for name in ("sowing", "watering")}
    files["AGENTS.md"] = f"See `sowing.{suffix}`, `watering.{suffix}` and `crop_report.{suffix}`."
    assert drift_in(files | {"src/trees/pear.py": f'(folder / "crop_report.{suffix}").write_text(crop)\n'}) == []
    assert drift_in(files) == [("stale-path", f"crop_report.{suffix}", "")]


def test_the_wrong_letter_case_is_handed_off(report_on):
    (handoff,) = report_on({"AGENTS.md": "See `docs/pruning.md`."}).handoffs
    assert handoff.action == "Change it to `docs/Pruning.md`"
    assert not report_on({"AGENTS.md": "See `docs/Pruning.md`."}).handoffs


def test_a_handoff_leaves_out_the_doubtful_when_it_has_better(report_on):
    report = report_on(
        {"AGENTS.md": "不要用 `src/soil/clay.py`。\n\nSee `src/trees/plum.py` and `src/trees/pear.py`.\n"}
    )
    assert len(report.findings) == 2
    assert "plum.py" in report.handoffs[0].title


@pytest.mark.parametrize(("lead", "count"), [("See", 1), ("In engines/core, see", 0)])
def test_a_file_that_moved_below_a_folder_of_the_same_shape(make_repo, lead, count):
    repo = make_repo({"AGENTS.md": f"{lead} `app/js/cable.js`.", "app/js/cable.js": "let a\n", "app/main.js": ""})
    repo.commit(files={"app/js/cable.js": None, "engines/core/app/js/cable.js": "let a\n"})
    findings = loopdiscovery.discover(repo, include=["history"]).findings
    assert [one.suggestion for one in findings] == ["engines/core/app/js/cable.js"] * count
