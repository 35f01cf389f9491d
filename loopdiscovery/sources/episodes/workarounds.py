"""A prefix that agents keep finding for themselves, or a way around a Git hook that they keep taking."""

import re

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.claims.negation import is_negated_at
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.places import Hop
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Role
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.missing_facts import missing_fact, stated_fact
from loopdiscovery.sources.episodes.proposals import GONE, cite, covered, if_common
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass
from loopdiscovery.tools.catalogue.entry import Activity

_MANUALS = ("CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md", "README.md")


def for_workaround(cluster: Cluster, workload: Workload) -> Proposal:
    prefix, shown = cluster.signature.procedure, tuple(cluster.commands[:2])
    names = {"prefix": prefix, "commands": Reason("advice.these" if shown else "workaround.commands", commands=shown)}
    if is_bypass(prefix):
        return _bypass(cluster, workload, Reason("workaround.skips-hooks", **names))
    title = Reason("workaround.prefix", **names)
    written, guidance = rf"(?<!\w)(?-i:{re.escape(prefix.removesuffix('…'))})", workload.guidance
    if mention := next(iter(guidance.matching(written, cluster.host)), None):
        return covered(title, mention.owner, Reason("workaround.asks-for-it"))
    if mention := guidance.in_references(written):
        return stated_fact(cluster, workload, title=title, mention=mention)
    return missing_fact(
        cluster,
        workload,
        title=title,
        fact=Reason("workaround.when-to-prefix", **names),
        harm=if_common(Harm.SMALL, cluster, workload, is_costly=True),
    )


def _bypass(cluster: Cluster, workload: Workload, title: Reason) -> Proposal:
    word, inventory = cluster.signal.subject or cluster.signature.procedure, workload.survey.inventory
    if denial := next((one for one in inventory.denials if one.host == cluster.host and word in one.pattern), None):
        owner = Owner(AssetKind.GATE, denial.place.path, denial.place.line)
        keep = Reason("loop.keep", owner=owner)
        return Proposal(title=title, standing=Standing.OWNED, current=owner, fix=keep, done_if=GONE)
    guard = workload.hook_file(cluster.host)
    mention = next(iter(workload.guidance.naming(word, cluster.host)), None)
    hooks = [one for one in workload.survey.gates.gates if one.is_git_hook and one.wired]
    git_hook = next((Owner(AssetKind.GATE, one.path, one.line) for one in hooks), None)
    if mention and mention.insists:
        return Proposal(
            title=title,
            standing=Standing.AT_FAULT,
            current=git_hook or mention.owner,
            proposed=git_hook or mention.owner,
            harm=Harm.REWORK,
            why=Reason("workaround.ordered", owner=mention.owner),
            fix=Reason("workaround.mend-the-hook", hook=git_hook or Reason("workaround.the-hook"), owner=mention.owner),
            done_if=GONE,
            evidence=(cite(mention.owner, Reason("workaround.asks-for-it"), Role.PRIMARY),),
        )
    tests = _tests_at_commit(hooks) if "git commit" in cluster.commands else None
    if mention and not (mention.warns and (guard or tests)):
        return stated_fact(cluster, workload, title=title, mention=mention)
    ban = mention.owner if mention else _ban_in_manual(word, workload)
    harm = Harm.REWORK if ban else if_common(Harm.REWORK, cluster, workload)
    evidence = (cite(ban, Reason("workaround.forbids-it")),) if ban else ()
    if tests:
        hook = Owner(AssetKind.GATE, tests.place.path, tests.place.line)
        return Proposal(
            title=title,
            standing=Standing.AT_FAULT,
            current=hook,
            proposed=hook,
            harm=harm,
            why=Reason("workaround.runs-tests", owner=ban, hook=hook, command=tests.text),
            fix=Reason("workaround.lighten", path=hook.path, command=tests.text),
            done_if=GONE,
            evidence=(cite(hook, Reason("fixer.has", command=tests.text)), *evidence),
        )
    if guard is None and ban:
        return Proposal(
            title=title,
            standing=Standing.OWNED,
            current=git_hook or ban,
            proposed=git_hook,
            harm=harm,
            why=Reason("workaround.unstopped", owner=ban, hook=git_hook),
            fix=Reason("workaround.see-why", hook=git_hook or Reason("workaround.the-hook")),
            done_if=GONE,
            evidence=evidence,
        )
    if guard is None:
        unwritten = missing_fact(
            cluster, workload, title=title, fact=Reason("workaround.when-allowed", word=word), harm=harm
        )
        return replace(unwritten, why=Reason("workaround.unstopped", owner=None, hook=git_hook))
    return Proposal(
        title=title,
        standing=Standing.LACKING,
        current=ban,
        proposed=guard,
        harm=harm,
        why=Reason("workaround.unstopped", owner=ban, hook=git_hook),
        fix=Reason("workaround.refuse", word=word, path=guard.path),
        done_if=Reason("workaround.refused", word=word),
        evidence=evidence,
    )


def _ban_in_manual(word: str, workload: Workload) -> Owner | None:
    """What a project forbids its contributors holds for agents too, though no host loads the page."""
    for path in _MANUALS:
        for number, line in enumerate((workload.survey.snapshot.text(path) or "").split("\n"), 1):
            if word in line and is_negated_at(line, line.index(word)):
                return Owner(AssetKind.RULE, path, number)
    return None


def _tests_at_commit(hooks: list[Gate]) -> Hop | None:
    """The line with which a pre-commit hook starts tests, whatever is staged."""
    leaves = (leaf for hook in hooks if hook.name == "pre-commit" for leaf in hook.leaves)
    always = (leaf for leaf in leaves if leaf.chain and not leaf.is_conditional and not leaf.unless_staged)
    return next((leaf.chain[0] for leaf in always if leaf.activity is Activity.TEST), None)
