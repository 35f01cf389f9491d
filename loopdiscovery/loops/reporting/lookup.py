"""The loop that a user names on the command line."""

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.leads.explaining import lead_dossier
from loopdiscovery.loops.rank import handoffs
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.plain_text import counted


def find_loop(analysis: Analysis, rank_or_id: str, *, or_lead: bool = False) -> Dossier:
    """A handoff by its rank, or any loop by its id or the start of it."""
    wanted = rank_or_id.strip().lower()
    if wanted.isdecimal():
        shown = {str(rank): dossier for rank, dossier in enumerate(handoffs(analysis.dossiers), 1)}
        if wanted in shown:
            return shown[wanted]
        problem = f"there is no handoff {wanted}: this run has {counted(len(shown), 'handoff')}"
    else:
        matches = [dossier for dossier in analysis.dossiers if wanted and dossier.loop.id.startswith(wanted)]
        leads = [lead for lead in analysis.leads if wanted and lead.id.startswith(wanted) and not matches]
        if leads and not or_lead:
            raise LoopDiscoveryError(f"`{rank_or_id}` is a lead, not yet a loop. `review confirm` makes it one.")
        matches += map(lead_dossier, leads)
        if len(matches) == 1:
            return matches[0]
        problem = f"{'more than one' if matches else 'no'} loop has the id `{rank_or_id}`"
    raise LoopDiscoveryError(f"{problem}. `discover --all` lists the ids; give both commands the same scope options.")
