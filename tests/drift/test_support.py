"""What shows that a missing name was real, and what shows that it need not be here."""

import pytest

CODE = {"src/pear.py": "", "docs/pruning.md": "# Pruning\n"}
SKILL = "---\nname: {}\ndescription: Tend the trees.\n---\n"
ABROAD = (
    "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n    - uses: actions/checkout@v4\n      with:\n"
    "        repository: farm/barn-lite\n    - run: npm run hay\n"
)


@pytest.fixture
def discover(run):
    return lambda repo: run("discover", repo, "--all", "--format", "json", "--include", "history").json


@pytest.fixture
def targets(drift_in):
    return lambda files: [target for _, target, _ in drift_in(files)]


@pytest.mark.parametrize(("path", "handoffs"), [("docs/adr/", 0), ("docs/grafting.md", 1), ("src/pests/", 1)])
def test_a_path_that_never_was_needs_its_kind_nearby(make_repo, discover, path, handoffs):
    report = discover(make_repo(CODE | {"AGENTS.md": f"See `{path}`.\n"}))
    assert (len(report["findings"]), len(report["handoffs"])) == (1, handoffs)


def test_a_mounted_folder_is_made_at_run_time(targets):
    guide = {"AGENTS.md": "See `src/media/`.\n"}
    assert targets(guide) == ["src/media/"]
    assert not targets(guide | {"run.sh": "docker run -v ./src/media:/data farm\n"})


def test_the_end_of_some_names_is_no_path(targets):
    guide = {"AGENTS.md": "See `pear.py`, `apple.py` and `_dwarf.py`.\n"}
    assert targets(guide) == ["_dwarf.py"]
    assert not targets(guide | {"src/trees/plum_dwarf.py": ""})


@pytest.mark.parametrize("text", ["Run `npm run hay`.\n", "From a barn checkout:\n\n```sh\nnpm run straw\n```\n"])
def test_a_command_may_be_for_another_checkout(drift_in, text):
    def rules(workflow):
        return [rule for rule, *_ in drift_in({"AGENTS.md": text, ".github/workflows/ci.yml": workflow})]

    assert "stale-command" not in rules(ABROAD)
    assert "stale-command" in rules(ABROAD.replace("repository:", "ref:"))


def test_a_program_with_operands_is_run(drift_in):
    files = {"AGENTS.md": "For one spec: `bin/rspec -f d`.\n", "bin/rake": ""}
    assert drift_in(files) == [("stale-command", "bin/rspec", "")]
    assert not drift_in(files | {"bin/rspec": ""})


def test_a_test_that_became_a_folder_is_no_example(targets):
    files = {"AGENTS.md": "```sh\npytest test/test_soil.py\n```\n", "test/test_water.py": ""}
    assert "test/test_soil.py" not in targets(files)
    assert "test/test_soil.py" in targets(files | {"test/soil/test_loam.py": ""})


@pytest.mark.parametrize(("link", "handoffs"), [("gone.md", 1), ("../../../docs/gone.md", 0)])
def test_a_page_of_a_skill_is_its_own_text(report_on, link, handoffs):
    files = {
        ".claude/skills/graft/SKILL.md": SKILL.format("graft") + "See [how](how.md).\n",
        ".claude/skills/graft/how.md": f"See [more]({link}).\n",
    }
    assert len(report_on(files).handoffs) == handoffs


def test_a_skill_is_missed_among_the_repositorys_own(targets):
    guide = {"AGENTS.md": "Use the `graft-trees` skill.\n\nUse the `prune-trees` skill.\n"}
    own = {".claude/skills/graft-trees/SKILL.md": SKILL.format("graft-trees")}
    assert targets(guide | own) == ["prune-trees"]
    assert not targets(guide)
    assert not targets(guide | own | {".claude/settings.json": '{"enabledPlugins": {"farm@tools": true}}'})


def test_a_list_of_packages_is_held_against_the_manifests(drift_in):
    names = ("farm-pear", "farm-plum", "farm-fig", "farm-sour-cherry")
    files = {f"packages/{name}/package.json": f'{{"name": "{name}"}}' for name in names}
    listed = "".join(f"- `{name}`: a tree\n" for name in (*names[:3], "sour-cherry"))
    assert drift_in(files | {"AGENTS.md": listed}) == [("stale-symbol", "sour-cherry", "farm-sour-cherry")]
    assert not drift_in(files | {"AGENTS.md": listed.replace("farm-p", "wild-p")})


@pytest.mark.parametrize(
    ("text", "code", "found"),
    [
        ("The shop is Preact.", "", ["Preact"]),
        ("The shop is Preact.", "import { h } from 'preact'\n", []),
        ("Do not use Preact.", "", []),
    ],
)
def test_a_dropped_library(make_repo, discover, text, code, found):
    repo = make_repo({"AGENTS.md": text, "package.json": '{"dependencies": {"preact": "10"}}', "shop.js": code})
    repo.commit(files={"package.json": '{"dependencies": {"react": "19"}}'}, date="2026-02-01T12:00:00Z")
    assert [one["target"] for one in discover(repo)["findings"]] == found


def test_versions_parted_by_a_slash_are_patched(make_repo, run):
    manifest = '{"require": {"php": "^8.4", "symfony/framework-bundle": "^8.0"}}'
    repo = make_repo({"AGENTS.md": "Stack: PHP 8.3/Symfony 7, Docker.\n", "composer.json": manifest})
    assert "+Stack: PHP 8.4/Symfony 8, Docker." in run("explain", "1", repo, "--format", "patch").out


@pytest.mark.parametrize(("ignored", "copy"), [("lib/env.py", "lib/env.py"), ("src/env.py", "src/env.py"), ("a", None)])
def test_the_copy_of_a_template_goes_where_git_ignores_it(make_repo, run, ignored, copy):
    guide = {"AGENTS.md": "Copy `src/env.sample.py` to `src/env.py`.\n", ".gitignore": ignored}
    repo = make_repo(CODE | guide | {"src/env.sample.py": "key = 1\n"})
    repo.commit(files={"src/env.sample.py": None, "lib/env.sample.py": "key = 1\n"}, date="2026-02-01T12:00:00Z")
    patch = run("explain", "1", repo, "--include", "history", "--format", "patch").out
    assert f"+Copy `lib/env.sample.py` to `{copy}`." in patch if copy else not patch
