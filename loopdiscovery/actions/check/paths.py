"""Words for a path that a setting names and that is gone."""

from loopdiscovery.assets.references.suggestions import case_variant, likely_meant
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.syntax.globs import is_glob


def no_such_file(path: str, survey: Survey) -> str:
    """Nothing, when it is there."""
    snapshot = survey.snapshot
    if snapshot.exists(path):
        return f"the settings exclude {path}" if survey.settings.excludes(path) else ""
    if is_glob(path):
        return f"nothing matches {path}"
    meant = case_variant(snapshot, path) or likely_meant(snapshot, "", path, path)
    return f"{path} does not exist" + (f". Did you mean `{meant}`?" if meant else "")
