"""Commits that only do what an earlier one left undone, known by what they touch as well as by their subject."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from loopdiscovery.repo.history import Commit, History
from loopdiscovery.repo.paths import basename, parent, under
from loopdiscovery.tools.catalogue.entry import Activity

_FORMATTER = r"(?:\w*fmt|gofumpt|prettier|black|biome|spotless|clang-format|pint|(?:php-)?cs-fixer)"
_LINTER = r"(?:\w*lint(?:s|er|ers|ing)?|golangci(?:-lint)?|clippy|ruff|rubocop|flake8)"
_FORMATTING = rf"(?:(?:re-?)?format(?:ting|ted|ter)?|{_FORMATTER})"
_MENDS = r"(?:fix(?:e[sd]|ing)?|run|ran|appl(?:y|ied)|appease|satisfy|resolved?|address|auto-?fix)"
_FILLER = r"the|all|some|more|remaining|ci|code|cargo|go|make|p?npm|run|and|auto"
_WHICH = rf"(?:(?:{_FILLER}|{_LINTER}|{_FORMATTER})[ -]){{0,3}}"
_FAULTS = r"(?:errors?|issues?|warnings?|violations?|failures?|fix(?:es)?|checks?)"
_KIND_OF_COMMIT = re.compile(r"\W*(\w+)(?:\([^)]*\))?!?: ?(.*)")
_TRAILER = re.compile(r"(?: *(?:\([^)]*\)|\[[^\]]*\]))+$|\W+$")
_SAYS = {
    Activity.FORMAT: re.compile(
        rf"^{_MENDS} {_WHICH}(?:{_FORMATTER}\b|formatt(?:ing|er)\b(?! (?:of|for|in|when|on) [^.]*$))"
        rf"|^{_MENDS} {_WHICH}format(?: {_FAULTS})?$"
        rf"|^{_WHICH}{_FORMATTING}(?: (?:the |all )?(?:code|files?|{_FAULTS}|again|with .*))*$|格式化(?:代码)?$"
    ),
    Activity.LINT: re.compile(rf"^{_MENDS} {_WHICH}{_LINTER}\b|^{_WHICH}{_LINTER}(?: {_FAULTS})?$"),
}
_MENTIONS = {Activity.FORMAT: re.compile(rf"\b{_FORMATTING}\b"), Activity.LINT: re.compile(rf"\b{_LINTER}\b")}
_AND = r"(?: (?:and|&|\+) |, ?|[/+])(?:\w+ )?"
# A formatter would have prevented only half of such a commit.
_MENDS_BOTH = re.compile(
    rf"\b{_LINTER}(?: \w+)?(?<!format){_AND}{_FORMATTING}\b|\b{_FORMATTING}(?: \w+)?{_AND}{_LINTER}\b(?! format)"
)
# A commit that changes these changes the rules, and what it reformats was right before.
_SETTINGS = re.compile(
    r"(?:^|/)(?:\.[^/]+|[^/]*(?:\.lock|-lock\.\w+|\.config\.\w+|\.toml)|biome\.jsonc?|Makefile)$|^\.git"
)
_NOTES = re.compile(
    r"(?:^|/)(?:\.changesets?|\.changes(?:/unreleased)?|changelog\.d|changelogs?/unreleased|newsfragments)$"
)
_LOCALES = re.compile(
    r"(?:^|.*?/)(?:_?locales?|i18n|l10n|translations?|lang|messages)(?=/.*\.(?:json|ya?ml|po|xlf|arb|ftl)$)"
)
_LEFT_OUT = re.compile(r"\b(?:missing|forgot\w*|sync|fix)")
_ROUTINE = re.compile(r"\b(?:bump|release|deps|dependenc\w+|upgrade|version|maintenance|publish)\b|\d\.\d")
_SOON = timedelta(days=2)
_STEPS_BACK = 3
LOCKS = {
    "uv.lock": ("pyproject.toml", "uv lock"),
    "poetry.lock": ("pyproject.toml", "poetry lock"),
    "Cargo.lock": ("Cargo.toml", "cargo update --workspace"),
    "go.sum": ("go.mod", "go mod tidy"),
    "package-lock.json": ("package.json", "npm install"),
    "pnpm-lock.yaml": ("package.json", "pnpm install"),
    "yarn.lock": ("package.json", "yarn install"),
    "bun.lock": ("package.json", "bun install"),
    "Gemfile.lock": ("Gemfile", "bundle install"),
}


class Lapses(NamedTuple):
    subject: str  # a file, a folder or an Activity
    commits: list[Commit]  # newest first
    is_due: Callable[[Commit], bool]  # whether a commit could have left it undone

    @property
    def occasions(self) -> int:
        """Tries that follow one another mend one lapse."""
        ids = {commit.id for commit in self.commits}
        return sum(ids.isdisjoint(commit.parents) for commit in self.commits)


def of_style(commits: Sequence[Commit], activity: Activity) -> Lapses:
    found = [commit for commit in commits if _mends_style(commit) is activity]
    suffixes = tuple({path[path.rfind(".") :] for commit in found for path in commit.changed} - {".json", ".md"})
    return Lapses(activity, found, lambda commit: any(path.endswith(suffixes) for path in commit.changed))


def _mends_style(commit: Commit) -> Activity | None:
    subject = _TRAILER.sub("", commit.subject[:200].lower())
    typed = _KIND_OF_COMMIT.match(subject)
    kind, words = typed.groups() if typed else ("", subject)
    says = (activity for activity, pattern in _SAYS.items() if pattern.search(words))
    mentions = (activity for activity, pattern in _MENTIONS.items() if kind == "style" and pattern.search(words))
    activity = next(says, None) or next(mentions, None)
    if not activity or kind in ("feat", "docs") or commit.added or commit.deleted:
        return None
    activity = Activity.LINT if _MENDS_BOTH.search(words) else activity
    return None if not commit.changed or any(map(_SETTINGS.search, commit.changed)) else activity


def of_single_files(commits: Sequence[Commit]) -> Iterator[Lapses]:
    """Files that commits change alone. That is a lapse only for one that is made from others."""
    alone = _grouped(commits, lambda commit: "".join(commit.changed) if len(commit.changed) == 1 else "")
    return (Lapses(path, found, _changes(path)) for path, found in alone.items())


def of_lock_files(history: History, commits: Sequence[Commit]) -> Iterator[Lapses]:
    """Just after a commit that changed the manifest without it. One that only bumps a version is a release's step."""
    for path, found, is_due in of_single_files(commits):
        if basename(path) in LOCKS:
            manifest = under(parent(path), LOCKS[basename(path)][0])
            late = [commit for commit in found if _follows(history, commit, _changes(manifest), is_due)]
            yield Lapses(path, late, _changes(manifest))


def of_release_notes(commits: Sequence[Commit]) -> Iterator[Lapses]:
    def folder(commit: Commit) -> str:
        only = "".join(commit.added) if len(commit.changed) == 1 else ""
        return parent(only) if _NOTES.search(parent(only)) and not only.endswith(".json") else ""

    return (Lapses(name, found, _adds_to(name)) for name, found in _grouped(commits, folder).items())


def of_translations(history: History, commits: Sequence[Commit]) -> Iterator[Lapses]:
    """Just after a commit that changed the code and fewer of the languages. A translator's own work is no lapse."""

    def folder(commit: Commit) -> str:
        if not _LEFT_OUT.search(commit.subject.lower()) or len(commit.changed) < 2:
            return ""
        homes = {found[0] if (found := _LOCALES.match(path)) else "" for path in commit.changed}
        return homes.pop() if len(homes) == 1 else ""

    for name, found in _grouped(commits, folder).items():

        def is_due(commit: Commit, name: str = name) -> bool:
            return len({path.startswith(name) for path in commit.changed}) == 2

        yield Lapses(name, [one for one in found if _follows(history, one, is_due, _covers(one))], is_due)


def _follows(
    history: History, commit: Commit, is_due: Callable[[Commit], bool], is_done: Callable[[Commit], bool]
) -> bool:
    earlier: Commit | None = commit
    for _ in range(_STEPS_BACK):
        earlier = history.by_id.get(earlier.parents[0]) if earlier and earlier.parents else None
        if earlier and commit.at - earlier.at <= _SOON and is_due(earlier):
            return not is_done(earlier) and not _ROUTINE.search(f"{earlier.subject} {commit.subject}".lower())
    return False


def _grouped(commits: Sequence[Commit], key: Callable[[Commit], str]) -> dict[str, list[Commit]]:
    groups = defaultdict(list)
    for commit in commits:
        if name := key(commit):
            groups[name].append(commit)
    return groups


def _changes(path: str) -> Callable[[Commit], bool]:
    return lambda commit: path in commit.changed


def _covers(later: Commit) -> Callable[[Commit], bool]:
    return lambda commit: commit.changed.keys() >= later.changed.keys()


def _adds_to(folder: str) -> Callable[[Commit], bool]:
    return lambda commit: any(parent(path) == folder for path in commit.added)
