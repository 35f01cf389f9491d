"""Text that looks like a fault and is none, beside the fault that it resembles."""

import pytest

WORDS = "pear = 1\nripe = 2\n"


@pytest.fixture
def discover(run):
    return lambda repo: run("discover", repo, "--all", "--format", "json", "--include", "history").json


def named(report):
    return [(one["target"], one.get("suggestion") or "") for one in report["findings"]]


def lines(word, count):
    return "".join(f"{word} = {number}\n" for number in range(count))


@pytest.mark.parametrize(
    ("stack", "findings", "handoffs"),
    [
        ("PM2 (3 processes)", 0, 0),
        ("PM2 (2 GB each)", 0, 0),
        ("PM2 (3)", 1, 1),
        ("Vite 7.3", 1, 0),
        ("Vite 6", 1, 1),
        ("Vite 7, PM2 5", 2, 1),
        ("React 18", 1, 1),
    ],
)
def test_which_versions_take_a_slot(report_on, stack, findings, handoffs):
    manifest = '{"dependencies": {"pm2": "^6.0.0", "vite": "^8.2.1", "react": "^19.0.0"}}'
    report = report_on({"AGENTS.md": f"Stack: {stack}\n", "package.json": manifest})
    assert (len(report.findings), len(report.handoffs)) == (findings, handoffs)


@pytest.mark.parametrize(
    ("added", "heir"),
    [
        ({"src/a.py": lines("all", 12) + lines("fig", 4), "src/b.py": lines("all", 12) + lines("pear", 7)}, "src/b.py"),
        ({"src/a.py": lines("all", 12) + lines("fig", 7)}, ""),
        ({"src/a.py": lines("all", 12), "src/b.py": lines("pear", 8)}, ""),
    ],
)
def test_a_sibling_or_a_piece_is_not_the_new_name(make_repo, discover, added, heir):
    old = {f"src/{name}.py": lines("all", 12) + lines(name, 8) for name in ("pear", "fig")}
    repo = make_repo({"AGENTS.md": "See `src/pear.py`.\n"} | old)
    repo.commit(files=dict.fromkeys(old) | added)
    assert named(discover(repo)) == [("src/pear.py", heir)]


@pytest.mark.parametrize(("lead_in", "count"), [("Use this format:", 0), ("Read these first.", 1)])
def test_sections_that_show_a_format_send_nobody_anywhere(report_on, lead_in, count):
    text = f"{lead_in}\n\n## Harvest\n\n### Changes\n\n- See `src/trees/quince.py`\n"
    assert len(report_on({"AGENTS.md": text}).handoffs) == count


@pytest.mark.parametrize(("more", "count"), [("", 2), ("\nGet it with `cargo install seedgen`.\n", 1)])
def test_one_stale_line_is_one_handoff_and_a_program_is_no_library(make_repo, discover, more, count):
    guide = f"The helpers are in `src/common.rs`, and use `seedgen`.\n{more}"
    manifest = '[package]\nname = "orchard"\n[dependencies]\n'
    files = {"AGENTS.md": guide, "Cargo.toml": f'{manifest}seedgen = "1"\n', "src/common.rs": WORDS, "src/lib.rs": ""}
    repo = make_repo(files)
    repo.commit(files={"Cargo.toml": manifest, "src/common.rs": None}, date="2026-04-01T12:00:00Z")
    report = discover(repo)
    assert (len(report["findings"]), len(report["handoffs"])) == (count, 1)


@pytest.mark.parametrize(("command", "count"), [("python main.py -h", 1), ("cd cli && python main.py -h", 0)])
def test_a_script_is_not_found_in_another_folder(make_repo, discover, command, count):
    repo = make_repo({"AGENTS.md": f"Run `{command}`.\n", "main.py": WORDS})
    repo.commit(files={"main.py": None, "cli/main.py": WORDS})
    assert len(discover(repo)["findings"]) == count


def test_a_file_name_in_bold(make_repo, discover):
    repo = make_repo({"AGENTS.md": "- **pick-fruit.py** picks\n- **three.js** draws\n", "jobs/pick-fruit.py": WORDS})
    repo.commit(files={"jobs/pick-fruit.py": None, "jobs/harvest.py": WORDS})
    assert named(discover(repo)) == [("pick-fruit.py", "harvest.py")]


@pytest.mark.parametrize(("new", "count"), [("modules/<name>/", 1), ("modules/", 0)])
def test_adding_to_a_lost_folder_does_not_excuse_it(make_repo, discover, new, count):
    repo = make_repo({"AGENTS.md": f"The code is in `modules/`.\n\nCreate `{new}`.\n", "modules/pear/a.py": WORDS})
    repo.commit(files={"modules/pear/a.py": None})
    assert len(discover(repo)["findings"]) == count


@pytest.mark.parametrize(("other", "count"), [("npm run build -w web", 1), ("npm run build", 0)])
def test_a_list_that_names_packages_is_run_from_the_root(drift_in, other, count):
    package = '{"name": "web", "scripts": {"build": "true", "typecheck": "true", "storybook": "true"}}'
    text = f"- `npm run build`\n- `npm run typecheck`\n- `npm run storybook`\n- `{other}`\n"
    assert len(drift_in({"AGENTS.md": text, "packages/web/package.json": package})) == count


@pytest.mark.parametrize(("last", "count"), [("tree-fig", 1), ("tree-plum", 0)])
def test_a_list_of_gradle_modules(drift_in, last, count):
    modules = ("tree-pear", "tree-apple", "tree-lime", "tree-plum")
    text = "".join(f"- `{name}` grows\n" for name in (*modules[:3], last))
    assert len(drift_in({"AGENTS.md": text} | {f"{name}/build.gradle.kts": "" for name in modules})) == count
