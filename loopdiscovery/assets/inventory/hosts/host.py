"""All that is known of one agent host."""

from msgspec import Struct

from loopdiscovery.assets.inventory.sighting import Source
from loopdiscovery.assets.references.imports import ImportStyle


class TextLimit(Struct, frozen=True):
    """How much always-loaded text a host takes."""

    allowed: int
    unit: str  # `bytes`, `characters` or `lines`
    applies_to: str = "file"  # or `chain`: all the files from the root down to the launch folder
    enforced: bool = True  # else it is the vendor's advice
    setting: tuple[str, str] | None = None  # the TOML file and key that change it


class HookFormat(Struct, frozen=True, kw_only=True):
    """How a new Hook is written down."""

    settings: str
    before_tool: str
    after_tool: str
    edit_tools: str  # a matcher
    shell_tool: str
    root: str = ""  # the project's folder, as a word of a command; none where Hooks start there
    is_flat: bool = False


class Host(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    homes: tuple[str, ...]  # the names of the folders and files that are its own
    sources: tuple[Source, ...]
    limits: tuple[TextLimit, ...] = ()
    imports: ImportStyle | None = None  # None when it leaves `@path` as text
    # Where something new would go.
    rule_file: str = "AGENTS.md"
    skill_folder: str = ".agents/skills"
    command_file: str = ""  # with `{}` for the command's name
    hook_format: HookFormat | None = None
