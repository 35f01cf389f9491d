"""Any report as YAML, with the same names and values as its JSON."""

import re

import yaml

from loopdiscovery.model.encoding import to_json_value

_NO_WRAPPING = 1 << 20
_READS_AS_A_NUMBER = re.compile(r"[-+]?(?:[\d.]+[eE][-+]?\d+|0o?\d+)")  # in YAML 1.2, which PyYAML does not know


class _Dumper(yaml.SafeDumper):
    """The Python one, since the C one cannot write a name with bytes that are not UTF-8."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        needs_quotes = not text.isprintable() or _READS_AS_A_NUMBER.fullmatch(text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, style='"' if needs_quotes else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def render_yaml(report: object) -> str:
    # ASCII, as the JSON is, so that no console's encoding can change a value.
    return yaml.dump(to_json_value(report), Dumper=_Dumper, sort_keys=False, width=_NO_WRAPPING)
