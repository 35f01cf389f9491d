"""Invocation and environment errors, as their programs print them. From public transcripts and manuals, December 2026.

A failing test, a compile error, a network outage and a file that a search did not find are ordinary work, and absent.
"""

from typing import NamedTuple

from loopdiscovery.sources.sessions.episode import Cause


class KnownError(NamedTuple):
    """Wordings that mean the same share a template, so that the error is one loop under every shell."""

    cause: Cause
    template: str  # `{}` stands for the name
    patterns: tuple[str, ...]  # searched for in one line, ignoring case; `NAME` captures what the error is about


def _error(cause: Cause, template: str, *patterns: str) -> KnownError:
    return KnownError(cause, template, patterns)


_SHELL = r"^(?:\(eval\)|(?:\S*/)?(?:ba|da|z|k)?sh|\S+\.sh)(?::\w+)?(?::\d+|: line \d+|: \d+)?: "
_BY = r"^(?:[\w./-]+: )?(?:error:? )?"
_VARIABLE = r"\b(?P<name>(?-i:[A-Z]{2,20}_[A-Z0-9_]{2,40}))"

KNOWN_ERRORS = (
    _error(
        Cause.GLOB, "no matches found: <glob>",
        _SHELL + "no matches found: NAME", r"^fish: no matches for wildcard",
    ),
    _error(
        Cause.MISSING_PROGRAM, "command not found: {}",
        _SHELL + "command not found: NAME", _SHELL + "(?:exec: )?NAME: (?:command )?not found",
        r"^NAME: command not found", r"^fish: unknown command: NAME", r"^(?:\S*/)?env: NAME: no such file",
        r"^make(?:\[\d+\])?: NAME: (?:no such file|command not)",
        r"(?:^|the term )NAME is not recognized as (?:an internal|(?:the|a) name of)", r"failed to spawn: NAME",
        r"exec: NAME: executable file not found", r"^(?:pyenv|rbenv): NAME: command not found",
        r"^no (?:preset )?version (?:is set|installed) for (?:command|shim:) NAME",
        r"^bundler: command not found: NAME",
    ),
    _error(
        Cause.MISSING_SCRIPT, "missing script: {}",
        r"missing script:? NAME", r"^error:? script not found NAME", r"(?:^error|_FAIL) +command NAME not found",
        r"couldn't find a script named NAME", r"no rule to make target NAME\.? +stop",
        r"justfile does not contain recipes? NAME", r"task NAME (?:does not exist|not found in (?:root )?project)",
        r"no task NAME found", r"don't know how to build task NAME", r"packages has a NAME script",
        r"could not find task NAME", r"cannot find configuration for task NAME", r"unknown lifecycle phase NAME",
        r"the task NAME could not be found",
    ),
    _error(
        Cause.BAD_SUBCOMMAND, "unrecognized subcommand {}",
        _BY + r"(?:unrecognized|unknown|invalid|no such) (?:sub)?command:? NAME", _BY + r"NAME is not a \w+ command",
        r"error: argument [^:]{1,80}: invalid choice: NAME", r"^go NAME: unknown command",
        r"command NAME is not defined",
    ),
    _error(
        Cause.BAD_OPTION, "unknown option {}",
        _BY + r"(?:illegal|invalid|unknown|unrecognized) option -- NAME",
        _BY + r"(?:unknown|unrecognized|invalid|no such|bad) (?:shorthand )?(?:option|flag|switch|argument)s?:? NAME",
        r"error: unrecognized arguments: NAME", r"^error: (?:unexpected|found) argument NAME",
        r"^flag provided but not defined: NAME", r"^\w*error: unknown (?:compiler )?option NAME",
        r"^find: NAME: unknown primary", r"cannot be found that matches parameter name NAME",
    ),
    _error(Cause.BAD_OPTION, "unknown JSON field", r"^unknown json field"),
    _error(Cause.BAD_OPTION, "unrecognized file type", r"^rg: unrecognized file type"),
    _error(
        Cause.BAD_OPTION, "`sed -i` needs a suffix here",
        r"^sed: \d+: .*(?:invalid command code|extra characters|undefined label)",
    ),
    _error(
        Cause.MISSING_MODULE, "missing module: {}",
        r"(?:^|error: |python[\d.]*: )no module named NAME", r"^\w*error.{0,30}: cannot find (?:module|package) NAME",
        r"cannot load such file -- NAME", r"^could not find gem NAME",
    ),
    _error(
        Cause.MISSING_PATH, "no such folder: {}",
        r"cd(?::\d+)?: no such file or directory: NAME", r"\bcd: NAME: no such file", r"cd: can't cd to NAME",
    ),
    _error(
        Cause.MISSING_PATH, "no such file: {}",
        _SHELL + "no such file or directory: NAME", _SHELL + "NAME: no such file",
        r"^\S*python[\d.]*: can't open file NAME", r"^error: module not found NAME",
    ),
    _error(
        Cause.MISSING_VARIABLE, "{} is not set",
        r"environment variable not found: NAME", r"missing (?:required )?env(?:ironment)? var(?:iable)?:? NAME",
        _VARIABLE + r" (?:environment variable )?(?:is )?not set",
        _VARIABLE + r" (?:environment variable )?must be set", _VARIABLE + r" environment variable is required",
    ),
    _error(
        Cause.WRONG_FOLDER, "no project file in this folder",
        r"enoent could not read package\.json", r"err_pnpm_no_(?:importer_manifest|pkg_manifest)",
        r"go\.mod file not found in", r"does not contain main module", r"could not find `cargo\.toml`",
        r"no `?pyproject\.toml`? found", r"could not locate gemfile", r"could not find a pyproject\.toml",
        r"no targets specified and no makefile", r"^error: no justfile found", r"there is no pom in this directory",
        r"^no configuration file provided: not found", r"error msb1003",
    ),
    _error(Cause.WRONG_FOLDER, "not a git repository", r"^fatal: not a git repository"),
    _error(
        Cause.WRONG_VERSION, "the toolchain's version is not the project's",
        r"go\.mod requires go >=", r"does not match go tool version", r"err_pnpm_unsupported_engine",
        r"error.{0,40}ebadengine", r'the engine "node" is incompatible', r"requires a different python",
        r"your ruby version is", r"requires rustc \d", r"unsupported class file major version",
        r"invalid (?:source|target) release", r"using node_module_version \d", r"a compatible \.net sdk was not found",
        r"is incompatible with the project's python", r"node\.js version .{1,30} is required",
    ),
    _error(
        Cause.NOT_SET_UP, "the project uses another package manager",
        r"this project is configured to use \w+", r"unsupported url type \"workspace:",
    ),
    _error(Cause.NOT_SET_UP, "externally-managed-environment", r"^error: externally-managed-environment"),
    _error(
        Cause.NOT_SET_UP, "dependencies are not installed",
        r"but node_modules missing", r"couldn't find the node_modules state", r"missing go\.sum entry",
        r"^run `bundle install` to install missing",
    ),
    _error(
        Cause.NOT_SET_UP, "the lock file is out of date",
        r"err_pnpm_outdated_lockfile", r"lockfile (?:at .{1,20} )?needs to be updated",
        r"lockfile had changes, but lockfile is frozen",
    ),
    _error(Cause.NOT_SET_UP, "the browser is not installed", r"browsertype\.launch: executable doesn't exist"),
    _error(
        Cause.NOT_SET_UP, "the Docker daemon is not running",
        r"cannot connect to the docker daemon", r"failed to connect to the docker api",
    ),
    _error(
        Cause.NOT_SET_UP, "the config file is not trusted",
        r"^mise error.{0,200}not trusted", r"^direnv: error .{1,200} is blocked",
    ),
    _error(
        Cause.NOT_SET_UP, "not logged in",
        r"please run: +gh auth login", r"^unable to locate credentials", r"token is missing required scopes",
    ),
    _error(Cause.NOT_SET_UP, "the commit could not be signed", r"^error: gpg failed to sign"),
    _error(Cause.NOT_SET_UP, "Git has no identity", r"^fatal: unable to auto-detect email"),
    _error(Cause.NOT_SET_UP, "dubious ownership", r"^fatal: detected dubious ownership"),
    _error(Cause.NOT_SET_UP, "out of memory", r"^fatal error: .{0,80}heap out of memory"),
    _error(Cause.NOT_SET_UP, "the console's encoding is not UTF-8", r"^unicodeencodeerror: 'charmap' codec"),
    _error(
        Cause.SANDBOX, "operation not permitted",
        r": operation not permitted", r"\[errno 1\] operation not permitted",
    ),
    _error(Cause.SANDBOX, "read-only file system", r"(?::|\[errno 30\]) read-only file system"),
    _error(
        Cause.PERMISSION, "permission denied: {}",
        _SHELL + "permission denied: NAME", _SHELL + "NAME: permission denied",
    ),
    _error(
        Cause.PERMISSION, "permission denied",
        r"eacces: permission denied", r"\[errno 13\] permission denied", r"permission denied \(os error 13\)",
        r"permission denied while trying to connect to the docker",
    ),
    _error(Cause.PERMISSION, "running scripts is disabled", r"cannot be loaded because running scripts is disabled"),
    _error(
        Cause.IN_USE, "address already in use",
        r"(?::|\]) address already in use", r"failed: port is already allocated",
    ),
    _error(Cause.IN_USE, "index.lock exists", r"^(?:fatal|error): unable to create .{1,200}index\.lock': file exists"),
    _error(
        Cause.INTERACTIVE, "no terminal to prompt on",
        r"the input device is not a tty", r"^error: terminal is dumb", r"err_pnpm_aborted_remove_modules_dir_no_tty",
        r"^sudo: a (?:terminal|password) is required", r"when not running interactively",
        r"environment is non-interactive",
    ),
    _error(Cause.GIT_USE, "paths are ignored by .gitignore", r"^the following paths are ignored by"),
    _error(Cause.GIT_USE, "the branch has no upstream", r"^fatal: the current branch \S+ has no upstream"),
    _error(
        Cause.GIT_USE, "the branch is checked out in another worktree",
        r"fatal: \S+ is already (?:used by worktree|checked out) at",
    ),
    _error(Cause.GIT_USE, "the branch is protected", r"^remote: error: gh0(?:06|13)"),
    _error(
        Cause.WRONG_VERSION, "this gh asks for Projects (classic), which is gone",
        r"^graphql: projects \(classic\) is being deprecated",
    ),
    _error(Cause.SHELL_SYNTAX, "read-only variable: {}", _SHELL + "read-only variable: NAME"),
    _error(Cause.SHELL_SYNTAX, "bad substitution", _SHELL + r"(?:.{1,80}: )?bad substitution"),
    _error(Cause.SHELL_SYNTAX, "a word that starts with = is expanded", _SHELL + r"=+\S* not found"),
    _error(
        Cause.SHELL_SYNTAX, "`&&` is not a statement separator",
        r"the token '&&' is not a valid statement separator",
    ),
    _error(Cause.SHELL_SYNTAX, "unmatched quote", _SHELL + r"(?:-c: line \d+: )?(?:unmatched |unexpected eof while)"),
)  # fmt: skip

# Every line that a pattern above can match holds one of these. Looking for them is many times quicker.
CUES = (
    "error", "fail", "fatal", "not ", "n't ", "no ", "unknown", "unrecognized", "invalid", "illegal", "missing",
    "denied", "unable", "requir", "err_", "sh:", "(eval)", "sed: ", "read-only", "unsupported", "incompatible",
    "already in", "bad option", "are ignored", "deprecated", "node_module_v", "ruby version", "configured to",
    "auth login", "must be set", "non-interactive", "packages has", "is frozen", "needs to be", "usage: ",
)  # fmt: skip
# In the output of commands that only print files, nothing else can be the call's own error.
SHELL_CUES = (
    "sh:",
    "(eval)",
    "al option",
    "id option",
    "ed option",
    "ed file",
    "error: un",
    "n primary",
    "usage: ",
    "t recog",
)
