"""What well-known remote pre-commit hooks run. As of December 2026; check a row in its `.pre-commit-hooks.yaml`."""

COMMANDS = {
    "ruff": "ruff check",
    "ruff-check": "ruff check",
    "ruff-format": "ruff format",
    "black-jupyter": "black",
    "prettier": "prettier --write",
    "biome-check": "biome check --write",
    "biome-ci": "biome ci",
    "biome-format": "biome format --write",
    "biome-lint": "biome lint --write",
    "fmt": "cargo fmt",
    "cargo-fmt": "cargo fmt",
    "clippy": "cargo clippy",
    "cargo-clippy": "cargo clippy",
    "cargo-check": "cargo check",
    "cargo-deny": "cargo deny",
    "go-fmt": "gofmt -w",
    "go-imports": "goimports -w",
    "go-fumpt": "gofumpt -w",
    "go-vet": "go vet",
    "go-build": "go build",
    "go-mod-tidy": "go mod tidy",
    "go-unit-tests": "go test ./...",
    "golangci-lint": "golangci-lint run --new-from-rev HEAD --fix",
    "golangci-lint-full": "golangci-lint run --fix",
    "golangci-lint-fmt": "golangci-lint fmt",
    "uv-lock": "uv lock",
    "uv-export": "uv export",
    "pip-compile": "uv pip compile",
    "poetry-check": "poetry check",
    "poetry-lock": "poetry lock",
    "terraform_fmt": "terraform fmt",
    "terraform_validate": "terraform validate",
    "terraform_tflint": "tflint",
    "terraform_docs": "terraform-docs",
    "buf-lint": "buf lint",
    "buf-format": "buf format -w",
    "buf-generate": "buf generate",
    "clang-format": "clang-format -i",
    "shfmt": "shfmt -w",
    "taplo-format": "taplo format",
    "taplo-lint": "taplo lint",
    "markdownlint-fix": "markdownlint --fix",
    "sqlfluff-lint": "sqlfluff lint",
    "sqlfluff-fix": "sqlfluff fix",
    "import-linter": "lint-imports",
    "stylua-github": "stylua",
}

# These run the program of their own name, with or without a suffix such as `-docker`.
SAME_NAME = (
    "actionlint ansible-lint autoflake autopep8 bandit basedpyright black blacken-docs codespell cspell "
    "deptry detect-secrets djlint docformatter eslint flake8 gitleaks hadolint interrogate isort markdownlint "
    "markdownlint-cli2 mdformat mypy nbstripout oxlint pycodestyle pydocstyle pylint pyproject-fmt pyright pyupgrade "
    "rubocop semgrep shellcheck stylelint stylua swiftformat swiftlint trufflehog ty typos vale validate-pyproject "
    "vulture yamlfmt yamllint yapf zizmor"
)

# Each hook of these repositories is a small check of its own, which hides no other tool.
SELF_CONTAINED = ("pre-commit-hooks", "pygrep-hooks", "check-jsonschema", "meta", "builtin")

COMMIT_MESSAGE_HOOKS = ("commitizen", "commitlint", "conventional-pre-commit", "gitlint")
