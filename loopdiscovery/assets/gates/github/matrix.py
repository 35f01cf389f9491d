"""A job's matrix, as the values of each of its legs."""

from itertools import product
from math import prod

from loopdiscovery.assets.gates.github.expressions import UNKNOWN, Values, as_text, value_of
from loopdiscovery.syntax.node import Node

MAX_LEGS = 48

_Leg = dict[str, object]


def matrix_legs(matrix: Node, values: Values) -> list[Values]:
    """At least one leg. A matrix computed at run time, or an axis too long to expand, has unknown values."""
    if not matrix.is_mapping:
        return [{}]
    axes = {name: _options(axis, values) for name, axis in matrix.items() if name not in ("include", "exclude")}
    while prod(map(len, axes.values())) > MAX_LEGS:
        axes[max(axes, key=lambda name: len(axes[name]))] = [UNKNOWN]
    excluded = [rule for rule in _options(matrix["exclude"], values) if isinstance(rule, dict)]
    legs = [dict(zip(axes, options, strict=True)) for options in product(*axes.values())] if axes else []
    legs = [leg for leg in legs if not any(rule.items() <= leg.items() for rule in excluded)]
    included = _options(matrix["include"], values) if matrix["include"] else []
    extras = [extra for extra in included if isinstance(extra, dict)][: 4 * MAX_LEGS]
    legs += [extra for extra in extras if not _merge_into(legs, extra, set(axes))]
    if len(legs) > MAX_LEGS:
        legs[MAX_LEGS:] = [dict.fromkeys((name for leg in legs for name in leg), UNKNOWN)]
    closed: Values = {"matrix.*": None} if len(extras) == len(included) else {}
    return [{**closed, **{f"matrix.{name.lower()}": value for name, value in leg.items()}} for leg in legs] or [{}]


def typed(node: Node, values: Values) -> object:
    """A YAML value as an expression sees it."""
    if node.is_mapping:
        return {key: typed(item, values) for key, item in node.items()}
    if node.is_list:
        return [typed(item, values) for item in node]
    return {"true": True, "false": False}.get(node.text.lower(), value_of(node.text, values))


def _options(axis: Node, values: Values) -> list[object]:
    options = typed(axis, values)
    return options if isinstance(options, list) and options else [UNKNOWN]


def _merge_into(legs: list[_Leg], extra: _Leg, axes: set[str]) -> bool:
    """An `include` entry extends every leg whose own axes it does not contradict."""
    fitting = [leg for leg in legs if all(as_text(leg[name]) == as_text(extra[name]) for name in axes & set(extra))]
    for leg in fitting:
        leg.update(extra)
    return bool(fitting)
