"""Installs real tools under `.venv/conformance`, and runs them in throwaway repositories."""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

HOME = Path(__file__).parent.parent / ".venv" / "conformance"

_PACKAGES = tomllib.loads((Path(__file__).parent / "packages.toml").read_text("utf-8"))
_BINS = {"pypi": HOME / "pip/bin", "npm": HOME / "npm/node_modules/.bin", "conda-forge": HOME / "conda/bin"}
_ENV = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "GIT_CEILING_DIRECTORIES": str(HOME.parent),  # so that no tool finds this checkout, and installs hooks in it
    "PATH": os.pathsep.join([*map(str, _BINS.values()), os.environ["PATH"]]),
    "CI": "true",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "PYTHONDONTWRITEBYTECODE": "1",
    **{name: str(HOME / "cache" / name) for name in ("GOCACHE", "XDG_CACHE_HOME")},
}
_SECONDS_FOR_A_COMMAND = 180


def install() -> None:
    """What is missing, from each registry whose client is at hand. A failure only leaves some cases not run."""
    for registry, packages in _PACKAGES.items():
        missing = sorted({name for program, name in packages.items() if not (_BINS[registry] / program).exists()})
        if missing:
            print(f"Installing from {registry}: {' '.join(missing)}", file=sys.stderr)
            HOME.mkdir(parents=True, exist_ok=True)
            for command in _installers(registry, missing):
                if has(command[0]):
                    subprocess.run(["nice", *command], cwd=HOME, env=_ENV, stdout=sys.stderr, check=False)


def _installers(registry: str, packages: list[str]) -> list[list[str]]:
    if registry == "pypi":
        pip = str(_BINS[registry] / "pip")
        return [[sys.executable, "-m", "venv", str(HOME / "pip")], [pip, "install", "--quiet", *packages]]
    if registry == "npm":
        npm = ["npm", "--silent", "--no-audit", "--prefix", str(HOME / "npm")]
        return [
            [*npm, "install", "--ignore-scripts", *packages],
            [*npm, "rebuild", "pnpm"],
        ]  # only pnpm needs its script
    verb = "install" if (HOME / "conda").exists() else "create"
    return [["micromamba", verb, "--quiet", "--yes", "--prefix", str(HOME / "conda"), "-c", "conda-forge", *packages]]


def has(program: str) -> bool:
    return shutil.which(program, path=_ENV["PATH"]) is not None


def run(command: str, folder: Path) -> subprocess.CompletedProcess[str]:
    """As a step of a GitHub workflow would."""
    return subprocess.run(
        ["nice", "bash", "-e", "-c", command],
        cwd=folder,
        env=_ENV,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=_SECONDS_FOR_A_COMMAND,
        check=False,
    )


@contextmanager
def repository(files: Mapping[str, str]) -> Iterator[Path]:
    """A clean checkout of these files. It lies below a `node_modules`, so that its code can import the npm tools."""
    with tempfile.TemporaryDirectory() as top:
        (Path(top) / "node_modules").symlink_to(_BINS["npm"].parent)
        root = Path(top) / "repository"
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, "utf-8")
        commit = "git -c user.name=test -c user.email=test@example.invalid commit -qm start"
        run(f"git init -q -b main && git add -A && {commit}", root).check_returncode()
        yield root
