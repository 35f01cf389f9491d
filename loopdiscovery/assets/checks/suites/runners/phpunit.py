"""PHPUnit and Pest: their operands, or else the folders and files of the test suites in `phpunit.xml`."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
    Left,
    Limit,
    Taken,
    excluded,
    line_of,
    named_by,
    operands_of,
    unreadable,
    without_xml_comments,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import basename, parent, under
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import first_file, is_known, moved
from loopdiscovery.tools.options import read_options

_VALUED = (
    "-c --configuration --testsuite --exclude-testsuite --filter --group --exclude-group --bootstrap -d --log-junit "
    "--coverage-clover --coverage-html --coverage-xml --coverage-php --coverage-cobertura -p --processes --order-by"
)
_CONFIGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    is_artisan = basename(run.tool) == "artisan"
    if is_artisan and run.args[:1] in (("dusk",), ("pest:dusk",)):
        yield Taken(tests.under(under(run.cwd, "tests/Browser")))
    if (is_artisan and run.args[:1] != ("test",)) or "--list-tests" in run.args or "--type-coverage" in run.args:
        return
    args = run.args[is_artisan:]
    if operands := operands_of(args, _VALUED, re.compile(r"[/$]|^[tT]ests?$").search):
        yield from named_by(run, operands, tests)
        return
    snapshot, options = tests.snapshot, read_options(args, _VALUED, anywhere=True)
    named = moved(run.cwd, options.value("-c", "--configuration") or ".")
    config = first_file(snapshot, named, _CONFIGS) if snapshot.is_dir(named) else named
    text = snapshot.text(config or "") or ""
    if config is None:
        yield Taken(tests.under(under(named, "tests")))
    elif suites := list(_suites(text)):
        wanted = [name for value in options.values("--testsuite") for name in value.split(",")]
        barred = options.value("--exclude-testsuite").split(",")
        for name, entries in suites:
            found = {(tag, path) for tag, written in entries for path in tests.matching(moved(parent(config), written))}
            unwanted = {path for tag, path in found if tag == "exclude" or (name and name in barred)}
            files = sorted({path for _, path in found} - unwanted)
            is_run = not wanted or name in wanted or not all(map(is_known, wanted))
            yield Taken(files) if is_run else Left(Limit.SELECTION, files=frozenset(files))
            yield excluded(unwanted)
        yield Left(Limit.SETTING, parent(config), place=Place(config, line_of(text, "<testsuite")), name="testsuites")
    else:
        yield unreadable(tests.under(run.cwd), config)


def _suites(text: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    for part in re.split(r"<testsuite\b", without_xml_comments(text))[1:]:
        name = re.search(r"""name=["']([^"']*)""", part.partition(">")[0])
        body = part.partition("</testsuite>")[0]
        yield name[1] if name else "", re.findall(r"<(directory|file|exclude)\b[^<>]*>\s*([^<\s]+)", body)
