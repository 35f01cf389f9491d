"""Whether a step that cannot be followed might be running a tool.

Both mistakes are costly: a false gap sends a maintainer after nothing, and doubting every script hides the real ones.
So a step casts doubt only when its name or its text gives a reason to.
"""

from loopdiscovery.duties.enforcing.checks import Check, stem
from loopdiscovery.duties.enforcing.names import activity_of, is_umbrella, mentions, word_set, words_of
from loopdiscovery.duties.enforcing.watch import Run, Watch
from loopdiscovery.repo.paths import basename, join
from loopdiscovery.runners.tools import Activity

_STATIC = frozenset({Activity.LINT, Activity.FORMAT, Activity.TYPECHECK})
_GENERAL = word_set(
    "lint linter linters test tests unit format fmt style typecheck types build static analysis quality code action "
    "actions workflow reusable shared super mega megalinter trunk go python node js rust and"
)


def doubters(wanted: Check, watch: Watch) -> list[Run]:
    """The runs that may do a check's work out of sight."""
    hidden = (run for run in watch.failing if not run.check.is_catalogued and (run.leaf.opaque or run.check.source))
    return [run for run in hidden if run.check.key != wanted.key and _may_run(run, wanted, watch)]


def _may_run(run: Run, wanted: Check, watch: Watch) -> bool:
    check = run.check
    if check.runner:
        return _task_may_run(check, wanted, watch)
    if source := watch.source(check):
        if not source.text.strip():
            return _sounds_like(stem(check.source), wanted)
        is_named = any(mentions(source.text, name) for name in _names(wanted))
        if is_named and not check.is_chore and (source.starts_processes or _may_import(source.text, wanted)):
            return _is_akin(check.activity, wanted) or wanted.source != ""
        return (source.starts_processes or source.loads_code) and _sounds_like(stem(check.source), wanted)
    if any(mentions(str(run.leaf), name) for name in _names(wanted)):
        return not check.is_chore
    if "$" in run.leaf.tool:
        named = activity_of(f"{run.leaf} {run.step.name}")
        return _is_akin(named, wanted)
    return _sounds_like(stem(run.leaf.tool), wanted) or (
        run.leaf.tool in ("docker", "dagger", "earthly", "nix")
        and (_is_akin(activity_of(" ".join(run.leaf.args)), wanted, or_unknown=False))
    )


def _task_may_run(check: Check, wanted: Check, watch: Watch) -> bool:
    assert check.runner
    if "$" in check.task:
        return True
    is_broad = is_umbrella(check.task) or check.task in check.runner.lifecycle.split()[2:]
    if not is_broad and not _is_akin(check.activity, wanted, or_unknown=False):
        return False
    if wanted.runner == check.runner or not check.runner.files or check.runner.name in ("make", "just", "task", "nx"):
        return True
    files = (join(check.leaf.cwd, name) or "" for name in check.runner.files.split())
    text = "\n".join(watch.snapshot.text(path) or "" for path in files).lower()
    return not text.strip() or any(name.lower() in text for name in _names(wanted))


def _names(wanted: Check) -> list[str]:
    """What a driver would have to say to run a check: its program, or a task or script that leads to it."""
    own = wanted.task or (stem(wanted.source) if wanted.source else wanted.key.partition(" ")[0])
    if own in ("go", "cargo", "node", "npm", "git", "dotnet", "mix", "uv", "pnpm", "yarn", "bun"):
        own = wanted.key.partition(" ")[2]
        return [wanted.key, f'"{own}"', f"'{own}'"]
    callers = (hop.text.split() for hop in wanted.leaf.chain[:-1])
    tasks = [basename(words[-1]) for words in callers if words and len(words_of(words[-1])) > 1]
    return [own, *tasks]


def _may_import(text: str, wanted: Check) -> bool:
    return any("import" in line or "require" in line for line in text.split("\n") if _names(wanted)[0] in line)


def _sounds_like(name: str, wanted: Check) -> bool:
    """Whether a name is general enough to take in a check: `ci`, `run-linters`, but not `check-licenses`."""
    specific = " ".join(word for word in words_of(name) if word not in _GENERAL)
    return bool(name) and is_umbrella(specific) and (is_umbrella(name) or _is_akin(activity_of(name), wanted))


def _is_akin(activity: Activity, wanted: Check, *, or_unknown: bool = True) -> bool:
    if activity is Activity.UNKNOWN:
        return or_unknown
    builds_it = activity is Activity.BUILD and wanted.activity is Activity.TYPECHECK
    checks_it = activity is Activity.LINT and wanted.activity in (*_STATIC, Activity.GENERATE)
    return activity is wanted.activity or builds_it or checks_it
