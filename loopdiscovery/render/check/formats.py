"""The formats of `check`, and the file suffixes that stand for them."""

from collections.abc import Callable

from loopdiscovery.model.check import CheckReport
from loopdiscovery.render.check.github import check_annotations
from loopdiscovery.render.check.markdown import check_markdown
from loopdiscovery.render.check.sarif import check_sarif
from loopdiscovery.render.json import render_json


def _text(report: CheckReport) -> str:
    from loopdiscovery.render.check.text import check_text  # only text needs rich

    return check_text(report)


FORMATS: dict[str, Callable[[CheckReport], str]] = {
    "text": _text,
    "json": render_json,
    "sarif": check_sarif,
    "github": check_annotations,
    "markdown": check_markdown,
}
FORMAT_OF_SUFFIX = {".txt": "text", ".json": "json", ".sarif": "sarif", ".md": "markdown"}
