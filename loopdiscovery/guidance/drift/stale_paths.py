"""`stale-path`: guidance names a file or folder that is not there. A script that it says to run is a `stale-command`.

Most missing paths are fine, so each needs a sign that it was meant to exist here. Facts outrank wording: a path that
the page named while it existed, or that stands among others that exist, is a real reference; one that Git ignores, that
the code writes, or that a command above it makes, is not.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from loopdiscovery.assets.references.docs import is_doc, suffix_of
from loopdiscovery.assets.references.suggestions import reshaped
from loopdiscovery.guidance.claims.cited_paths import SOURCE_FILE, Citation, citations_in
from loopdiscovery.guidance.claims.claim import Claim, Stance
from loopdiscovery.guidance.claims.outline import introducers
from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.guidance.claims.stances import is_unread, path_claim
from loopdiscovery.guidance.drift.dead_globs import dead_globs
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.locator import Absence, Past, Proof, respelt, written_from
from loopdiscovery.guidance.drift.neighbouring_paths import Neighbours, rerooted
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import ancestors, basename, is_within, parent, under
from loopdiscovery.syntax.blocks import BlockKind

_MAX_UNSTATED_BASES = 3
_DEAD_ENTRIES_OF_A_BAD_MAP = 2
_LONGEST_SUFFIX = 5
_MAX_JUDGED = 300  # missing paths on one page; a page with more is a listing of something else
_OUR_DOT_FOLDERS = (".github/", ".agents/skills/", ".claude/skills/", ".husky/", ".circleci/")
_DATA_FILE = re.compile(r"(?:^|/)\.[\w.-]+$|\.(?:json[cl]?|ya?ml|toml|txt|csv|ini|cfg|conf|xml|lock|sqlite)$")
_TEST_AFFIX = re.compile(r"^test_|[._](?:test|spec)$")
_FILES_OF_A_TOOL = 100
_STRING = re.compile(r"""(?m)^(?![ \t]*+(?://|#|/?\*|import |from ))[^"'`\n]*+["'`](.*)""")  # and the rest of its line
_OPENS_AN_ENTRY = re.compile(r"\**+(?:`[^`]++(?<=/)`,? (?:and )?)*+`")
_KNOWN_TO_BE_GONE = (Stance.ABSENT, Stance.FORBIDS, Stance.OUTDATED, Stance.ALTERNATIVE)


class _Suspect(NamedTuple):
    citation: Citation
    absence: Absence
    claim: Claim


def detect(guides: Guides) -> Iterator[Drift]:
    cited: dict[str | None, list[Citation]] = {}  # by the page's text
    for page, passages in guides.near_pages:
        if (text := guides.snapshot.text(page.path)) not in cited:
            cited[text] = list(citations_in(passages))
        yield from _Reading(guides, page, cited[text]).drifts()


def _only_describes(citation: Citation) -> bool:
    """It opens an entry of a listing. An entry for a source file or a doc is where agents start to read."""
    passage, path = citation.passage, citation.path
    is_an_entry = passage.block.kind in (BlockKind.ITEM, BlockKind.ROW)
    opens_it = _OPENS_AN_ENTRY.fullmatch(passage.block.text, 0, passage.start) is not None
    return is_an_entry and opens_it and (citation.is_folder or _DATA_FILE.search(path) is not None)


def _adds_to_lost_folder(suspect: _Suspect) -> bool:
    """To say "add `modules/<name>`" while the folder was there was not to say that it may be missing."""
    citation, absence, claim = suspect
    return claim.stance is Stance.CREATES and citation.is_naming_scheme and absence.past is Past.NAMED


class _Reading:
    """One page's paths. Those that exist show where the others start from, and what project it is about."""

    def __init__(self, guides: Guides, page: Page, citations: list[Citation]) -> None:
        self._guides, self._locator, self._page = guides, guides.locator, page
        self._text = guides.snapshot.text(page.path) or ""
        stated = ancestors(page.path)
        citations = list(rerooted(citations, guides.locator, stated))
        homes = {path: guides.locator.homes(path, stated) for path in {citation.path for citation in citations}}
        nested = [citation for citation in citations if "/" in citation.path and citation.is_plainly_a_path]
        found = {citation.path for citation in nested if homes[citation.path]}
        votes = Counter(homes[path][0] for path in sorted(found) if len(homes[path]) == 1)
        unstated = [base for base, count in votes.most_common(_MAX_UNSTATED_BASES) if count > 1]
        self._bases = list(dict.fromkeys([*unstated, *page.bases]))
        self._neighbours = Neighbours(citations, homes, lambda one: guides.locator.excuse(one, [one.path]) is not None)
        self._missing = [
            one
            for one in citations
            if not homes[one.path] or self._reshaped_beside(one) is not None or self._was_moved(one, homes[one.path])
        ]
        self._globs = [citation for citation in citations if page.is_rule and homes[citation.path] and citation.glob]
        self._outputs = [citation for citation in self._missing if citation.is_output]
        self._found = len(found)
        self._lost = len({citation.path for citation in nested if not citation.is_made_up} - found)

    def _reshaped_beside(self, citation: Citation) -> str | None:
        """The folder of its neighbours, if it took another shape there. A namesake elsewhere is then not meant."""
        folder = self._neighbours.folder_without(citation) if self._page.is_rule and citation.is_bare_name else None
        snapshot, path = self._guides.snapshot, under(folder or "", citation.path)
        return folder if folder and not snapshot.exists(path) and reshaped(snapshot, path) else None

    def _was_moved(self, citation: Citation, homes: list[str]) -> bool:
        """It still leads somewhere from a deeper folder, but it was written from here, where its top folder remains."""
        page, path, removals = self._page, citation.path, self._guides.removals
        if not (removals and page.is_rule and suffix_of(path)) or homes[0] in ancestors(page.path):
            return False
        old, block = under(page.scope, path), citation.passage.block
        if not removals.change_of(old):
            return False
        if "/" not in path:  # a shell does not look for a script in other folders
            is_misleading = citation.is_run and not any(f"cd {home.partition('/')[0]}" in self._text for home in homes)
        else:
            has_its_top = self._guides.snapshot.is_dir(under(page.scope, path.partition("/")[0]))
            is_misleading = has_its_top and removals.successor(old) is not None
        if not is_misleading:
            return False
        around = " ".join(one.text for one in (block, *introducers(block), *block.headings))
        is_placed = any(home in around for home in homes)
        return not is_placed and self._locator.outlived(page, citation, [page.scope]) is not None

    def drifts(self) -> Iterator[Drift]:
        suspects = [
            _Suspect(citation, absence, path_claim(self._page.path, citation, knows_layout=self._page.is_rule))
            for citation, absence in self._absent()
            if not self._is_plainly_not_ours(citation, absence)
        ]
        # What one sentence says is to be created or is gone, the rest of the page may then speak of freely.
        excusing = (one for one in suspects if self._is_excused_by_its_words(one) and not _adds_to_lost_folder(one))
        excused = {one.citation.path: one.claim.place.line for one in excusing}
        abroad = [one for one in suspects if one.claim.stance is Stance.ELSEWHERE and not one.claim.is_inherited]
        for folder in (one.citation for one in abroad if one.citation.is_folder and one.citation.path in excused):
            inside = (one.citation.path for one in suspects if is_within(one.citation.path, folder.path))
            excused = dict.fromkeys(inside, folder.line) | excused
        drawn: list[str] = []
        stale = []
        for suspect in suspects:
            citation, absence, claim = suspect
            is_tree = citation.passage.form is Form.TREE
            if self._is_excused_by_its_words(suspect):
                self._withhold(citation, claim.excuse)
            elif citation.path in excused:
                self._withhold(citation, Reason("withheld.excused-on-same-page", line=excused[citation.path]))
            elif is_tree and any(is_within(absence.path, folder) for folder in drawn):
                self._withhold(citation, Reason("withheld.inside-reported-folder"))
            elif veto := self._doubt(suspect) or self._made_at_run_time(suspect):
                self._withhold(citation, veto)
            else:
                drawn += [absence.path] if is_tree else []
                stale.append(suspect)
        yield from (self._drift(each, is_bad_map=len(drawn) >= _DEAD_ENTRIES_OF_A_BAD_MAP) for each in stale)
        yield from dead_globs(self._guides, self._page, self._globs)

    def _absent(self) -> Iterator[tuple[Citation, Absence]]:
        """The missing paths that the repository's files or its history show to be ours, and do not excuse."""
        links = {(link.line, basename(link.target.partition("#")[0].rstrip("/"))) for link in self._page.doc.broken}
        for citation in self._missing[:_MAX_JUDGED]:
            if (citation.passage.line, basename(citation.path)) in links or self._is_label(citation):
                continue
            if citation.is_a_kind_of_file:
                continue
            excuse = None
            for absence in filter(None, self._readings(citation)):
                if not absence.excuse:
                    yield citation, absence
                    break
                excuse = excuse or absence.excuse
            else:
                may_be_ours = citation.is_plainly_a_path and "/" in citation.path and citation.written[0] != "/"
                if excuse or may_be_ours:
                    self._withhold(citation, excuse or Reason("withheld.no-sign-it-was-here"))
        if len(self._missing) > _MAX_JUDGED:
            self._withhold(self._missing[_MAX_JUDGED], Reason("withheld.too-many-missing-paths", limit=_MAX_JUDGED))

    def _withhold(self, citation: Citation, why: Reason) -> None:
        self._guides.withheld.append(withhold(self._page.path, citation.line, citation.written, why))

    def _is_label(self, citation: Citation) -> bool:
        """A link is judged by its target."""
        mark = "`" * (citation.passage.form is Form.CODE)
        return f"{citation.written}{mark}](" in self._text

    def _readings(self, citation: Citation) -> Iterator[Absence | None]:
        """Each way in which it could be ours, the surest first."""
        if folder := self._reshaped_beside(citation):
            yield self._locator.absence_from(folder, citation)
            return
        bases = [""] if citation.written.startswith("/") else self._bases
        beside = self._neighbours.folder_of(citation, fewest=2 if citation.is_common_name else 1)
        bases = bases if beside is None or "/" not in citation.path else [beside, *bases]
        if self._page.guide and (citation.is_plainly_a_path or citation.path.count("/") > 1):
            yield self._locator.outlived(self._page, citation, [*bases, *filter(None, [beside])])
        yield self._locator.absence(self._page.path, citation, bases)
        if beside is not None and self._page.is_rule and citation.is_bare_name:
            yield self._locator.absence_from(beside, citation)
            return
        if self._page.is_rule and citation.is_folder:
            yield self._locator.moved_folder(citation, bases)
            yield self._locator.abridged_folder(citation, self._page.scope)
        if any(link.target.removeprefix("./") == citation.path for link in self._page.doc.broken):
            folder = parent(self._page.path)
            yield Absence(Proof.PARENT, folder, f"{folder}/{citation.path}".lstrip("/"))

    def _is_plainly_not_ours(self, citation: Citation, absence: Absence) -> bool:
        """Most missing paths end here, which spares their sentences from being read."""
        if absence.past or absence.proof is Proof.CASE:
            return False
        top, _, below = citation.path.partition("/")
        snapshot = self._guides.snapshot
        is_plain = "/" in below or (below and not snapshot.is_dir(top))
        if top == snapshot.name and is_plain and snapshot.exists(below):
            return True  # as seen from the folder above the checkout
        if citation.is_bare_name and top[0] in "_." and any(path.endswith(top) for path in snapshot.files):
            return True  # how some names end: `_test.go`
        module, _, member = absence.path.rpartition(".")
        if len(member) > _LONGEST_SUFFIX and self._guides.snapshot.is_file(f"{module}.py"):
            return True  # `pkg/module.function`
        if citation.is_made_up:
            why = Reason("withheld.made-up-name")
        elif citation.may_be_a_tag or (
            citation.may_be_a_url and self._locator.topmost_missing(absence.path) == under(absence.base, top)
        ):
            why = Reason("withheld.may-not-be-a-path")
        elif self._is_in_another_language(absence) or not (
            self._is_among_real(citation) or self._is_about_this_project(absence)
        ):
            why = Reason("withheld.page-about-another-project")
        else:
            return False
        self._withhold(citation, why)
        return True

    def _is_in_another_language(self, absence: Absence) -> bool:
        """Its folder is missing too, and nothing in the nearest one that exists has its suffix."""
        snapshot, path = self._guides.snapshot, absence.path
        if absence.meant or not SOURCE_FILE.fullmatch(path) or snapshot.is_dir(parent(path)):
            return False
        near = snapshot.files_under(parent(self._locator.topmost_missing(path)))
        return not any(file.endswith(suffix_of(path)) for file in near)

    def _is_excused_by_its_words(self, suspect: _Suspect) -> bool:
        """An example excuses only itself, and is left to `_doubt`."""
        citation, absence, claim = suspect
        if not claim.may_be_missing or claim.stance in _KNOWN_TO_BE_GONE:
            return claim.may_be_missing
        # A file that the reader is told to write may well have been committed once. A rename shows more.
        if absence.past is Past.NAMED and (claim.is_inherited or self._locator.was_renamed(absence.path)):
            return False
        return not (claim.is_inherited and self._is_among_real(citation) and claim.stance is Stance.ELSEWHERE)

    def _is_among_real(self, citation: Citation) -> bool:
        return self._neighbours.folder_of(citation, fewest=2) is not None

    def _made_at_run_time(self, suspect: _Suspect) -> Reason | None:
        citation, absence, _ = suspect
        if maker := next((one for one in self._outputs if is_within(citation.path, one.path)), None):
            return Reason("withheld.excused-on-same-page", line=maker.line)
        if self._is_built_by_its_code(citation, absence):
            return Reason("withheld.path-in-code")
        if citation.is_folder and not absence.past and self._guides.code.has(f"./{absence.path}:/"):
            return Reason("withheld.path-in-code")  # Docker makes the folder that it is to mount
        if citation.is_folder and self._was_only_kept_open(absence.path):
            return Reason("withheld.path-made-by-tools")
        # The code may still name a file that was just lost. An old name of a tool's settings it may keep on purpose.
        is_hidden = "/." in f"/{citation.path}"
        if absence.past is Past.NAMED and not is_hidden and not self._locator.comes_and_goes(absence.path):
            return None
        may_be_a_method = not (citation.is_plainly_a_path or absence.past)  # `resources/templates/list`
        is_drawn = citation.passage.form is Form.TREE
        was_never_committed = self._guides.removals is not None and not absence.past
        may_be_filled = was_never_committed and citation.is_folder and ("/" in citation.path or not is_drawn)
        may_be_written = citation.is_bare_name and not (
            absence.past or citation.is_folder or SOURCE_FILE.fullmatch(citation.path)
        )
        if absence.meant or not (may_be_a_method or may_be_filled or may_be_written or _DATA_FILE.search(absence.path)):
            return None
        name = basename(absence.path)
        if may_be_written and is_doc(name):  # a comment that points to a doc does not write it
            is_in_code = self._guides.code.has_match(name, r"[\"'/]|> ?", "")
            return Reason("withheld.path-in-code") if is_in_code else None
        is_common = may_be_a_method or may_be_filled or self._guides.snapshot.named(name)
        ends = "/\"'" if may_be_filled else [""]  # a folder's name may be the start of another's
        is_in_code = any(self._guides.code.has((citation.path if is_common else name) + end) for end in ends)
        return Reason("withheld.path-in-code") if is_in_code else None

    def _was_only_kept_open(self, folder: str) -> bool:
        """Git had nothing of it but a file to ignore its content, so something else fills it."""
        change = self._guides.removals.change_of(folder) if self._guides.removals else None
        names = {basename(path) for path in change.deleted if is_within(path, folder)} if change else set()
        return names == {".gitignore"}

    def _is_built_by_its_code(self, citation: Citation, absence: Absence) -> bool:
        """A tool's own guide tells which paths the tool uses, and those lie in whatever project it is run on."""
        scope, written = self._page.scope, citation.written.removeprefix("./").rstrip("/")
        if not (self._page.is_rule and scope and "/" in written) or is_within(absence.path, scope):
            return False
        if citation.is_naming_scheme:
            written = "".join(written.partition("/")[:2]) + written.split("/")[1]
        return any(written in text for text in self._strings_in_scope)

    @cached_property
    def _strings_in_scope(self) -> list[str]:
        snapshot = self._guides.snapshot
        sources = [path for path in snapshot.files_under(self._page.scope) if SOURCE_FILE.fullmatch(path)]
        own = [path for path in sources if not re.search(r"(?i)test|spec", path.removeprefix(self._page.scope))]
        texts = (snapshot.peek(path).decode(errors="replace") for path in own if len(own) <= _FILES_OF_A_TOOL)
        return ["\n".join(_STRING.findall(text)) for text in texts]

    def _doubt(self, suspect: _Suspect) -> Reason | None:
        citation, absence, claim = suspect
        form, is_nested, is_example = citation.passage.form, "/" in citation.path, claim.stance is Stance.EXAMPLE
        if absence.meant and f"`{absence.meant}`" in citation.passage.block.text:  # the places where it may be
            return Reason("withheld.said-alternative")
        is_in_a_sentence = form is Form.PROSE and citation.passage.text != citation.passage.block.text
        if is_in_a_sentence and not citation.is_plainly_a_path:  # "which docs/examples to update"
            return Reason("withheld.may-not-be-a-path")
        if absence.past is Past.NAMED and (self._page.is_rule or not is_example):
            return None
        if form is Form.TREE and not self._page.guide:
            return Reason("withheld.tree-outside-guide")
        if form is Form.TREE and not self._neighbours.is_sound(citation):
            return Reason("withheld.tree-mostly-missing")
        if absence.proof is Proof.CASE:
            if not citation.is_plainly_a_path or not is_nested or form is Form.PROSE:
                return Reason("withheld.may-not-be-a-path")
            return claim.excuse if is_example else None
        is_among_real = self._is_among_real(citation)
        once_existed = absence.past is Past.EXISTED and (is_nested or (self._page.is_rule and not is_example))
        if not (is_among_real or (once_existed and self._page.guide) or self._is_about_this_project(absence)):
            return Reason("withheld.page-about-another-project")
        if is_example and not is_among_real and not (once_existed and self._page.is_rule):
            return claim.excuse
        if once_existed and (citation.is_plainly_a_path or (is_nested and self._page.is_rule)):
            return Reason("withheld.settings-of-any-tool") if citation.path[0] == "." and not is_nested else None
        if absence.proof is Proof.DELETED:
            return Reason("withheld.only-history-knows-it")
        return self._doubt_by_name(citation, absence) or self._doubt_by_proof(citation, absence)

    def _doubt_by_name(self, citation: Citation, absence: Absence) -> Reason | None:
        ours = ("../", *(_OUR_DOT_FOLDERS if self._page.guide else ()))
        if citation.path.startswith(".") and not citation.path.startswith(ours):
            return Reason("withheld.settings-of-any-tool")
        if citation.is_made_up:
            return Reason("withheld.made-up-name")
        if citation.is_naming_scheme and not absence.meant:
            return Reason("withheld.naming-scheme")
        if citation.written.startswith("/") and not self._page.is_rule and not absence.meant:
            return Reason("withheld.may-not-be-a-path")
        return None

    def _doubt_by_proof(self, citation: Citation, absence: Absence) -> Reason | None:
        passage = citation.passage
        if absence.proof is Proof.HINT and not (self._page.is_rule and (absence.meant or self._found >= self._lost)):
            return Reason("withheld.no-sign-it-was-here")
        if citation.is_argument:
            is_placed = self._page.is_rule and absence.proof is Proof.PARENT
            is_particular = is_placed and (citation.is_particular_test or self._was_split(absence.path))
            is_input = passage.text.count(basename(citation.path)) == 1
            is_sure = is_input and (is_particular or absence.proof is Proof.MOVED)
            return None if is_sure else Reason("withheld.argument-of-command")
        is_deep = citation.path.count("/") > 1 and passage.form is Form.CODE and not citation.may_be_a_symbol
        is_a_path = citation.is_plainly_a_path or (is_deep and absence.proof is not Proof.HINT)
        return None if is_a_path else Reason("withheld.may-not-be-a-path")

    def _was_split(self, path: str) -> bool:
        """A test whose subject now has a folder beside it, as `test_storage.py` has in `storage/`."""
        subject, count = _TEST_AFFIX.subn("", basename(path).removesuffix(suffix_of(path)))
        names = (subject, basename(path).removesuffix(suffix_of(path)))
        return bool(count and subject) and any(self._guides.snapshot.is_dir(under(parent(path), one)) for one in names)

    def _has_support(self, suspect: _Suspect) -> bool:
        """Some fact speaks for its having been real. A folder that never was may only be where things are to go."""
        citation, absence, _ = suspect
        if absence.past is Past.NAMED or citation.is_run or citation.is_argument or self._is_among_real(citation):
            return True
        if is_unread(citation.passage) and not suffix_of(absence.path):
            return False  # written while it was missing, in words that may say so
        if absence.past or absence.meant:
            return True
        if self._neighbours.is_among_patterns(citation):
            return False
        snapshot, folder = self._guides.snapshot, parent(self._locator.topmost_missing(absence.path))
        if not citation.is_folder and (suffix := suffix_of(absence.path)):
            return any(path.endswith(suffix) for path in snapshot.files_under(folder))
        return bool(folder) and any(map(SOURCE_FILE.fullmatch, snapshot.files_under(folder)))

    def _is_about_this_project(self, absence: Absence) -> bool:
        """A Rule is taken to be. Other pages must show it, by naming more paths that exist than that do not."""
        page = self._page
        if page.is_rule:
            return self._lost <= 3 * (self._found + 1)
        is_own_file = basename(page.path) == "SKILL.md" and absence.base == parent(page.path) and is_doc(absence.path)
        return is_own_file or self._lost <= (self._found + 1 if page.guide else self._found / 2)

    def _drift(self, suspect: _Suspect, *, is_bad_map: bool) -> Drift:
        citation, absence, claim = suspect
        written, is_tree = citation.written, citation.passage.form is Form.TREE
        is_command = citation.is_run and absence.proof is not Proof.DELETED and self._page.guide is not None
        meant = written_from(absence.base, absence.meant) if absence.meant else ""
        is_misspelt = absence.proof is Proof.CASE
        message = Reason("drift.misspelt-path" if is_misspelt else "drift.dead-path", path=written, meant=meant)
        rule = FindingRule.STALE_COMMAND if is_command else FindingRule.STALE_PATH
        snapshot = self._guides.snapshot
        suggestion = respelt(written, absence.base, absence.path, absence.meant, snapshot) if absence.meant else ""
        is_slight = not (is_bad_map or absence.past) if is_tree else claim.stance is Stance.EXAMPLE
        # Without history, too little is known to tell.
        is_unsupported = not (is_slight or is_tree or self._guides.history is None or self._has_support(suspect))
        if absence.past and citation.is_folder and (removals := self._guides.removals):
            is_slight = is_slight or removals.is_drained(absence.path)
        return Drift(
            finding=new_finding(rule, self._page.path, citation.line, written, message, suggestion),
            exposure=self._page.exposure,
            cause=self._locator.topmost_missing(absence.path),
            gone=absence.path,
            base=absence.base,
            fails_when_obeyed=citation.is_run,
            is_doubtful=not (absence.past or absence.meant or is_tree or self._is_among_real(citation))
            and (absence.proof is Proof.HINT or is_unread(citation.passage)),
            is_in_passing=self._neighbours.is_listed_with_real(citation) and _only_describes(citation),
            is_trivial=is_slight or is_unsupported or citation.is_in_a_sample,
            is_unsupported=is_unsupported,
            is_certain=bool(suggestion) and absence.proof is not Proof.HINT,
        )
