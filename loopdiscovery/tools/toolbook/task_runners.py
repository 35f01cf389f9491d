"""Runners whose tasks are code or plugins, and so are compared by name."""

from typing import NamedTuple


class TaskRunner(NamedTuple):
    name: str
    files: str = ""  # where its tasks are defined
    selectors: str = ""  # flags that come before task names; without any, every operand is a task
    valued: str = ""  # other flags that take a value
    lifecycle: str = ""  # tasks that each run all those before them


_GRADLE = TaskRunner(
    "gradle",
    "build.gradle build.gradle.kts",
    valued="-p -x --exclude-task --tests --project-dir --console --max-workers --warning-mode",
    lifecycle="classes test check build",
)
_MAVEN = TaskRunner(
    "mvn",
    "pom.xml",
    valued="-pl -f -P -T -s --projects --file --settings",
    lifecycle="validate compile test package verify install deploy",
)
_BAZEL = TaskRunner("bazel", "BUILD BUILD.bazel", lifecycle="build test")
_INVOKE = TaskRunner("invoke", "tasks.py")

# Programs that run whichever linters and formatters their configuration lists.
META_LINTERS = frozenset(
    {"hk", "trunk", "treefmt", "qlty", "lintrunner", "overcommit", "grumphp", "pre-commit", "prek"}
)

TASK_RUNNERS = {
    "gradle": _GRADLE,
    "gradlew": _GRADLE,
    "mvn": _MAVEN,
    "mvnw": _MAVEN,
    "bazel": _BAZEL,
    "bazelisk": _BAZEL,
    "invoke": _INVOKE,
    "inv": _INVOKE,
    "sbt": TaskRunner("sbt", "build.sbt", lifecycle="compile test"),
    "lein": TaskRunner("lein", "project.clj"),
    "rake": TaskRunner("rake", "Rakefile"),
    "fastlane": TaskRunner("fastlane", "fastlane/Fastfile"),
    "mage": TaskRunner("mage", "magefile.go"),
    "gulp": TaskRunner("gulp", "gulpfile.js gulpfile.mjs gulpfile.ts"),
    "grunt": TaskRunner("grunt", "Gruntfile.js"),
    "hereby": TaskRunner("hereby", "Herebyfile.mjs"),
    "composer": TaskRunner("composer", "composer.json"),
    "nox": TaskRunner("nox", "noxfile.py", selectors="-s -e --session --sessions -t --tags"),
    "tox": TaskRunner("tox", "tox.ini tox.toml pyproject.toml", selectors="-e -m -f"),
    "hatch": TaskRunner("hatch", "hatch.toml pyproject.toml"),
    "nx": TaskRunner("nx", "nx.json", valued="-p --projects --exclude --base --head --parallel -c"),
    "lerna": TaskRunner("lerna", valued="--scope --ignore --concurrency"),
    "turbo": TaskRunner("turbo", valued="--filter -F --concurrency"),
    **{name: TaskRunner(name) for name in ("mise", "poe", "pixi", "pants", "ant", "doit", "lage")},
    "moon": TaskRunner("moon"),
    "rush": TaskRunner("rush"),
    "melos": TaskRunner("melos", "melos.yaml"),
    "make": TaskRunner("make", "Makefile", valued="-C -f -j"),
    "just": TaskRunner("just", "justfile"),
    "task": TaskRunner("task", "Taskfile.yml"),
    **{
        name: TaskRunner("npm", valued="--filter -F -w --workspace -C --cwd") for name in ("npm", "pnpm", "yarn", "bun")
    },
}
