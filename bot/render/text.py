"""Users' text as text, and lines within Discord's limits."""

import re
from functools import lru_cache

from bot.rules.words import one_line

DESCRIPTION_LIMIT = 4096
FIELD_LIMIT = 1024
TITLE_LIMIT = 256
HEADLINE_LIMIT = 100

# discord.py's escape_markdown leaves mentions, timestamps and the inside of masked links live.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]]|:(?=//|\w+:)|^[#-]|(?<=^[0-9])\.(?= )", re.MULTILINE)
_MARKS = re.compile(r"(\\.)|[*_~`]+")
# In content, unlike in an embed, Discord unfolds an invitation even if it has no https://.
_ADDRESS = re.compile(r"\.[a-z]+(?=/)", re.IGNORECASE)


@lru_cache(maxsize=1024)
def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", "\n".join(map(one_line, text.split("\n")))).replace("@", "@\u200b")


def unmarked(markdown: str) -> str:
    """Without the bot's own marks. What was escaped stays escaped."""
    return _MARKS.sub(r"\1", markdown)


def as_headline(markdown: str) -> str:
    """One short line that reads well raw."""
    return shorten(_ADDRESS.sub("\\g<0>\u200b", unmarked(markdown.partition("\n")[0])), HEADLINE_LIMIT)


def code(text: str) -> str:
    return f"`{text.replace('`', 'ˋ').replace('@', '@' + chr(0x200B))}`"


def length(text: str) -> int:
    """As Discord may count it: a character beyond the basic plane is two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def shorten(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore").rstrip("\\") + "…"


def pages(lines: list[str], limit: int) -> list[list[str]]:
    filled: list[list[str]] = [[]]
    used = 0
    for line in (shorten(line, limit) for line in lines):
        if used + length(line) > limit:
            filled.append([])
            used = 0
        filled[-1].append(line)
        used += length(line) + 1
    return filled


def fit(lines: list[str], limit: int, more: str = "… and {} more lines") -> str:
    """As many whole lines as there is room for, and a count of the rest."""
    text = "\n".join(lines)
    if length(text) <= limit:
        return text
    lines = text.split("\n")
    kept = pages(lines, limit - len(more) - 6)[0]
    return "\n".join([*kept, more.format(len(lines) - len(kept))] if len(kept) < len(lines) else kept)
