"""Tools that do the work of others, by their nature, their flags or their configuration."""

import re
from collections.abc import Callable, Iterable, Iterator

from loopdiscovery.assets.gates.hooks.hook import major_version
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, tasks_left_out
from loopdiscovery.repo.paths import ancestors, join, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.names import without_mode
from loopdiscovery.tools.wrappers import unwrap

_GOLANGCI_FILES = (".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json")
_GOLANGCI_DEFAULTS = ("govet", "staticcheck", "errcheck")
_GOLANGCI_KEYS = {"govet": ("go vet",), "gofumpt": ("gofmt",), "goimports": ("gofmt",), "gofmt": ("go fmt",)}
_ESLINT_FILES = (
    *(f"eslint.config.{ending}" for ending in ("js", "mjs", "cjs", "ts", "mts")),
    *(f".eslintrc{ending}" for ending in ("", ".js", ".cjs", ".json", ".yml", ".yaml")),
)
_PRETTIER_AS_RULE = ("prettier/prettier", "prettier/recommended")
_NEXT_WITHOUT_LINT = 16
_PLUGIN_NAME = r"<artifactId>(?:maven-)?(\w+)(?:-maven)?-plugin<"
_SAME_WORK = {"gofmt": "go fmt", "uv lock": "uv sync", "poetry lock": "poetry install"}
_SESSION_RUN = r"\bsession\.run\(([^()]{1,500})"
_STRING = r"""["']([^"'\n]{1,100})["']"""
_RAKE_DEFAULT = r"(?m)^task\W{1,3}default\W{1,6}(?:%[iw]\W)?([^\n#]{1,200})"
_RAKE_TASKS = {"spec": ("RSpec::Core::RakeTask", "rspec"), "rubocop": ("RuboCop::RakeTask", "rubocop")}


def covered_keys(check: ToolRun, snapshot: Snapshot) -> list[str]:
    keys = [*check.use.covers, *_earlier_phases(check), *_bound_plugins(check, snapshot)]
    keys += _checks_in_task(check, snapshot)
    if configured := _CONFIGURED.get(check.key):
        keys += configured(check, snapshot)
    if check.key.startswith("cargo ") and "--locked" in check.leaf.args:
        keys.append("cargo update")
    if any(hop.text.startswith("uv run") and " --locked" in hop.text for hop in check.leaf.chain):
        keys.append("uv lock")
    if check.key == "next build" and next_ignores("ignoreBuildErrors", check.leaf.cwd, snapshot):
        keys.remove("tsc")
    if check.key == "oxlint" and "--type-check" in check.leaf.args:
        keys.append("tsc")
    return [*keys, *(_SAME_WORK[key] for key in (check.key, *keys) if key in _SAME_WORK)]


def _earlier_phases(check: ToolRun) -> list[str]:
    if not check.runner:
        return []
    phases, phase = check.runner.lifecycle.split(), check.subcommand
    earlier = phases[: phases.index(phase)] if phase in phases else []
    left_out = {without_mode(name) for name in tasks_left_out(check.leaf.args, check.runner)}
    if "check" in left_out:
        earlier = [name for name in earlier if name not in ("test", "check")]
    if check.runner.name == "gradle" and "check" in (phase, *earlier):
        # These plugins attach their tasks to `check` as soon as they are applied.
        earlier += ["spotless", "ktlint", "detekt", "lint", "checkstyle-main", "api"]
    if "test" in left_out:
        left_out.add("check")
    return [f"{check.runner.name} {name}" for name in earlier if name not in left_out]


def _bound_plugins(check: ToolRun, snapshot: Snapshot) -> list[str]:
    """The Maven plugins whose `check` goal is part of a phase that the run reaches."""
    if not check.runner or check.runner.name != "mvn" or check.task not in (phases := check.runner.lifecycle.split()):
        return []
    pom = snapshot.text(_config(check, snapshot, ["pom.xml"])) or ""
    for optional in ("profiles", "pluginManagement"):
        pom = pom.partition(f"<{optional}>")[0] + pom.partition(f"</{optional}>")[2]
    keys = []
    for plugin in (text.partition("</plugin>")[0] for text in pom.split("<plugin>")[1:]):
        name, phase = re.search(_PLUGIN_NAME, plugin), re.search(r"<phase>([\w-]+)<", plugin)
        due = "verify" if not phase else "compile" if phase[1].endswith("sources") else phase[1]
        is_reached = due in phases[: phases.index(check.task) + 1]
        if name and is_reached and "<goal>check</goal>" in plugin and f"-D{name[1]}." not in str(check.leaf):
            keys.append(f"mvn {name[1]}")
    return keys


def _golangci_lint(check: ToolRun, snapshot: Snapshot) -> list[str]:
    path = _config(check, snapshot, _GOLANGCI_FILES)
    config = snapshot.toml(path) if path.endswith(".toml") else snapshot.yaml(path)
    linters, formatters = config["linters"], config["formatters"]["enable"].texts
    has_defaults = not linters["disable-all"].is_true and linters["default"].text != "none"
    names = [*linters["enable"].texts, *formatters, *(_GOLANGCI_DEFAULTS if has_defaults else ())]
    if linters["enable-all"].is_true:
        names += ["gofmt", "goimports", "gofumpt"]
    enabled = [name for name in names if name not in linters["disable"].texts]
    keys = [key for name in enabled for key in (name, *_GOLANGCI_KEYS.get(name, ()))]
    if check.key == "golangci-lint fmt":
        return [key for name in formatters for key in (name, *_GOLANGCI_KEYS.get(name, ()))] or ["gofmt"]
    return [*keys, "golangci-lint fmt"] if formatters else keys


def _eslint(check: ToolRun, snapshot: Snapshot) -> list[str]:
    text = snapshot.text(_config(check, snapshot, _ESLINT_FILES)) or ""
    return ["prettier"] if any(sign in text for sign in _PRETTIER_AS_RULE) else []


def _next_build(check: ToolRun, snapshot: Snapshot) -> list[str]:
    """Until version 16 it also lints."""
    version = snapshot.json(under(check.leaf.cwd, "package.json"))["dependencies"]["next"].text
    lints = (major_version(version) or _NEXT_WITHOUT_LINT) < _NEXT_WITHOUT_LINT and "--no-lint" not in check.leaf.args
    return ["eslint"] if lints and not next_ignores("ignoreDuringBuilds", check.leaf.cwd, snapshot) else []


def next_ignores(setting: str, folder: str, snapshot: Snapshot) -> bool:
    paths = (under(folder, name) for name in snapshot.children(folder) if name.startswith("next.config."))
    return any(re.search(rf"(?m)^[^/\n]*{setting}: *true", snapshot.text(path) or "") for path in paths)


def _ruff(check: ToolRun, snapshot: Snapshot) -> list[str]:
    path = _config(check, snapshot, ("ruff.toml", ".ruff.toml", "pyproject.toml"))
    config = snapshot.toml(path)["tool"]["ruff"] if path.endswith("pyproject.toml") else snapshot.toml(path)
    rules = {
        rule for table in (config, config["lint"]) for key in ("select", "extend-select") for rule in table[key].texts
    }
    return ["isort"] if rules & {"I", "I001", "ALL"} else []


def _config(check: ToolRun, snapshot: Snapshot, names: Iterable[str]) -> str:
    """The file named by `--config`, or else the nearest with a usual name."""
    given = check.values("-c", "--config")
    folders = [check.leaf.cwd, *ancestors(check.leaf.cwd)]
    paths = (join(folder, name) for folder in folders for name in (*given, *names))
    return next((path for path in paths if path and snapshot.is_file(path)), "")


_CONFIGURED: dict[str, Callable[[ToolRun, Snapshot], list[str]]] = {
    "golangci-lint": _golangci_lint,
    "golangci-lint fmt": _golangci_lint,
    "eslint": _eslint,
    "next build": _next_build,
    "ruff check": _ruff,
}


def _checks_in_task(check: ToolRun, snapshot: Snapshot) -> list[str]:
    """The well-known checks that a task written in code plainly runs. It may run more, so it stays opaque."""
    if not check.runner or not (reader := _READERS.get(check.runner.name)):
        return []
    return list(reader(check.task, snapshot.text(join(check.leaf.cwd, check.runner.files) or "") or ""))


def _nox(session: str, noxfile: str) -> Iterator[str]:
    name = re.split(r"-\d|-\$|\(", session)[0].replace("-", "_")  # less its Python version and parameters
    body = re.split(r"\n(?=[^\s)#])", noxfile.partition(f"\ndef {name}(")[2], maxsplit=1)[0]
    for call in re.findall(_SESSION_RUN, body):
        tool, *args = unwrap(re.findall(_STRING, call)) or ("",)
        if "success_codes" not in call and (use := classify(tool, args)).checks:
            yield use.key


def _rake(task: str, rakefile: str) -> Iterator[str]:
    listed = re.findall(_RAKE_DEFAULT, rakefile) if task == "default" else []
    for name in re.findall(r"\w[\w:]*", " ".join(listed)) or [task]:
        yield f"rake {name}"
        if name in _RAKE_TASKS and _RAKE_TASKS[name][0] in rakefile:
            yield _RAKE_TASKS[name][1]


_READERS = {"nox": _nox, "rake": _rake}
