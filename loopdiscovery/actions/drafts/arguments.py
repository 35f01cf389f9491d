"""An episode keeps a command without its arguments. A draft adds them only where there is one usual choice."""

from loopdiscovery.actions.drafts.editing.commands import Located, runnable
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.sources.sessions.episode import REPOSITORY
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Context

# The operand with which a tool takes in the whole project.
_WHOLE_PROJECT = {
    **dict.fromkeys(("go build", "go test", "go vet", "go generate", "go fmt", "staticcheck"), "./..."),
    **dict.fromkeys(("gofmt", "gofumpt", "goimports", "black", "isort", "mypy", "prettier", "eslint"), "."),
}
_NEEDS_NONE = (
    *("cargo", "ruff", "pytest", "tsc", "golangci-lint", "biome", "flake8", "pyright", "jest", "dotnet", "swift"),
    *("go mod", "bun test", "deno", "rubocop", "rspec", "mix", "oxlint"),
)


def spelled_out(command: str, scope: str, survey: Survey) -> Located:
    folder = "" if scope == REPOSITORY else scope
    leaves = survey.expander.expand(runnable(command), Context(path="", line=1, cwd=folder))
    uses = [leaf.use for leaf in leaves]
    if any(use.activity is Activity.SHIP for use in uses):
        raise NoDraftError(Reason("draft.publishes", command=command))
    is_task = any(len(leaf.chain) > 1 for leaf in leaves)
    if is_task or (len(uses) == 1 and uses[0].key.startswith(_NEEDS_NONE)):
        return Located(command, folder)
    if len(uses) == 1 and uses[0].key in _WHOLE_PROJECT:
        return Located(f"{command} {_WHOLE_PROJECT[uses[0].key]}", folder)
    raise NoDraftError(Reason("draft.no-arguments", command=command))
