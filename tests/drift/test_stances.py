"""A word excuses a missing path only where it governs that path."""

PAGE = "\n\n".join


def test_a_word_about_something_else_excuses_nothing(drift_in):
    starts = (
        "Routing of deleted users lives in",
        "Optional arguments are parsed in",
        "Output formatting lives in",
        "The old and new formats are both read by",
        "Tokens are not cached in",
        "Never edit",
        "Document follow-up ideas in",
    )
    paths = [f"src/trees/{name}.py" for name in ("ash", "elm", "oak", "yew", "fir", "box", "bay")]
    text = PAGE(f"{start} `{path}`, beside `src/trees/pear.py`." for start, path in zip(starts, paths, strict=True))
    assert [target for _, target, _ in drift_in({"AGENTS.md": f"{text}\n\nSee `src/soil/loam.py`."})] == paths


def test_a_word_that_governs_the_path_excuses_it(drift_in):
    sentences = (
        "We deleted `src/trees/ash.py` and `src/trees/elm.py`.",
        "`src/trees/oak.py` has been removed.",
        "Trees are in `src/trees/pear.py`, not `src/trees/yew.py`.",
        "Read `src/trees/fir.py` (optional).",
        "Write the report to `src/soil/report.md`.",
        "Try `docs/Pruning.md` (also `docs/PRUNING.md`).",
        "Start from `docs/notes.md` or similar. Other projects have `src/bin/main.rs`.",
        "~~Start at `src/trees/box.py`.~~",
        "These files were removed:\n\n- `src/soil/sand.py`",
        "```sh\nmkdir -p src/soil/beds\n```\n\nThen fill `src/soil/beds/first.py`.",
    )
    assert drift_in({"AGENTS.md": PAGE((*sentences, "See `src/soil/loam.py`, `src/trees/apple.py`."))}) == []


def test_a_file_that_the_code_writes_is_no_dead_path(drift_in):
    guide = {"AGENTS.md": "The next run reads `src/soil/progress.json`."}
    assert drift_in(guide) == [("stale-path", "src/soil/progress.json", "")]
    assert drift_in(guide | {"src/soil/loam.py": 'STATE = HERE / "progress.json"\n'}) == []
