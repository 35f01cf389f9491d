"""Whether a step that cannot be followed might be running a tool.

Both mistakes are costly: a false gap sends a maintainer after nothing, and doubting every script hides the real ones.
So a step casts doubt only when its name or its text gives a reason to.
"""

import re

from loopdiscovery.assets.gates.commands import REMOTE_ACTION, REMOTE_WORKFLOW
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.scope import share_a_tree
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, stem
from loopdiscovery.repo.paths import basename, join, under
from loopdiscovery.tools.catalogue import META_LINTERS, TASK_RUNNERS
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.expander import UNREADABLE
from loopdiscovery.tools.names import activity_of, is_umbrella, mentions, without_mode, word_set, words_of
from loopdiscovery.tools.own_code import OwnCode

_KINDS_OF_WORK = word_set(
    "lint linter linters test tests unit format fmt style typecheck types build static analysis quality code "
    "megalinter trunk gen generate codegen sanity"
)
_FILLER = word_set("action actions workflow reusable shared super mega go python node js rust and script")
_VAGUE = word_set("check checks validate validation verify verification audit")
_FRONT_ENDS = word_set("go cargo node npm git dotnet mix uv pnpm yarn bun swift docker")
_REMOTE = (REMOTE_ACTION, REMOTE_WORKFLOW)
_OTHER_WORK = word_set(
    "release codeql scorecard security scan scanner cla dco license title semantic dependabot dependency merge "
    "automerge review changelog backport assign issue issues project preview pages sync lock approve "
    "bench benchmark benchmarks"
)
_COMPILERS = ("tsc", "vue-tsc", "cargo check")  # the type checks that a build may include
_CALLS_A_TASK = r"\b(?=([a-z]+) (?:run )?([\w:-]+))"
_GO_IMPORT = r'(?:\t|import )"\w+"'  # `"fmt"` there is no `go fmt`
_CONTAINERS = word_set("docker docker-compose podman dagger earthly nix")


def hidden_runs_of(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """The runs that may do a check's work out of sight."""
    if wanted.activity is Activity.PLUMBING or not wanted.is_understood:
        return []
    near = (run for run in gate_runs.hidden if _may_reach(run, wanted.leaf.cwd))
    found = (run for run in near if run.check.key != wanted.key and _may_run(run, wanted, gate_runs))
    return sorted(found, key=lambda run: not _is_akin(run.check.activity, wanted))


def _may_reach(run: Run, folder: str) -> bool:
    """A package that holds the repository's own task runner, which a task above calls, works on the others."""
    if run.check.is_pipeline or share_a_tree(folder, run.leaf.cwd):
        return True
    return bool(run.check.source and run.check.subcommand) and len(run.leaf.chain) > 2


def named_for(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """The runs of a program that is not followed, whose arguments or settings name the tool, or a script for it."""
    if not wanted.is_catalogued or not wanted.activity.is_static:
        return []
    runs = (run for run in gate_runs.failing if not run.check.is_chore and share_a_tree(wanted.leaf.cwd, run.leaf.cwd))
    return [
        run
        for run in runs
        if _builds_a_nix_check(run, wanted)
        or _runs_a_script(run, wanted, gate_runs)
        or _is_handed_it(run, wanted)
        or _has_it_in_its_settings(run, wanted, gate_runs)
    ]


def _is_handed_it(run: Run, wanted: ToolRun) -> bool:
    args = run.leaf.args
    if run.check.is_catalogued or run.check.runner or not {"add", "install", "use"}.isdisjoint(args):
        return False
    return not {wanted.name, *wanted.callers}.difference(_FRONT_ENDS).isdisjoint(args)


def _has_it_in_its_settings(run: Run, wanted: ToolRun, gate_runs: GateRuns) -> bool:
    """As `hk check` has in hk.pkl. The file is named after the program, and must name the task as well."""
    leaf, snapshot = run.leaf, gate_runs.snapshot
    if run.check.is_catalogued or run.check.runner or run.check.source:
        return False
    words = [leaf.tool, *(arg for arg in leaf.args if not arg.startswith("-") and arg != "run")]
    name, *tasks = ["makefile.toml", *words[2:]] if words[:2] == ["cargo", "make"] else words
    own = (file for file in snapshot.children(leaf.cwd) if name in (file.lower(), stem(file.lstrip("."))))
    text = "\n".join(snapshot.text(under(leaf.cwd, file)) or "" for file in own)
    is_called = bool(tasks) and (mentions(text, tasks[0]) or is_general(tasks[0], wanted))
    return is_called and any(mentions(text, each) for each in _names(wanted))


def _builds_a_nix_check(run: Run, wanted: ToolRun) -> bool:
    names = (arg.rpartition(".")[2] for arg in run.leaf.args if run.leaf.tool == "nix" and "#checks." in arg)
    return any(name == wanted.name or _is_akin(activity_of(name), wanted) for name in names)


def _runs_a_script(run: Run, wanted: ToolRun, gate_runs: GateRuns) -> bool:
    leaf = run.leaf
    if run.check.is_catalogued or run.check.runner or leaf.args[:1] != ("run",) or not leaf.args[1:]:
        return False
    scripts, task = gate_runs.snapshot.json(join(leaf.cwd, "package.json") or "")["scripts"], leaf.args[1]
    return bool(scripts[task]) and (is_general(task, wanted) or _is_akin(activity_of(task), wanted))


def stand_ins(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """When it is the duty that cannot be followed: the runs that may be its tools under their own names."""
    source = gate_runs.source(wanted)
    if not source and not wanted.hides_work:
        return []
    checks = [run for run in gate_runs.failing if run.check.is_catalogued and not run.check.is_chore]
    checks = [run for run in checks if share_a_tree(wanted.leaf.cwd, run.leaf.cwd)]
    if source and source.holds_tests:  # a Rust generator often holds the test that its output is fresh
        return [run for run in checks if run.check.key == "cargo test"]
    if source and source.starts_processes and is_umbrella(wanted.name):  # `check.mjs` calls the tasks that CI calls
        return [run for run in checks if run.check.activity.is_check]
    if source and source.starts_processes:
        akin = (run for run in checks if wanted.activity is Activity.UNKNOWN or _is_akin(wanted.activity, run.check))
        return [run for run in akin if any(mentions(source.code, name) for name in _names(run.check)[:3])]
    if not source:
        is_broad = wanted.activity is Activity.UNKNOWN and wanted.is_understood
        return [
            run for run in checks if run.check.activity.is_check and (is_broad or _is_akin(wanted.activity, run.check))
        ]
    return []


def _may_run(run: Run, wanted: ToolRun, gate_runs: GateRuns) -> bool:
    check, leaf = run.check, run.leaf
    if check.is_pipeline:
        return True
    if leaf.opaque == UNREADABLE and _unparsed_may_run(run, wanted, gate_runs):
        return True
    if leaf.opaque and leaf.opaque.code == "opaque.deep-prerequisites":
        return True
    if check.runner:
        return _task_may_run(check, wanted, gate_runs)
    if check.source and check.source == wanted.source:
        return not check.subcommand  # another subcommand is other work
    if (source := gate_runs.source(check)) and source.text.strip():
        return _script_may_run(check, source, wanted) or _script_calls_its_task(check, source, wanted)
    if any(mentions(str(leaf), name) for name in _names(wanted)):
        return True
    if leaf.tool in _CONTAINERS:
        return _is_akin(activity_of(" ".join(leaf.args[-3:])), wanted)
    if "$" in basename(leaf.tool):
        return _computed_may_run(run, wanted)
    if leaf.tool in META_LINTERS:
        return wanted.activity is not Activity.BUILD
    is_among_tests = leaf.opaque not in _REMOTE and re.search(r"(?:^|/)tests?/", leaf.tool)
    if is_among_tests and wanted.activity.is_static and activity_of(stem(leaf.tool)) is Activity.UNKNOWN:
        return False  # a `runner.sh` among the tests runs tests
    return is_general(stem(leaf.tool), wanted) or is_remote_pipeline(run) or _remote_may_run(run, wanted)


def _computed_may_run(run: Run, wanted: ToolRun) -> bool:
    """A program that is chosen at run time. "Verify the image" names no kind of check, as "Lint" does."""
    leaf = run.leaf
    if any(classify(arg).activity.is_check or arg in _FRONT_ENDS for arg in leaf.args):
        return False  # the variable holds options or a wrapper, and the program follows it
    said = activity_of(" ".join(word for word in words_of(f"{leaf} {run.step.name}") if word not in _VAGUE))
    is_whole_command = not leaf.args and bool(re.fullmatch(r"\$\{?\w+\}?", leaf.tool))
    is_open = is_whole_command or any(is_general(name, wanted) for name in (run.step.name, *leaf.args[:1]))
    return _is_akin(said, wanted) or (said is Activity.UNKNOWN and is_open)


def _unparsed_may_run(run: Run, wanted: ToolRun, gate_runs: GateRuns) -> bool:
    """Shell that cannot be parsed can still be searched: for the check, and for any task that could lead to it."""
    snapshot = gate_runs.snapshot
    own = run.step.lines(snapshot)
    words = [run.leaf.tool, *(run.leaf.chain[-1].text.split() if run.leaf.chain else ())]
    scripts = filter(snapshot.is_file, {join(folder, word) or "" for word in words for folder in ("", run.leaf.cwd)})
    text = "\n".join([*own, *(snapshot.text(path) or "" for path in scripts)])
    names = [*_names(wanted), *(hop.text for hop in wanted.leaf.chain[:1])]
    tasks = (name for runner, name in re.findall(_CALLS_A_TASK, text) if runner in TASK_RUNNERS)
    return any(mentions(text, name) for name in names) or any(is_general(task, wanted) for task in tasks)


def _remote_may_run(run: Run, wanted: ToolRun) -> bool:
    """Code from elsewhere is judged by what its step is called and, when it is all that its job does, its job."""
    if run.leaf.opaque not in _REMOTE:
        return False
    own = stem(run.leaf.tool)
    if not _OTHER_WORK.isdisjoint(words_of(f"{own} {run.gate.name}")) or activity_of(own).is_chore:
        return False
    program = set(words_of(wanted.name))
    if program and wanted.name not in _FRONT_ENDS and program <= set(words_of(f"{own} {run.step.name}")):
        return True  # as `action-standardrb` is
    is_alone = all(other is run or other.check.is_chore for other in run.sequence)
    names = (
        [run.step.name, run.gate.name]
        if is_alone and activity_of(run.gate.name) is wanted.activity
        else [run.step.name]
    )
    is_unnamed_workflow = run.leaf.tool.endswith((".yml", ".yaml")) and activity_of(own) is Activity.UNKNOWN
    is_named_for_it = activity_of(own) is wanted.activity is Activity.TEST
    return is_unnamed_workflow or is_named_for_it or any(is_general(name, wanted) for name in names)


def is_remote_pipeline(run: Run) -> bool:
    """A whole file of jobs that is kept elsewhere, under a name that does not rule out checks."""
    words = [word for word in words_of(stem(run.leaf.tool)) if word not in _FILLER]
    is_wide = is_umbrella(" ".join(word for word in words if word not in _KINDS_OF_WORK)) or "ci" in words
    return run.leaf.tool.endswith((".yml", ".yaml")) and is_wide


def _script_may_run(check: ToolRun, source: OwnCode, wanted: ToolRun) -> bool:
    lines = [line for name in _names(wanted) for line in source.lines_naming(name)]
    lines = [line for line in lines if not re.fullmatch(_GO_IMPORT, line)]
    if lines and (source.starts_processes or any("import" in line or "require" in line for line in lines)):
        return check.activity is Activity.UNKNOWN or _is_akin(check.activity, wanted) or bool(wanted.source)
    if source.subcommand and activity_of(source.subcommand) is wanted.activity and wanted.activity.is_static:
        return is_general(source.subcommand, wanted)
    name = f"{stem(check.source)} {source.subcommand}"
    is_shared = check.source.removeprefix(check.leaf.cwd).strip("/").count("/") <= 1 + check.source.startswith(
        "."
    )  # not one package's own
    if check.activity is Activity.UNKNOWN and source.runs_unnamed_code:
        return is_shared
    return (source.starts_processes or source.loads_code) and is_shared and is_general(name, wanted)


def _script_calls_its_task(check: ToolRun, source: OwnCode, wanted: ToolRun) -> bool:
    """It stands in for the package manager, picks scripts by their prefix, or names the check's package."""
    tasks = wanted.callers
    if stem(check.source) in TASK_RUNNERS and not set(tasks).isdisjoint(check.leaf.args):
        return True
    if any(map(source.picks_task, tasks)):
        return True
    if not wanted.leaf.cwd or not source.starts_processes or "--filter" not in source.code:
        return False
    package = source.snapshot.json(join(wanted.leaf.cwd, "package.json") or "")["name"].text
    calls = re.findall(rf"""--filter\W{{1,4}}{re.escape(package)}["', ]+(?:run\W+)?([\w:-]+)""", source.code)
    return bool(package) and any(_is_akin(activity_of(task), wanted) or is_umbrella(task) for task in calls)


def _task_may_run(check: ToolRun, wanted: ToolRun, gate_runs: GateRuns) -> bool:
    assert check.runner
    if ((own_task := wanted.use.entry.task) and check.task == own_task) or check.task in wanted.callers:
        return True
    phases = check.runner.lifecycle.split()
    if check.task in phases and wanted.task in phases:
        return False  # their order is known
    fixed = check.task.partition("$")[0]  # `build-$OS` builds, whatever the variable holds
    is_open = fixed != check.task and activity_of(fixed) is Activity.UNKNOWN
    is_broad = is_open or is_umbrella(check.task) or check.task in phases[2:]
    if not is_broad and not _is_akin(check.activity, wanted):
        return False
    is_wide = is_broad or is_general(fixed, wanted)
    if wanted.runner == check.runner:
        shares_a_word = not set(words_of(without_mode(check.task))).isdisjoint(words_of(wanted.task))
        return is_wide or shares_a_word or check.activity is wanted.activity
    if not check.runner.files or (check.runner.name == "mvn" and ":" in check.task):  # a plugin's goal runs no other
        return is_wide
    files = (join(check.leaf.cwd, name) or "" for name in check.runner.files.split())
    text = "\n".join(gate_runs.snapshot.text(path) or "" for path in files).lower()
    is_elsewhere = check.leaf.opaque is not None and check.leaf.opaque.code == "opaque.rule-not-found"
    names = filter(None, (*_names(wanted), own_task))
    return not text.strip() or (is_elsewhere and is_wide) or any(name.lower() in text for name in names)


def _names(wanted: ToolRun) -> list[str]:
    """What a driver would have to say to run a check: its program, or a task or script that leads to it."""
    program, _, subcommand = wanted.key.partition(" ")
    if wanted.task or program in _FRONT_ENDS:
        word = wanted.task or subcommand
        own = [wanted.label, f'"{word}"', f"'{word}'"] if len(words_of(word)) < 2 else [word]
    else:
        own = [stem(wanted.source) if wanted.source else program]
    return [*own, *(name for name in map(basename, wanted.callers) if len(words_of(name)) > 1)]


def is_general(name: str, wanted: ToolRun) -> bool:
    """Whether a name is wide enough to take in a check: `ci` or `run-linters`, but not `check-licenses`."""
    words = [word for word in words_of(name) if word not in _FILLER]
    if not words or not is_umbrella(" ".join(word for word in words if word not in _KINDS_OF_WORK)):
        return False
    activity = activity_of(" ".join(word for word in words if word in _KINDS_OF_WORK))
    return activity is Activity.UNKNOWN or _is_akin(activity, wanted)


def _is_akin(activity: Activity, wanted: ToolRun) -> bool:
    is_compiler = wanted.activity is Activity.TYPECHECK and (wanted.key in _COMPILERS or not wanted.is_catalogued)
    builds_it = activity is Activity.BUILD and is_compiler
    checks_it = activity is Activity.LINT and (wanted.activity.is_static or wanted.activity is Activity.GENERATE)
    return activity is not Activity.UNKNOWN and (activity is wanted.activity or builds_it or checks_it)
