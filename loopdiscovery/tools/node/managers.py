"""JavaScript's package managers, and the lock file by which each is known."""

MANAGERS = ("npm", "pnpm", "yarn", "bun")
# npm's comes last, as it is the one that is left beside another by mistake.
LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
