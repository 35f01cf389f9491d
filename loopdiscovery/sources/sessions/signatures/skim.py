"""Quick looks at shell text. Most calls only read files, and are not worth a parse."""

import re
from functools import lru_cache

from loopdiscovery.sources.sessions.signatures.words import INSPECTORS
from loopdiscovery.syntax.shell import SimpleCommand

_HEREDOC = re.compile(r"""(?<!<)<<-? ?(['"]?)(\w{1,40})\1""")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\`$]|\\.|\$(?!\())*+"|\\.""", re.S)
_HARMLESS_REDIRECTS = re.compile(r"\d?>&\d|[\d&]?> ?/dev/null")
_SEPARATORS = re.compile(r"[;&|\n]+")
_MAY_DO_MORE = re.compile(r"[>`(]|<<| -i\b| -exec| -delete")
_BARE = r"[\w@%+=:,./*^~-]"
_WORD = rf"""(?:{_BARE}++|'[^'\n\r]*+'|"[^"\\`$\n\r]*+")"""
_PLAIN_COMMAND = re.compile(rf"([a-z./][\w./-]*+(?: ++{_WORD}(?![^ ;]))*+)( 2>&1)? *+(&&|;|\||\Z) *+", re.ASCII)
_WORDS = re.compile(_WORD)
_SYNTAX = re.compile(
    r"(?:^|[;&|]) *+(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|function|select|in|time|coproc"
    r"|export|local|declare|readonly|typeset|unset|unsetenv)\b| =[=~]"
)
_GIT_LOOKS = ("git status", "git diff", "git log", "git show", "git blame", "git grep", "git ls-files", "git rev-parse")


def without_heredocs(text: str) -> str:
    """The text with each heredoc emptied: a body is a file or a message, and often most of the bytes."""
    kept, position = [], 0
    while "<<" in text and (opening := _HEREDOC.search(text, position)):
        body = text.find("\n", opening.end())
        closing = re.compile(rf"\n\t*{opening[2]}\r?$", re.M).search(text, body) if body >= 0 else None
        if not closing:
            break
        kept.append(text[position:body])
        position = closing.start()
    return "".join([*kept, text[position:]])


def plain_commands(text: str) -> list[SimpleCommand] | None:
    """What `simple_commands` would give for one line of literal words, pipes and lists. None for anything else."""
    commands, position = [], 0
    while match := _PLAIN_COMMAND.match(text, position):
        words = tuple(word[1:-1] if word[0] in "'\"" else word for word in _WORDS.findall(match[1]))
        commands.append(SimpleCommand(words, is_piped=match[3] == "|"))
        if not match[3]:
            return None if _SYNTAX.search(text) else commands
        position = match.end()
    return None


def may_hide_status(text: str) -> bool:
    return "|" in text or ";" in text or "\n" in text


@lru_cache(maxsize=4096)
def only_looks(text: str) -> bool:
    """Whether every command surely just prints what is there."""
    if text.partition(" ")[0] not in INSPECTORS and not text.startswith(_GIT_LOOKS):
        return False
    bare = _HARMLESS_REDIRECTS.sub("", _QUOTED.sub("_", text))
    if _MAY_DO_MORE.search(bare):
        return False
    commands = (command.strip() for command in _SEPARATORS.split(bare))
    return all(each.partition(" ")[0] in INSPECTORS or each.startswith(_GIT_LOOKS) for each in commands if each)
