"""Invented repositories and sessions for the page."""

from tests.transcripts import Edit, Run, Say, claude_code, write_sessions

DOCS = {
    "AGENTS.md": "# Orchard\n\nRead [the guide](docs/guide.md).\n",
    "docs/guide.md": "# Guide\n\nSee [pruning](care/pruning.md) and [grafting](grafting.md).\n",
    "docs/care/pruning.md": "# Pruning\n",
    "notes/forgotten.md": "# Forgotten\n",
}
WRAPPED = {
    "CLAUDE.md": "# Orchard\n\nPrefix each command with `wrap`:\n\n```sh\nwrap bun run test\n```\n",
    "package.json": '{"scripts": {"test": "vitest run"}}',
    "CHANGELOG.md": "# Changes\n",
    "src/app.ts": "",
}
CLEAN = [Edit("src/app.ts"), Run("bun run test")]
FAILING = [Edit("src/app.ts"), Run("wrap bun run test", "error: unrecognized subcommand 'bun'", exit=2), CLEAN[1]]
ASKING = [
    [Say(f"topic{number}"), *FAILING, Say(words), Edit("CHANGELOG.md")]
    for number, words in enumerate(["update the zebra changelog", "please update zebra changelog"] * 2)
]


def sessions(folder, tasks_by_day):
    return write_sessions(folder, *(claude_code(f"s{day}", task, day=day) for day, task in tasks_by_day.items()))
