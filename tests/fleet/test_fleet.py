import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import loopdiscovery
from loopdiscovery.actions.fleet import sharing
from loopdiscovery.model.fleet import FleetRow
from tests.support import Repo


def project(step):
    workflow = f"on: pull_request\njobs:\n  checks:\n    runs-on: ubuntu-latest\n    steps:\n      - run: {step}\n"
    return {
        "a.py": "",
        "AGENTS.md": "Always run `ruff check .` before committing.\n",
        ".github/workflows/ci.yml": workflow,
    }


@pytest.fixture
def folder(tmp_path):
    """Two lax repositories, one of them bare, and a sound one."""
    for name, step in (
        ("work/fig", "ruff check . || true"),
        ("all/team/plum", "ruff check . || exit 0"),
        ("all/pear", "ruff check ."),
    ):
        repo = Repo(tmp_path / name)
        repo.write(project(step))
        repo.git("init", "-q", "--template=")
        repo.commit()
    Repo(tmp_path).git("clone", "-q", "--bare", "work/fig", "all/fig.git")
    return tmp_path / "all"


def threaded(*paths, **options):
    with ThreadPoolExecutor(2) as executor:
        return loopdiscovery.fleet(paths, executor=executor, **options)


def test_a_row_for_each_a_shared_fault_and_a_reason_for_what_cannot_be_read(folder, run):
    result = run("fleet", folder, folder / "absent", folder / "pear", "--format", "json", "--jobs", "1")
    rows = {row["name"]: (len(row["handoffs"]), row["checksHeld"], row["error"]) for row in result.json["repositories"]}
    assert rows == {
        "absent": (0, 0, "absent does not exist. Give the folder of a repository."),
        "fig": (1, 0, None),
        "pear": (0, 1, None),
        "plum": (1, 0, None),
    }
    shared = {"signature": "lint check cannot-fail", "title": "A linter cannot fail", "repositories": ["fig", "plum"]}
    assert (result.status, result.json["shared"]) == (0, [shared])


def test_shards_merge_into_what_one_run_gives_in_every_format(folder, run, tmp_path):
    from loopdiscovery.output.fleet import FORMATS

    (tmp_path / "east.json").write_text(FORMATS["json"](threaded(folder / "fig.git", folder / "pear")), "utf-8-sig")
    (tmp_path / "west.json").write_text(FORMATS["json"](threaded(folder / "team", folder / "pear")))
    whole = threaded(folder)
    for name, render in FORMATS.items():
        assert run("fleet", "--merge", tmp_path / "east.json", tmp_path / "west.json", "--format", name).out == render(
            whole
        )
    assert "1 A linter cannot fail, in 2 repositories fig and plum" in " ".join(FORMATS["text"](whole).split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[1", "not the JSON of `fleet`"), ("{}", "missing required"), ('{"schemaVersion": 2}', "newer")],
)
def test_a_bad_shard_is_named(run, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    result = run("fleet", "--merge", tmp_path / "bad.json")
    assert (result.status, "bad.json" in result.err, cause in result.err) == (2, True, True)


@pytest.mark.parametrize(
    ("policy", "failing"),
    [
        ('enforce = ["lint"]', ["fig", "plum"]),
        ('enforce = ["test"]\nexempt = ["fig"]', ["pear", "plum"]),
        ('forbid = ["gate-cannot-fail"]', ["fig", "plum"]),
        ('forbid = ["broken-link"]\n[[contracts.wired]]\npath = "AGENTS.md"', []),
        ("[[contracts.size]]\nmax-bytes = 10", ["fig", "pear", "plum"]),
    ],
)
def test_a_policy_names_those_that_break_it(folder, tmp_path, policy, failing):
    (tmp_path / "policy.toml").write_text(policy)
    assert [row.name for row in threaded(folder, policy=tmp_path / "policy.toml").failing] == failing


def test_a_broken_policy_exits_1_and_a_mistyped_one_2(folder, run, tmp_path):
    (tmp_path / "policy.toml").write_text('enforce = ["lint"]')
    result = run("fleet", folder / "fig.git", "--policy", tmp_path / "policy.toml")
    assert (result.status, "fig: CI holds no `lint` check" in result.words) == (1, True)
    (tmp_path / "policy.toml").write_text('version = 1\nforbids = ["broken-link"]')
    result = run("fleet", folder, "--policy", tmp_path / "policy.toml")
    assert (result.status, "policy.toml:2" in result.err) == (2, True)


def unruly(member):
    if member.name == "hangs":
        time.sleep(3600 if member.path == "alone" else 3)
    if member.name == "dies":
        os._exit(1)
    return FleetRow(name=member.name, checks_held=1 // (member.name != "raises"))


def test_a_worker_that_hangs_dies_or_raises_costs_only_its_own_row(monkeypatch):
    monkeypatch.setattr(sharing, "spare_workers", lambda: 2)  # forked, so that no start-up counts against the deadline
    members = [sharing.Member(name, "alone") for name in ("hangs", "dies", "raises", "sound")]
    errors = {row.name: (row.error or "")[:10] for row in sharing.on_every_core(unruly, members, 2, 2)}
    assert errors == {"hangs": "not read w", "dies": "its proces", "raises": "ZeroDivisi", "sound": ""}
    with ThreadPoolExecutor(1) as executor:
        (row,) = sharing.through_executor(unruly, [sharing.Member("hangs", "")], executor, 0.01)
    assert row.error.startswith("not read within")


def test_a_dask_cluster_gives_the_same_fleet(folder):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        assert loopdiscovery.fleet(folder, executor=client.get_executor()) == threaded(folder)


def test_discover_does_not_mix_a_folder_of_repositories(folder, run):
    result = run("discover", folder, "--all", "--format", "json")
    assert (json.loads(result.out)["loops"], "`loopdiscovery fleet`" in result.err) == ([], True)
    assert "loopdiscovery fleet" in run("discover", folder / "pear", folder / "team").err


def test_unrelated_checks_that_never_run_are_no_shared_fault(make_repo):
    def lax(command):
        return make_repo({**project("pytest"), "AGENTS.md": f"Always run `{command}` before committing.\n"})

    fleet = threaded(lax("go build ./..."), lax("cargo build"))
    assert ([len(row.handoffs) for row in fleet.repositories], fleet.shared) == ([1, 1], ())
