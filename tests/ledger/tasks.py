"""A Rule tells agents to run tests through a wrapper that rejects them."""

from tests.transcripts import Edit, Run

CHANGE = "2026-04-20"
FILES = {
    "CLAUDE.md": "# Orchard\n\nPrefix each command with `wrap`:\n\n```sh\nwrap bun run test\n```\n",
    "package.json": '{"scripts": {"test": "vitest run", "lint": "eslint ."}}',
    "src/app.ts": "",
    "web/page.ts": "",
    "docs/guide.md": "# Guide\n",
}
REFUSED = Run("wrap bun run test", "error: unrecognized subcommand 'bun'", exit=2)
FAILING = [Edit("src/app.ts"), REFUSED, Run("bun run test")]
CLEAN = [Edit("src/app.ts"), Run("bun run test")]


def counts(comparison):
    return tuple((comparison[side]["hits"], comparison[side]["tasks"]) for side in ("before", "after"))


def states(evaluation):
    return {one["name"]: one["state"] for one in evaluation["guardrails"]}
