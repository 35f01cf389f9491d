"""RSpec: the `_spec.rb` files below its operands, or else below `spec`."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import Answer, Left, Taken, excluded, named_by, operands_of
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.repo.paths import basename, is_within, under
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import moved
from loopdiscovery.tools.options import read_options

_VALUED = (
    "-f --format -o --out -r --require -t --tag -e --example -I --order --seed -P --pattern --exclude-pattern "
    "--default-path -O --options -n --only-group --group-by --test-options --runtime-log"
)


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    saved = (tests.snapshot.text(under(run.cwd, ".rspec")) or "").split()
    options = read_options([word.strip("\"'") for word in (*saved, *run.args)], _VALUED, anywhere=True)
    if options.has("--dry-run", "--init"):
        return
    operands = [word.partition(":")[0] for word in operands_of(run.args, _VALUED, re.compile(r"[/$]|spec").search)]
    default = options.value("--default-path") or "spec"
    if patterns := options.value("-P", "--pattern"):
        globs = re.split(r",(?![^{]*})", patterns) if basename(run.tool) == "rspec" else []
        operands += [start + glob for glob in globs for start in ("", f"{default}/")]
    globs = re.split(r",(?![^{]*})", options.value("--exclude-pattern"))
    unwanted = {path for glob in globs if glob for path in tests.matching(moved(run.cwd, glob.strip()))}
    yield excluded(unwanted)
    for answer in named_by(run, operands, tests) if operands else [Taken(specs_under(tests, moved(run.cwd, default)))]:
        if isinstance(answer, Taken):
            yield Taken([path for path in answer.files if path.endswith("_spec.rb") and path not in unwanted])
        elif isinstance(answer, Left):
            yield answer._replace(files=frozenset(specs_under(tests, run.cwd)))
        else:
            yield answer


def specs_under(tests: TestFiles, folder: str) -> list[str]:
    """RSpec's pattern follows a symlink to a folder."""
    links = [link for link in tests.snapshot.symlinks if is_within(link, folder)]
    return [path for start in (folder, *links) for path in tests.under(start) if path.endswith("_spec.rb")]
