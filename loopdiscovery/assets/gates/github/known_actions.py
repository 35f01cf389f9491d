"""What well-known actions do. Names are lower-case, and commands read the step's `with:` as `inputs`.

As of December 2026; github.com/NAME is the place to check a row. An input that decides whether an action can fail is
listed only where its default is well established.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Action:
    command: str
    folder: str = "${{ inputs.working-directory || inputs.working_directory || inputs.workdir }}"
    runs_if: str = ""
    fails_if: str = ""  # otherwise it only reports
    script_input: str = ""  # the input that holds the command as the user wrote it


def _runs(name: str) -> Action:
    return Action(f"${{{{ inputs.{name} }}}}", script_input=name)


def _reviewdog(command: str) -> Action:
    return Action(command, fails_if="inputs.fail_on_error == 'true' || (inputs.fail_level || 'none') != 'none'")


ACTIONS = {
    # Actions that imply a tool.
    "pre-commit/action": Action("pre-commit run ${{ inputs.extra_args || '--all-files' }}"),
    "tox-dev/action-pre-commit-uv": Action("pre-commit run ${{ inputs.extra_args || '--all-files' }}"),
    "j178/prek-action": Action(
        "prek run ${{ inputs.extra-args || inputs.extra_args || '--all-files' }}",
        runs_if="inputs.install-only != 'true'",
    ),
    "astral-sh/ruff-action": Action("ruff ${{ inputs.args || 'check' }} ${{ inputs.src }}"),
    "chartboost/ruff-action": Action("ruff ${{ inputs.args || 'check' }} ${{ inputs.src }}"),
    "psf/black": Action("black ${{ inputs.options || '--check --diff' }} ${{ inputs.src || '.' }}"),
    "isort/isort-action": Action("isort ${{ inputs.configuration || '--check-only --diff' }} ."),
    "py-actions/flake8": Action("flake8 ${{ inputs.args }} ${{ inputs.path }}"),
    "jakebailey/pyright-action": Action("pyright ${{ inputs.extra-args }}"),
    "pypa/gh-action-pip-audit": Action("pip-audit"),
    "pavelzw/pytest-action": Action("pytest ${{ inputs.custom-arguments }}"),
    "pypa/cibuildwheel": Action("cibuildwheel"),
    "pyo3/maturin-action": Action("maturin ${{ inputs.command || 'build' }} ${{ inputs.args }}"),
    "golangci/golangci-lint-action": Action(
        "golangci-lint run ${{ inputs.args }}", runs_if="inputs.install-only != 'true'"
    ),
    "robherley/go-test-action": Action("go test ${{ inputs.testarguments || './...' }}"),
    "dominikh/staticcheck-action": Action("staticcheck ./..."),
    "golang/govulncheck-action": Action("govulncheck ${{ inputs.go-package || './...' }}"),
    "securego/gosec": Action("gosec ${{ inputs.args }}"),
    "goreleaser/goreleaser-action": Action("goreleaser ${{ inputs.args }}", runs_if="inputs.install-only != 'true'"),
    "actions-rs/cargo": Action("cargo ${{ inputs.command }} ${{ inputs.args }}"),
    "actions-rs/clippy-check": Action("cargo clippy ${{ inputs.args }}"),
    "actions-rust-lang/rustfmt": Action("cargo fmt --all -- --check"),
    "embarkstudios/cargo-deny-action": Action("cargo deny ${{ inputs.command || 'check' }}"),
    "rustsec/audit-check": Action("cargo audit"),
    "obi1kenobi/cargo-semver-checks-action": Action("cargo semver-checks"),
    "bnjbvr/cargo-machete": Action("cargo machete"),
    "crate-ci/typos": Action("typos ${{ inputs.files }}"),
    "codespell-project/actions-codespell": Action("codespell"),
    "streetsidesoftware/cspell-action": Action("cspell"),
    "davidanson/markdownlint-cli2-action": Action("markdownlint-cli2"),
    "lycheeverse/lychee-action": Action("lychee ${{ inputs.args || '.' }}", fails_if="inputs.fail != 'false'"),
    "ludeeus/action-shellcheck": Action("shellcheck"),
    "hadolint/hadolint-action": Action("hadolint", fails_if="inputs.no-fail != 'true'"),
    "ibiqlik/action-yamllint": Action("yamllint ${{ inputs.file_or_dir || '.' }}"),
    "ansible/ansible-lint": Action("ansible-lint ${{ inputs.args }}"),
    "raven-actions/actionlint": Action("actionlint"),
    "rhysd/actionlint": Action("actionlint"),
    "zizmorcore/zizmor-action": Action("zizmor .", fails_if="inputs.advanced-security == 'false'"),
    "dprint/check": Action("dprint check"),
    "johnnymorganz/stylua-action": Action("stylua ${{ inputs.args }}", runs_if="inputs.args != 'false'"),
    "jidicula/clang-format-action": Action("clang-format --dry-run --Werror"),
    "bufbuild/buf-lint-action": Action("buf lint"),
    "bufbuild/buf-breaking-action": Action("buf breaking"),
    "bufbuild/buf-action": Action(
        "buf lint && buf format --diff --exit-code && buf breaking", runs_if="inputs.setup_only != 'true'"
    ),
    "wagoid/commitlint-github-action": Action("commitlint"),
    "fsfe/reuse-action": Action("reuse lint"),
    "gitleaks/gitleaks-action": Action("gitleaks detect"),
    "trufflesecurity/trufflehog": Action("trufflehog git"),
    "aquasecurity/trivy-action": Action("trivy", fails_if="(inputs.exit-code || '0') != '0'"),
    "github/codeql-action/analyze": Action("codeql database analyze"),
    "actions/dependency-review-action": Action("dependency-review", fails_if="inputs.warn-only != 'true'"),
    "cypress-io/github-action": Action("${{ inputs.command || 'cypress run' }}", runs_if="inputs.runtests != 'false'"),
    "docker/build-push-action": Action("docker build ${{ inputs.context || '.' }}"),
    "depot/build-push-action": Action("docker build ${{ inputs.context || '.' }}"),
    "gradle/gradle-build-action": Action("gradle ${{ inputs.arguments }}", runs_if="inputs.arguments"),
    "borales/actions-yarn": Action("yarn ${{ inputs.cmd }}", folder="${{ inputs.dir }}"),
    # Reviewers that only comment, unless they are told to fail.
    "reviewdog/action-eslint": _reviewdog("eslint ${{ inputs.eslint_flags || '.' }}"),
    "reviewdog/action-golangci-lint": _reviewdog("golangci-lint run"),
    "reviewdog/action-actionlint": _reviewdog("actionlint"),
    "reviewdog/action-shellcheck": _reviewdog("shellcheck"),
    "reviewdog/action-markdownlint": _reviewdog("markdownlint ."),
    "reviewdog/action-rubocop": _reviewdog("rubocop"),
    "reviewdog/action-hadolint": _reviewdog("hadolint"),
    "reviewdog/action-yamllint": _reviewdog("yamllint ."),
    "reviewdog/action-misspell": _reviewdog("misspell"),
    # Actions that fail on what earlier steps rewrote. autofix.ci pushes the fix and fails that run.
    "autofix-ci/action": Action("git diff --exit-code"),
    "pre-commit-ci/lite-action": Action("git diff --exit-code"),
    "tj-actions/verify-changed-files": Action("git diff --exit-code", runs_if="inputs.fail-if-changed == 'true'"),
    # Bots that commit what earlier steps rewrote.
    "stefanzweifel/git-auto-commit-action": Action("git commit --all && git push"),
    "endbug/add-and-commit": Action("git commit --all && git push"),
    "peter-evans/create-pull-request": Action("git commit --all && git push"),
    # Actions that run the command they are given.
    "nick-fields/retry": Action(
        "${{ inputs.command }}", fails_if="inputs.continue_on_error != 'true'", script_input="command"
    ),
    "nick-invision/retry": _runs("command"),
    "wandalen/wretry.action": _runs("command"),
    "coactions/setup-xvfb": _runs("run"),
    "gabrielbb/xvfb-action": _runs("run"),
    "codspeedhq/action": _runs("run"),
    "uraimo/run-on-arch-action": _runs("run"),
    "addnab/docker-run-action": _runs("run"),
    "cross-platform-actions/action": _runs("run"),
    "vmactions/freebsd-vm": _runs("run"),
    "devcontainers/ci": _runs("runcmd"),
    "reactivecircus/android-emulator-runner": _runs("script"),
    "paambaati/codeclimate-action": _runs("coveragecommand"),
    "changesets/action": _runs("publish"),
}

# These set up, upload, label, comment, release or ask an agent for its opinion. None runs a check of the code.
_NO_CHECK = frozenset(
    """
    actions/checkout actions/configure-pages actions/deploy-pages actions/stale actions/labeler actions/add-to-project
    actions/create-github-app-token actions/attest actions/attest-build-provenance actions/attest-sbom
    actions/first-interaction actions/create-release actions/ai-inference actions/jekyll-build-pages
    github/codeql-action/init github/codeql-action/autobuild github/codeql-action/start-proxy
    github/codeql-action/resolve-environment github/ai-moderator dtolnay/rust-toolchain actions-rs/toolchain
    jdx/mise-action asdf-vm/actions/install volta-cli/action cachix/cachix-action ilammy/msvc-dev-cmd
    gradle/actions/wrapper-validation gradle/wrapper-validation-action subosito/flutter-action nrwl/nx-set-shas
    jlumbroso/free-disk-space step-security/harden-runner webfactory/ssh-agent tibdex/github-app-token
    mozilla-actions/sccache-action hendrikmuhs/ccache-action styfle/cancel-workflow-action docker/metadata-action
    dorny/paths-filter tj-actions/changed-files step-security/changed-files ana06/get-changed-files
    fkirc/skip-duplicate-actions re-actors/alls-green dependabot/fetch-metadata hmarr/auto-approve-action
    codecov/codecov-action codecov/test-results-action coverallsapp/github-action qltysh/qlty-action/coverage
    softprops/action-gh-release ncipollo/release-action pypa/gh-action-pypi-publish googleapis/release-please-action
    release-drafter/release-drafter peaceiris/actions-gh-pages jamesives/github-pages-deploy-action
    cloudflare/wrangler-action cloudflare/pages-action amondnet/vercel-action ossf/scorecard-action
    slackapi/slack-github-action jasonetco/create-an-issue repo-sync/pull-request dessant/lock-threads
    peter-evans/repository-dispatch amannn/action-semantic-pull-request contributor-assistant/github-action
    actions-ecosystem/action-regex-match kanga333/variable-mapper tspascoal/get-user-teams-membership
    mxschmitt/action-tmate anchore/sbom-action renovatebot/github-action
    anthropics/claude-code-action anthropics/claude-code-base-action anthropics/claude-code-security-review
    openai/codex-action google-github-actions/run-gemini-cli sst/opencode/github anomalyco/opencode/github
    coderabbitai/ai-pr-reviewer qodo-ai/pr-agent
    """.split()  # noqa: SIM905
)
# By convention, so do actions named like `setup-node`, `rust-cache` or `login-action`.
_NO_CHECK_WORDS = frozenset(
    "setup install installer cache login auth credentials upload download comment labeler labels notify".split()  # noqa: SIM905
)


def runs_no_check(name: str) -> bool:
    words = set(re.split(r"[/_.-]", name.partition("/")[2]))
    return name in _NO_CHECK or bool(words & _NO_CHECK_WORDS and words.isdisjoint(("test", "check", "lint", "run")))
