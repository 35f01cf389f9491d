import json

import pytest

from tests.pulls.invented import AUTHOR, PROJECT, STEPS, WORKFLOW, at, pull, saved

FORMAT, CLIPPY, TEST = STEPS
CLEAN = [[None]]


@pytest.fixture
def desk(make_repo, run, tmp_path):
    class Desk:
        def open(self, pulls, files=None):
            self.repo, self.folder = make_repo(PROJECT | (files or {})), saved(tmp_path / "pulls", pulls)
            return self

        def __call__(self, *words):
            return run(*words, self.repo, "--pulls-from", self.folder)

        def observed(self):
            loops = self("discover", "--all", "--format", "json").json["loops"]
            return [loop for loop in loops if loop["recurrence"] == "observed"]

        def patch(self):
            return self("explain", self.observed()[0]["id"], "--format", "patch").out

    return Desk()


def mended(step, count=3):
    return [pull(number, pushes=[[step], [None]]) for number in range(1, count + 1)]


def asked(*bodies, **options):
    return [pull(number, body, **options) for number, body in enumerate(bodies, 1)]


def test_a_step_that_a_new_push_mends_is_one_loop_for_its_whole_matrix(desk):
    (loop,) = desk.open([*mended(FORMAT), pull(4, pushes=CLEAN)]).observed()
    assert (loop["title"], loop["extent"]) == (
        "`cargo fmt` fails in CI, and another push mends it",
        "3 of 4 pull requests",
    )
    assert (loop["tier"], loop["cost"]["activeMs"]) == (1, 15 * 60_000)
    assert "3 pushes (15 min of waiting)" in loop["gap"]
    assert [one["episode"] for one in loop["evidence"] if "episode" in one] == ["pr-1", "pr-2", "pr-3"]
    assert "+- Run `cargo fmt --check` before every push." in desk.patch()


@pytest.mark.parametrize(
    ("step", "files", "owner", "decision", "patch"),
    [
        (FORMAT, {"CLAUDE.md": "Be brief.\n"}, ".claude/settings.json", "create", '&& cargo fmt"'),
        (
            CLIPPY,
            {".husky/pre-commit": "cargo fmt --check\n", "package.json": '{"scripts": {"prepare": "husky"}}'},
            ".husky/pre-commit",
            "extend",
            "+cargo clippy -- -D warnings",
        ),
        (FORMAT, {".husky/pre-commit": "cargo fmt --check\n"}, ".husky/pre-commit", "try-existing", ""),
    ],
)
def test_the_owner_is_whatever_would_catch_it_first(desk, step, files, owner, decision, patch):
    (loop,) = desk.open(mended(step), files).observed()
    assert (loop["proposedOwner"]["path"], loop["decision"]) == (owner, decision)
    assert patch in desk.patch()


def test_failed_tests_are_work_and_a_failure_that_was_never_mended_is_nothing(desk):
    assert desk.open([*mended(TEST), *(pull(number, pushes=[[FORMAT]]) for number in (4, 5, 6))]).observed() == []


def test_a_pass_on_the_same_commit_is_a_flake(desk):
    (loop,) = desk.open([pull(number, pushes=[[TEST, None]]) for number in (1, 2, 3)]).observed()
    assert (loop["title"], loop["decision"]) == ("`cargo test` is flaky in CI", "repair")


def test_a_loop_that_has_stopped_is_no_handoff(desk):
    (loop,) = desk.open([*mended(FORMAT), *(pull(number, pushes=CLEAN) for number in range(4, 20))]).observed()
    assert (loop["decision"], loop["tier"]) == ("skip", None)


@pytest.mark.parametrize(
    ("bodies", "wanted", "fix"),
    [
        (
            ["Please squash.", "ACK, but could you squash these?", "These should be squashed"],
            "squash fix-up commits",
            "Say",
        ),
        (
            ["nit: trailing whitespace", "Indentation is off", "extra blank line"],
            "fix whitespace and indentation",
            "Add",
        ),
        (["Don't use `unwrap()` here.", "Avoid `.unwrap()`", "nit: no `unwrap()`"], "avoid `unwrap`", "Turn on"),
        (["Please run `cargo fmt`."] * 3, "run `cargo fmt`", "Say"),
        (["Could you update `Cargo.toml`?"] * 3, "update `Cargo.toml`", "Say"),
        (
            ["See https://example.invalid/blob/main/CONTRIBUTING.md#naming-things"] * 3,
            "follow `CONTRIBUTING.md#naming-things`",
            "Say",
        ),
    ],
)
def test_what_reviewers_keep_asking_for(desk, bodies, wanted, fix):
    (loop,) = desk.open(asked(*bodies)).observed()
    assert (loop["title"], loop["episodeCount"]) == (f"Reviewers keep asking authors to {wanted}", 3)
    assert loop["action"].startswith(fix)
    if fix == "Say":
        assert f"+- Before you open a pull request, {wanted}." in desk.patch()


def test_a_suggestion_counts_only_if_it_moves_nothing_but_whitespace(desk):
    pulls = asked(*["```suggestion\nlet a = 1;\n```"] * 5)
    for one, old in zip(pulls, ["let a=1;"] * 3 + ["let a = 2;"] * 2, strict=True):
        one["comments"][0]["diff_hunk"] = f"@@ -1 +1 @@\n+{old}"
    assert [loop["episodeCount"] for loop in desk.open(pulls).observed()] == [3]


def test_chatter_quotations_and_the_author_never_count(desk):
    chatter = [
        "LGTM, thanks for squashing!",
        "> Please squash\n\nDone",
        "Ping @someone, needs a rebase",
        "`unwrap()` is fine",
    ]
    pulls = [pull(number, *chatter) for number in (1, 2, 3)] + [pull(n, "Please squash", by=AUTHOR) for n in (4, 5, 6)]
    report = desk.open(pulls)("discover", "--all", "--format", "json").json
    assert (desk.observed(), report["leads"], report["scope"]["pulls"], report["scope"]["sessions"]) == (
        [],
        [],
        6,
        None,
    )


def test_bots_count_apart_from_people(desk):
    bot = {"login": "Reviewer", "type": "Bot"}
    pulls = [*(pull(n, "Please add tests.", by=bot) for n in (1, 2, 3)), pull(4, "Please add tests.")]
    (loop,) = desk.open(pulls).observed()
    assert (loop["title"].startswith("Review bots"), loop["episodeCount"], loop["tier"]) == (True, 3, 5)


def test_other_requests_are_leads_whose_words_need_excerpts_and_never_hold_a_login(desk):
    desk.open(
        asked(*["Please water the seedlings first, fig-grower \x1b[31m (ask @plum-keeper, p@example.invalid)"] * 3)
    )
    shown = {
        words: desk(*words.split(), "--format", "json").out for words in ("discover --all", "episodes", "review export")
    }
    assert "seedlings" not in "".join(shown.values())
    packet = desk("review", "export", "--excerpts", "--format", "text").out
    assert "seedlings" in packet
    assert not [word for word in ("fig-grower", "plum-keeper", "example.invalid", "\x1b") if word in packet]
    (lead,) = json.loads(shown["discover --all"])["leads"]
    desk("review", "confirm", "--name", "water-first", lead["id"])
    assert [(loop["id"], loop["episodeCount"]) for loop in desk.observed()] == [(lead["id"], 3)]


def test_episodes_give_the_same_loops_as_records(desk, run, tmp_path):
    (loop,) = desk.open(mended(FORMAT)).observed()
    (tmp_path / "records.jsonl").write_text(desk("episodes", "--format", "jsonl").out)
    again = run("discover", desk.repo, "--records", tmp_path / "records.jsonl", "--format", "json").json["handoffs"][0]
    assert (again["id"], again["title"]) == (loop["id"], loop["title"])


def test_a_damaged_file_is_named_and_the_rest_are_read_as_people_save_them(desk):
    desk.open(mended(FORMAT))
    first, second = desk.folder / "1.json", desk.folder / "2.json"
    first.write_bytes(
        b"\xef\xbb\xbf" + json.dumps(json.loads(first.read_text()), indent=1).replace("\n", "\r\n").encode()
    )
    second.write_text(second.read_text(), "utf-16")
    (desk.folder / "7.json").write_text('{"pull": {"number": ')
    (desk.folder / "8.json").write_text("[]")
    report = desk("discover", "--format", "json").json
    assert [one["path"] for one in report["skipped"]] == ["pulls/7.json", "pulls/8.json"]
    assert report["handoffs"][0]["episodeCount"] == 3


def test_a_missing_folder_a_newer_store_and_no_store_each_say_so(desk, run, tmp_path):
    desk.open([])
    assert "holds no pull request" in desk("discover").err
    (desk.folder / "store.json").write_text('{"schemaVersion": 2}')
    assert "newer loopdiscovery" in desk("discover").err
    assert "No such file" in run("discover", desk.repo, "--pulls-from", tmp_path / "absent").err
    assert "pulls fetch" in run("discover", desk.repo, "--include", "pulls").err


def test_the_ledger_compares_pull_requests_before_and_after(desk):
    (loop,) = desk.open(mended(FORMAT, 14)).observed()
    desk("ledger", "declare", "--at", at(15), loop["id"])
    saved(desk.folder, [pull(number, pushes=CLEAN) for number in range(16, 36)])
    (result,) = desk("ledger", "evaluate", "--format", "json").json["evaluations"]
    counts = [(result["primary"][window]["hits"], result["primary"][window]["tasks"]) for window in ("before", "after")]
    assert (result["outcome"], counts) == ("outcome-supported", [(14, 14), (0, 20)])


@pytest.mark.parametrize("rule", ["", "Always run `cargo test` before committing.\n"])
def test_the_ledger_records_an_applied_fix_and_says_whether_it_still_holds(make_repo, run, rule):
    lax = {".github/workflows/ci.yml": WORKFLOW.replace("cargo test", "cargo test || true")}
    repo = make_repo(PROJECT | lax | {"AGENTS.md": rule})
    handoff = run("discover", repo, "--format", "json").json["handoffs"][0]
    repo.write({".github/workflows/ci.yml": WORKFLOW})
    (declared,) = run("ledger", "declare", handoff["id"], repo, "--format", "json").json["evaluations"]
    assert (declared["entry"]["intervention"], declared["outcome"]) == (handoff["action"], "in-place")
    repo.write(lax)
    assert "not-in-place" in run("ledger", "evaluate", repo).out
