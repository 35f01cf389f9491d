"""Fills the templates, and packs the styles and scripts into the page under a policy that allows nothing else."""

import base64
import hashlib
import tomllib
from collections.abc import Iterable
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from loopdiscovery.model.version import VERSION
from loopdiscovery.output import phrases
from loopdiscovery.output.card import explanation_fields
from loopdiscovery.output.check.rules import RULES
from loopdiscovery.output.gates import ACTIVITIES
from loopdiscovery.output.html.contents import Contents
from loopdiscovery.output.html.filters import FILTERS, as_text
from loopdiscovery.output.ledger import evaluation_fields

_STYLES = ("static/base.css", "static/sections.css", "static/explorer.css", "static/print.css")
_CONTROLS = ("static/controls.js",)
_EXPLORER = (
    "vendor/cytoscape/cytoscape.min.js",
    "static/folding.js",
    "static/views.js",
    "static/picture.js",
    "static/explorer.js",
)
_MOST_ROWS = 300  # in one table, which then names the command that lists the rest
_MOST_FILES = 20  # that escape one check


def render_html(contents: Contents) -> str:
    scripts = (*_CONTROLS, *(_EXPLORER if contents.docs.nodes else ()))
    return render_page("report.html", _STYLES, scripts, contents=contents, report=contents.report)


def render_page(template: str, style_files: Iterable[str], script_files: Iterable[str], **values: object) -> str:
    style = Markup("\n".join(map(_packaged, style_files)))
    scripts = [Markup(_packaged(name)) for name in script_files]
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {' '.join(map(_digest, scripts))}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _environment().get_template(template).render(style=style, scripts=scripts, policy=policy, **values)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("loopdiscovery.output.html"),
        autoescape=True,
        finalize=as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(FILTERS)
    environment.globals.update(
        phrases=phrases, explanation_fields=explanation_fields, evaluation_fields=evaluation_fields
    )
    environment.globals.update(version=VERSION, most_rows=_MOST_ROWS, most_files=_MOST_FILES)
    environment.globals.update(rules=RULES, activities=ACTIVITIES, glossary=tomllib.loads(_packaged("glossary.toml")))
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _packaged(name: str) -> str:
    return files("loopdiscovery.output.html").joinpath(name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
