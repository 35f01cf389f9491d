"""The step that sets up a runtime or package manager, at the version that the project itself uses."""

import re
from collections.abc import Iterator

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing.yaml import Fields
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.folders import nearest_file

# In the order of their steps: `setup-node` may call the package manager, to find its cache.
ACTIONS = {
    "mise": "jdx/mise-action@v2",
    "pnpm": "pnpm/action-setup@v4",
    "node": "actions/setup-node@v4",
    "bun": "oven-sh/setup-bun@v2",
    "deno": "denoland/setup-deno@v2",
    "python": "actions/setup-python@v5",
    "uv": "astral-sh/setup-uv@v6",
    "java": "actions/setup-java@v4",
    "dotnet": "actions/setup-dotnet@v4",
    "ruby": "ruby/setup-ruby@v1",
    "go": "actions/setup-go@v5",
    "golangci-lint": "golangci/golangci-lint-action@v9",
    "just": "extractions/setup-just@v3",
}
_VERSION_FILES = {
    "node": ("node-version-file", (".nvmrc", ".node-version")),
    "bun": ("bun-version-file", (".bun-version",)),
    "deno": ("deno-version-file", (".dvmrc",)),
    "python": ("python-version-file", (".python-version",)),
    "java": ("java-version-file", (".java-version",)),
    "dotnet": ("global-json-file", ("global.json",)),
}
_CHOOSES_A_VERSION = re.compile(r"(?:[a-z]+-)?version(?:-file)?|distribution|global-json-file")
_VARIABLE = re.compile(r"\$\{\{ *(env|matrix|inputs)\.([\w-]+) *\}\}")
_OLDEST_NODE = 22  # below this, a floor is met by the runner's own, and tools for development may need more
_PNPM_FOR_LOCK = {"5": "7", "6": "8", "9": "10"}
_JAVA_RELEASE = re.compile(
    r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_|<(?:java\.version|maven\.compiler\.\w+)>)([2-9]\d)"
)


def set_up(program: str, folder: str, snapshot: Snapshot, *, has_one: bool = False) -> Iterator[Fields]:
    """Nothing, where the runner `has_one` and the project asks for no other."""
    inputs = _inputs(program, folder, snapshot)
    if inputs or not has_one:
        yield {"uses": action(ACTIONS[program], snapshot), **({"with": inputs} if inputs else {})}


def action(default: str, snapshot: Snapshot) -> str:
    """At the version, or the commit, that the repository's workflows already use."""
    used = (step["uses"].text for step, _ in own_steps(default, snapshot))
    return next(used, default)


def own_steps(name: str, snapshot: Snapshot) -> Iterator[tuple[Node, tuple[Node, Node]]]:
    """The repository's uses of an action, each with its job and file."""
    start = f"{name.partition('@')[0]}@"
    for path in (*snapshot.files_under(".github/workflows"), *snapshot.files_under(".github/actions")):
        if path.endswith((".yml", ".yaml")) and start in (snapshot.text(path) or ""):
            root = snapshot.yaml(path)
            for job in (root["runs"], *(job for _, job in root["jobs"].items())):
                yield from ((step, (job, root)) for step in job["steps"] if step["uses"].text.startswith(start))


def pinned_manager(folder: str, snapshot: Snapshot) -> tuple[str, str]:
    """The nearest `packageManager`, and the file that has it."""
    paths = (under(home, "package.json") for home in (folder, *ancestors(folder)))
    pins = ((snapshot.json(path)["packageManager"].text, path) for path in paths if snapshot.is_file(path))
    return next((pin for pin in pins if pin[0]), ("", ""))


def _inputs(program: str, folder: str, snapshot: Snapshot) -> Fields:
    if program == "go" and (module := nearest_file(snapshot, folder, ["go.mod"])):
        return {"go-version-file": module}
    pin, manifest = pinned_manager(folder, snapshot)
    if program == "pnpm" and pin.startswith("pnpm@"):  # the action refuses a second version beside this one
        return {"package_json_file": manifest} if parent(manifest) else {}
    inputs = _version(program, folder, snapshot)
    if program == "go":
        return inputs or {"go-version": "stable"}
    if program == "pnpm":
        lock = (
            snapshot.peek(path).decode(errors="replace")
            if (path := _nearest(folder, snapshot, "pnpm-lock.yaml"))
            else ""
        )
        found = re.search(r"lockfileVersion: '?(\d+)", lock)
        return inputs or {"version": _PNPM_FOR_LOCK.get(found[1] if found else "", "latest")}
    if program == "java":
        return {"distribution": "temurin", **inputs} if inputs else {}
    if program == "ruby":
        gems = _nearest(folder, snapshot, "Gemfile")
        if not (inputs and gems):
            raise NoDraftError(Reason("draft.not-installed", program=program))
        return {**inputs, "bundler-cache": True, **({"working-directory": parent(gems)} if parent(gems) else {})}
    if program == "golangci-lint":
        settings = _nearest(folder, snapshot, ".golangci.yml", ".golangci.yaml")
        if settings and snapshot.yaml(settings)["version"].text != "2":  # the action installs a release that refuses it
            raise NoDraftError(Reason("draft.not-installed", program=program))
        return {**inputs, "install-only": True}
    return inputs


def _version(program: str, folder: str, snapshot: Snapshot) -> Fields:
    """A job that works in the folder is known to work. One that works elsewhere is only better than nothing."""
    copies = [
        (inputs, _works_in(folder, holders[0]))
        for step, holders in own_steps(ACTIONS[program], snapshot)
        if (inputs := _copied(step, *holders, snapshot))
    ]
    own = next((inputs for inputs, is_own in copies if is_own), {})
    return own or _declared(program, folder, snapshot) or next((inputs for inputs, _ in copies), {})


def _works_in(folder: str, job: Node) -> bool:
    if folder:
        return folder in str(job.plain())
    usual = job["defaults"]["run"]["working-directory"].text
    return any(step["run"] and (step["working-directory"].text or usual) in ("", ".") for step in job["steps"])


def _copied(step: Node, job: Node, root: Node, snapshot: Snapshot) -> Fields:
    """Only what chooses the version: a registry's address or a cache may need what the new job lacks."""

    def value_of(variable: re.Match[str]) -> str:
        name = variable[2]
        values = {
            "env": job["env"][name] or root["env"][name],
            "matrix": job["strategy"]["matrix"][name],
            "inputs": root["inputs"][name]["default"],
        }[variable[1]].texts
        return values[0] if values else variable[0]

    chosen = ((key, node.text) for key, node in step["with"].items() if _CHOOSES_A_VERSION.fullmatch(key))
    inputs = {key: _VARIABLE.sub(value_of, text).strip() for key, text in chosen}
    files = (text.removeprefix("./") for key, text in inputs.items() if key.endswith("-file"))
    is_plain = all(text and "$" not in text for text in inputs.values()) and all(map(snapshot.is_file, files))
    return inputs if is_plain else {}


def _declared(program: str, folder: str, snapshot: Snapshot) -> Fields:
    key, names = _VERSION_FILES.get(program, ("", ()))
    if (path := _nearest(folder, snapshot, *names)) and (program != "dotnet" or snapshot.json(path)["sdk"]):
        return {key: path}
    version = _of_a_version_manager(program, folder, snapshot) or _of_the_manifest(program, folder, snapshot)
    is_plain = re.fullmatch(r"[\w.<>=^~| *-]+", version)
    return (
        {"version" if program in ("pnpm", "uv", "golangci-lint") else f"{program}-version": version} if is_plain else {}
    )


def _of_a_version_manager(program: str, folder: str, snapshot: Snapshot) -> str:
    listed = snapshot.text(path) or "" if (path := _nearest(folder, snapshot, ".tool-versions")) else ""
    found = re.search(rf"(?m)^{program}(?:js)? +(\d\S*)", listed)
    mise = _nearest(folder, snapshot, "mise.toml", ".mise.toml")
    version = found[1] if found else snapshot.toml(mise)["tools"][program].text if mise else ""
    return version if version[:1].isdigit() else ""


def _of_the_manifest(program: str, folder: str, snapshot: Snapshot) -> str:
    def text(*names: str) -> str:
        return snapshot.text(path) or "" if (path := _nearest(folder, snapshot, *names)) else ""

    if program in ("node", "bun"):
        pin = pinned_manager(folder, snapshot)[0].partition("+")[0]
        packages = [snapshot.json(under(home, "package.json")) for home in (folder, *ancestors(folder))]
        stated = (package[key][program].text for package in packages for key in ("volta", "engines"))
        version = (
            pin.removeprefix("bun@") if program == "bun" and pin.startswith("bun@") else next(filter(None, stated), "")
        )
        floor = re.fullmatch(r">= *(\d+)[\d.x]*", version)  # such a range would get the newest release, tried by nobody
        return version if not floor else floor[1] if program == "node" and int(floor[1]) >= _OLDEST_NODE else ""
    if program == "python":
        floor = re.search(r"""(?m)^(?:requires-)?python *= *["'][>~^=]+ *(3\.\d+)""", text("pyproject.toml"))
        return floor[1] if floor else ""
    if program == "ruby":
        return text(".ruby-version").strip()
    if program == "java":
        return max(_JAVA_RELEASE.findall(text("build.gradle.kts", "build.gradle", "pom.xml")), default="")
    if program == "dotnet":
        projects = (path for path in snapshot.files if path.endswith(("proj", ".props")) and is_within(path, folder))
        releases = (one for path in projects for one in re.findall(r"[>;]net(\d+)\.0", snapshot.text(path) or ""))
        return f"{newest}.0.x" if (newest := max(map(int, releases), default=0)) else ""
    return ""


def _nearest(folder: str, snapshot: Snapshot, *names: str) -> str:
    return nearest_file(snapshot, folder, names) or ""
