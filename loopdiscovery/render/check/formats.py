"""Each format, and the function that renders it. Only the chosen one is imported."""

from importlib import import_module

from loopdiscovery.model.check import CheckReport

FORMATS = {
    "text": "check.text.check_text",
    "json": "json.render_json",
    "sarif": "check.sarif.check_sarif",
    "github": "check.github.check_annotations",
    "markdown": "check.markdown.check_markdown",
}


def render_check(report: CheckReport, name: str) -> str:
    module, _, function = FORMATS[name].rpartition(".")
    text: str = getattr(import_module(f"loopdiscovery.render.{module}"), function)(report)
    return text
