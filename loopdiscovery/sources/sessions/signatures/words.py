"""Words that say nothing private, and what they mean. As of December 2026."""

import re

from loopdiscovery.tools.catalogue import names_in
from loopdiscovery.tools.names import word_set

OPTION = re.compile(r"-[A-Za-z]{1,3}|--?[a-z]{2,14}(?:[A-Z][a-z]{1,12}|-[a-z]{1,12}){0,3}")

INSPECTORS = word_set("""
    [ [[ awk basename bat cat cd cloc cmp column comm command cut date df diff dir dirname du echo egrep eza fd fgrep
    file find grep head hexdump id jq less ls lsof more nl od pgrep printenv printf ps pwd readlink realpath rg sed
    sleep sort ss stat strings tac tail test tokei tr tree true type uname uniq wc where whereis which whoami xxd yq
""")
# Neither do the rest of these work on the project. The catalogue of tools lists more.
PLUMBING = INSPECTORS | word_set("""
    dig disown eval jobs nc netstat nslookup patch pbcopy ping screen source tmux uuidgen watch xargs
""")
# As a command's last word, these only print what is there.
LOOKING_VERBS = word_set("describe diff get help info list log logs ls ps search show status tree version view whoami")
EDITORS = word_set("apply_patch applypatch cp mv patch rm tee touch")
GIT_EDITS = word_set("am apply checkout cherry-pick merge mv pull rebase reset restore revert rm stash switch")
INTERPRETERS = word_set("bash bun dash deno node perl php powershell pwsh python ruby sh ts-node tsx zsh")
SHELLS = word_set("bash dash sh zsh")

# They print what another process wrote, so an error in their output is not theirs.
LOG_READERS = word_set("curl gh glab journalctl kubectl tmux wget")

TASK_RUNNERS = names_in("task-comes-first")
SCRIPT_RUNNERS = names_in("task-follows-run")
FOLDER_OPTIONS = "-C --cd --cwd --dir --directory --prefix --filter -F --workspace"
OTHER_VALUED_OPTIONS = "-f --file -c -j -R --repo -n --namespace --context -p --project-name --profile -H -X"

# Launchers that choose the project's own copy of a tool. A template keeps them, since the tool may fail without.
LAUNCHERS = (
    "uv run", "uvx", "poetry run", "pipenv run", "npx", "bunx", "pnpm exec", "pnpm dlx", "npm exec", "yarn exec",
    "bundle exec", "mise exec --", "python -m", "python3 -m", "go tool",
)  # fmt: skip

# A program and its first argument, and how that preparation is shown.
SET_UP = {
    ("source", "activate"): "source .venv/bin/activate",
    (".", "activate"): "source .venv/bin/activate",
    ("nvm", "use"): "nvm use",
    ("fnm", "use"): "fnm use",
    ("conda", "activate"): "conda activate",
}

COMMON_WORDS = word_set("""
    add all analyze api app apply assemble audit auth backend bench branch build bump bundle cache check checkout checks
    ci clean cli client clone close codegen comment commit compile compose config container coverage create db debug
    delete deploy deps describe destroy dev diff docker docs doctor down download e2e edit env exec export fetch fix fmt
    format frontend gen generate get help image import info init install integration issue lint list lock log login logs
    merge migrate migration migrations mod new pack package plan pr prepare preview prod ps publish pull push ready
    rebase release remove repo rerun reset restart restore review rollout run scan schema search seed serve server setup
    show smoke snapshot spec staging start status stop sync tag test tests tidy type typecheck types ui uninstall unit
    up update upgrade upload validate verify version view watch web workflow workspace worktree
""")

WELL_KNOWN_MODULES = word_set(
    "bs4 cv2 distutils dotenv numpy pandas PIL pip pkg_resources requests setuptools toml yaml"
)

# Set before a command to get around the machine, not to configure the project.
WORKAROUND_VARIABLES = word_set("""
    BUNDLE_GEMFILE BUN_INSTALL BUN_TMPDIR CARGO_HOME CARGO_INCREMENTAL CARGO_TARGET_DIR CGO_ENABLED
    CLANG_MODULE_CACHE_PATH COREPACK_ENABLE_STRICT COREPACK_HOME DEVELOPER_DIR DOCKER_HOST DOTNET_CLI_HOME
    DOTNET_ROLL_FORWARD DYLD_LIBRARY_PATH GIT_SSH_COMMAND GOCACHE GOFLAGS GOLANGCI_LINT_CACHE GOMODCACHE GONOSUMDB
    GOPATH GOPROXY GOROOT GOSUMDB GOTMPDIR GOTOOLCHAIN GOWORK GRADLE_USER_HOME JAVA_HOME LANG LC_ALL LD_LIBRARY_PATH
    MPLCONFIGDIR MSYS_NO_PATHCONV NODE_OPTIONS NODE_PATH NODE_TLS_REJECT_UNAUTHORIZED NPM_CONFIG_CACHE
    OBJC_DISABLE_INITIALIZE_FORK_SAFETY PATH PIP_CACHE_DIR PKG_CONFIG_PATH PRE_COMMIT_HOME PYTHONIOENCODING PYTHONPATH
    PYTHONPYCACHEPREFIX PYTHONUTF8 RUFF_CACHE_DIR RUSTC_WRAPPER RUSTUP_TOOLCHAIN SDKROOT SSL_CERT_FILE TMPDIR
    UV_CACHE_DIR UV_LINK_MODE UV_PROJECT_ENVIRONMENT VIRTUAL_ENV XDG_CACHE_HOME npm_config_cache
""")
# These switch a Git hook off.
BYPASS_VARIABLES = word_set("HUSKY HUSKY_SKIP_HOOKS LEFTHOOK PRE_COMMIT_ALLOW_NO_CONFIG SKIP SKIP_SIMPLE_GIT_HOOKS")
WELL_KNOWN_VARIABLES = word_set("""
    ANDROID_HOME ANTHROPIC_API_KEY AWS_REGION DATABASE_URL DISPLAY DJANGO_SETTINGS_MODULE GH_TOKEN GITHUB_TOKEN HOME
    JAVA_HOME OPENAI_API_KEY REDIS_URL SECRET_KEY TERM
""")

MANIFESTS = word_set(
    "package.json pyproject.toml go.mod Cargo.toml pom.xml build.gradle build.gradle.kts Gemfile mix.exs"
)
# Besides Rules and the hosts' folders, these say which names the repository knows.
NAMING_FILES = MANIFESTS | word_set("""
    AGENTS.md CLAUDE.md GEMINI.md SKILL.md Makefile GNUmakefile justfile Taskfile.yml Taskfile.yaml mise.toml .mise.toml
    .mcp.json .env.example .tool-versions composer.json deno.json requirements.txt requirements-dev.txt tox.ini Rakefile
""")
NAMING_PLACES = word_set("""
    README.md CONTRIBUTING.md .cursorrules .windsurfrules .clinerules opencode.json .agents .claude .codex .cursor
    .gemini .github .husky .opencode .vscode
""")
