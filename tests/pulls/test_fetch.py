"""`pulls fetch` with the real gh, which is sent through a proxy on loopback that answers as GitHub."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from loopdiscovery.actions.pulls.github import project_at
from tests.pulls.invented import PROJECT, REVIEWER, at, pull

PAGE = 2


class GitHub(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        path, query = url.path.removeprefix("/repos/acme/orchard/"), {k: v[0] for k, v in parse_qs(url.query).items()}
        page = int(query["page"])
        self.server.calls.append(f"{path} {page}")
        status, headers = self.server.mishap(f"{path} {page}") or (200, {})
        key, items = self.listing(path, query)
        shown = items[PAGE * (page - 1) : PAGE * page]
        body = json.dumps({"message": "No"} if status != 200 else {key: shown} if key else shown).encode()
        self.send_response(status)
        more = {"Link": f'<{self.path}0>; rel="next"'} if len(items) > PAGE * page else {}
        for name, value in ({"Content-Type": "application/json", "Content-Length": len(body)} | more | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def listing(self, path, query):
        pulls, number = self.server.pulls, int(re.sub(r"\D", "", path + query.get("branch", "")) or 0)
        if path == "pulls":
            return "", [one["pull"] for one in reversed(pulls.values())]
        if path == "actions/runs":
            runs = [{key: value for key, value in run.items() if key != "jobs"} for run in pulls[number]["runs"]]
            return "workflow_runs", runs
        if path.endswith("/jobs"):
            return "jobs", pulls[number // 10]["runs"][number % 10]["jobs"]
        if path.endswith("/reviews"):
            return "", [{"user": REVIEWER | {"email": "keeper@example.invalid"}, "body": "Mail me@example.invalid"}]
        return "", pulls[number]["comments"] if path.startswith("pulls/") else []

    def log_message(self, *_):
        pass


@pytest.fixture
def github(home, monkeypatch):
    if not shutil.which("gh"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("gh is not installed")
    server = ThreadingHTTPServer(("127.0.0.1", 0), GitHub)
    server.pulls = {n: pull(n, "Please squash.", pushes=[["Format"], [None]]) for n in (1, 2, 3)}
    server.calls, server.mishap, server.handle_error = [], lambda call: None, lambda *_: None
    for name in [name for name in os.environ if name.upper().endswith("_PROXY") or name.startswith("GH_")]:
        monkeypatch.delenv(name)
    proxy = f"http://127.0.0.1:{server.server_port}"
    settings = {
        "GH_CONFIG_DIR": str(home),
        "GH_NO_UPDATE_NOTIFIER": "1",
        "GH_TELEMETRY": "false",
        "GH_TOKEN": "invented",
    }
    for name, value in (settings | {"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("loopdiscovery.actions.pulls.github.RETRY_SECONDS", (0,))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def repo(make_repo):
    made = make_repo(PROJECT)
    made.git("remote", "add", "origin", "git@github.localhost:acme/orchard.git")
    return made


def stored(repo):
    return sorted(file.name for file in repo.path.glob(".loopdiscovery/local/pulls/[0-9]*.json"))


def test_it_pages_waits_out_a_rate_limit_and_then_fetches_only_what_changed(github, repo, run):
    limits = {"pulls 2": (403, {"Retry-After": "0"}), "pulls/1/reviews 1": (429, {"Retry-After": "0"})}
    github.mishap = lambda call: limits.pop(call, None)
    first = run("pulls", "fetch", repo)
    assert ("Saved 3 pull requests" in first.out, "rate limit" in first.err, limits) == (True, True, {})
    titles = [one["title"] for one in run("discover", repo, "--include", "pulls", "--format", "json").json["handoffs"]]
    assert ["squash" in "".join(titles), "`cargo fmt` fails" in "".join(titles)] == [True, True]

    files = list((repo.path / ".loopdiscovery/local/pulls").iterdir())
    assert not [file for file in files if "example.invalid" in file.read_text() or file.stat().st_mode & 0o077]
    assert repo.git("status", "--porcelain") == ""

    github.pulls[2]["pull"]["updated_at"] = at(9)
    github.calls.clear()
    assert "Saved 1 pull request of github.localhost/acme/orchard; 2 had" in run("pulls", "fetch", repo).out
    assert not [call for call in github.calls if re.search("/[13]/|jobs", call)]


def test_a_failed_page_is_one_line_and_loses_nothing(github, repo, run):
    run("pulls", "fetch", repo, "--limit", "1")
    github.mishap = lambda call: (502, {}) if call == "pulls 2" else None
    result = run("pulls", "fetch", repo)
    assert (result.status, result.err.count("\n"), "HTTP 502" in result.err, stored(repo)) == (2, 1, True, ["3.json"])


def test_a_killed_fetch_goes_on_where_it_was(github, repo, run):
    held, killed = threading.Event(), threading.Event()

    def hold(call):
        if call == "pulls/1/reviews 1":
            held.set()
            killed.wait(60)

    github.mishap = hold
    fetch = subprocess.Popen([sys.executable, "-m", "loopdiscovery", "pulls", "fetch", repo])
    try:
        assert held.wait(60)
        for _ in range(1200):
            if len(stored(repo)) == 2 or killed.wait(0.05):
                break
    finally:
        fetch.kill()
        fetch.wait()
        killed.set()
    assert stored(repo) == ["2.json", "3.json"]
    assert "Saved 1 pull request of" in run("pulls", "fetch", repo).out


@pytest.mark.parametrize(
    ("status", "words"), [(401, "gh auth login"), (404, "no access to github.localhost/acme/orchard")]
)
def test_no_login_or_no_access_is_one_line(github, repo, run, status, words):
    github.mishap = lambda call: (status, {})
    result = run("pulls", "fetch", repo)
    assert (result.status, result.err.count("\n"), words in result.err) == (2, 1, True)
    assert not (repo.path / ".loopdiscovery").exists()


def test_without_access_to_actions_the_reviews_are_still_saved(github, repo, run):
    github.mishap = lambda call: (403, {}) if call.startswith("actions") else None
    assert ("CI runs were left out" in run("pulls", "fetch", repo, "--limit", "1").err, stored(repo)) == (
        True,
        ["3.json"],
    )


def test_no_gh_and_no_remote_each_say_what_to_do(make_repo, repo, run, monkeypatch):
    assert "--repo OWNER/NAME" in run("pulls", "fetch", make_repo(PROJECT)).err
    monkeypatch.setattr("shutil.which", lambda name, real=shutil.which: None if name == "gh" else real(name))
    assert "needs GitHub's `gh`" in run("pulls", "fetch", repo).err


@pytest.mark.parametrize(
    ("address", "project"),
    [
        ("https://github.com/acme/orchard", "github.com/acme/orchard"),
        ("https://token@git.acme.example/acme/orchard.js.git/", "git.acme.example/acme/orchard.js"),
        ("ssh://git@ssh.github.com:443/acme/orchard.git", "github.com/acme/orchard"),
        ("acme/orchard", "github.com/acme/orchard"),
        ("git.acme.example/acme/orchard", "git.acme.example/acme/orchard"),
        ("acme/..", "None"),
        ("/srv/git/acme/orchard", "None"),
    ],
)
def test_the_repository_is_read_from_its_address(address, project):
    assert str(project_at(address)) == project
