"""The name of a bare repository, whose folder is often called only `repo`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from loopdiscovery.syntax.jsonc import parse_jsonc
from loopdiscovery.syntax.node import ParseError
from loopdiscovery.syntax.toml import parse_toml

_SAYS_NOTHING = re.compile(r"(?i)\.?(?:git|bare|repo(?:sitory)?|mirror|clone|origin|root|monorepo|workspace|v\d+|)")
_HOLDS_ANYTHING = re.compile(
    r"(?i)tmp.*|temp|repos|repositories|mirrors|projects|cache|data|src|srv|work|[0-9a-f-]{8,}"
)
_MANIFESTS = (
    ("pyproject.toml", parse_toml, ("project", "name")),
    ("Cargo.toml", parse_toml, ("package", "name")),
    ("package.json", parse_jsonc, ("name",)),
    ("composer.json", parse_jsonc, ("name",)),
)


def name_of_bare(root: Path, remote_urls: list[str], read: Callable[[str], str | None]) -> str:
    names = (name.removesuffix(".git") for name in _candidates(root, remote_urls, read))
    return next((name for name in names if not _SAYS_NOTHING.fullmatch(name)), root.name)


def _candidates(root: Path, remote_urls: list[str], read: Callable[[str], str | None]) -> Iterator[str]:
    """The likeliest first."""
    for url in remote_urls[:1]:
        path = re.sub(r"^\w+://[^/]*|[?#].*", "", url)  # the rest may hold a password
        yield re.split(r"[/:\\]", path.rstrip("/").removesuffix("/.git"))[-1]
    yield root.name
    if not _HOLDS_ANYTHING.fullmatch(root.parent.name) and root.parent.parent.name not in ("home", "Users"):
        yield re.split(r"(?<=\w)(?:\+|__)(?=\w)", root.parent.name)[-1]  # a folder may join the owner to the name
    # Last, since a manifest names a package, and that is often not the project.
    for module in re.findall(r"(?m)^module (\S+)", read("go.mod") or ""):
        yield from reversed(module.split("/"))
    for file, parse, keys in _MANIFESTS:
        with suppress(ParseError):
            node = parse(read(file) or "")
            for key in keys:
                node = node[key]
            yield from reversed(node.text.removeprefix("@").split("/"))  # `@orchard/root` is orchard
