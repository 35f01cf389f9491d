"""Invariants of the catalogue of tools."""

import shlex
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.tools.classifier import Mode, check_twin, classify
from loopdiscovery.tools.toolbook import chores, languages

ENTRIES = (*chores.ENTRIES, *languages.ENTRIES)
NAMES = [name.strip() for entry in ENTRIES for name in entry.names.split(",")]


def _classified(command):
    tool, *args = shlex.split(command)
    return classify(tool, args)


def test_no_name_has_two_entries():
    assert [name for name, count in Counter(NAMES).items() if count > 1] == []


def test_what_a_tool_covers_is_the_key_of_another():
    covered = {key for name in NAMES for key in _classified(name).covers}
    assert covered
    assert [key for key in sorted(covered) if key not in NAMES or _classified(key).key != key] == []


def test_a_twin_checks_the_same_thing():
    for entry in languages.ENTRIES:
        tool, *args = [*entry.names.partition(",")[0].split(), *entry.write.split()[:1]]
        use, twin = classify(tool, args), check_twin(tool, args)
        if use.rewrites and twin and not twin.startswith("test -z"):
            other = _classified(twin)
            assert other.mode is Mode.CHECKS, twin
            assert use.key in (other.key, *other.covers), twin


@given(st.sampled_from(NAMES), st.lists(st.text(max_size=8).map("--x{}".format), max_size=4))
def test_unknown_flags_do_not_change_what_a_tool_is(name, flags):
    tool, *subcommands = name.split()
    assert classify(tool, [*flags, *subcommands, *flags]).key == _classified(name).key
