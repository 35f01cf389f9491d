"""`pre-commit run` and `prek run`. A hook also fails by changing a file, so even a formatter is a check here."""

import re
from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import is_within, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.catalogue import PRE_COMMIT_HOOKS, names_in
from loopdiscovery.tools.command import Command, LostBy, Swallow
from loopdiscovery.tools.folders import absolute, files_named, located, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, absent, lost_here, read_config, via, with_args

PROGRAMS = ("pre-commit", "pre_commit", "prek")

_FILES = (".pre-commit-config.yaml", ".pre-commit-config.yml")
_VALUED = """-c --config --hook-stage --stage --from-ref --to-ref -s --source -o --origin --color --skip -C --cd -d
--directory --glob --group --no-group --require-group --files0-from --hide-status --log-file"""
_CHOOSES_FILES = re.compile(r"--(?:all|files|from-ref|source|last-commit|directory|glob)|-[a-z]*[asd][a-z]*$|.*\$")


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    words = call.args[: call.args.index("--files")] if "--files" in call.args else call.args
    options, is_prek = read_options(words, _VALUED, anywhere=True), call.words[0] == "prek"
    if options.operands[:1] not in ((), ("run",)) or options.has("--version", "--help", "--dry-run"):
        yield call.leaf()
        return
    named, cwd = options.value("-c", "--config"), call.inside(options.value("-C", "--cd")).cwd
    names = ("prek.toml",) * is_prek + _FILES
    path = located(cwd, named) if named else nearest_file(snapshot, cwd, names)
    if not path or not read_config(snapshot, path)["repos"]:
        yield call.leaf(Reason("opaque.config-unreadable"))
        return
    # prek also runs the configurations in the folders below.
    nested = files_named(snapshot, names) if is_prek and not named else []
    paths = [path, *(each for each in nested if _is_in_workspace(each, parent(path)))]
    hooks = [
        (each, repo, hook) for each in paths for repo in read_config(snapshot, each)["repos"] for hook in repo["hooks"]
    ]
    known = [name for _, _, hook in hooks for name in _names(hook)]
    wanted, stage = options.operands[1:], options.value("--hook-stage", "--stage") or "pre-commit"
    skipped = {*re.split(r"[,\s]+", dict(call.env).get("SKIP", "")), *options.values("--skip")}
    for name in wanted:
        if name not in known:
            yield absent(call, "pre-commit", name, path, known, is_sure=not is_prek)
    on_staged = stage in ("pre-commit", "commit", "manual") and not any(map(_CHOOSES_FILES.match, call.args))
    skip = lost_here(call, LostBy.NOTHING_STAGED, call.words[0]) if on_staged else None
    for home, repo, hook in hooks:
        is_chosen = (not wanted or any(name in wanted for name in _names(hook))) and skipped.isdisjoint(_names(hook))
        if is_chosen and _runs_at(stage, hook, read_config(snapshot, home)):
            inner = call._replace(cwd="" if named else parent(home))
            yield _hook(inner, home, repo["repo"].text, hook, None if hook["always_run"].is_true else skip)


def _is_in_workspace(config: str, root: str) -> bool:
    folder = parent(config)
    return folder != root and is_within(folder, root) and "/." not in f"/{folder}" and "{{" not in folder


def _names(hook: Node) -> list[str]:
    return hook["id"].texts + hook["alias"].texts


def _runs_at(stage: str, hook: Node, config: Node) -> bool:
    own = ["commit-msg"] if hook["id"].text in names_in("commit-message-hooks") else []
    stages = hook["stages"].texts or own or config["default_stages"].texts
    return not stages or stage.removeprefix("pre-") in [each.removeprefix("pre-") for each in stages]


def _hook(call: Call, path: str, repo: str, hook: Node, skip: Swallow | None) -> Step:
    name, args, language = hook["id"].text, hook["args"].texts, hook["language"].text
    program = re.sub(r"-(?:docker|system|src|py)$", "", name)
    own_name = program if program in names_in("hooks-named-for-a-program") else ""
    command = hook["entry"].text or PRE_COMMIT_HOOKS.get(program, own_name)
    if command and language not in ("pygrep", "fail", "docker_image"):
        if language in ("script", "unsupported_script"):
            command = f"{absolute(call.cwd)}/{command}"
        text = with_args(command.replace("\n", " ") if "-c" not in command.split() else command, args)
        return Shell(text, path, hook.line, call.cwd, call.env, Marks(is_tested=True, unless_staged=skip))
    self_contained = tuple(names_in("self-contained-hook-repositories"))
    is_plain = language in ("pygrep", "fail") or repo.rstrip("/").removesuffix(".git").endswith(self_contained)
    why, chain = None if is_plain else Reason("opaque.remote-hook"), via(path, hook.line, name).hops
    return Command(
        tool=name, args=tuple(args), cwd=call.cwd, chain=chain, opaque=why, is_tested=True, unless_staged=skip
    )
