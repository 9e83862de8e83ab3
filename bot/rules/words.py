"""Matching and tidying what people type."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from bot.rules.errors import Refusal

MAX_NAME = 40
MAX_LABEL = 200
_ACCENTS = re.compile(r"[\u0300-\u036f]")

# Controls and direction overrides would let one person's text rearrange the line around it.
_LAYOUT_BREAKERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def tidy(text: str, what: str = "text", limit: int = MAX_LABEL) -> str:
    """One line with single spaces, refused if it is over the limit."""
    if len(text) > limit:
        raise Refusal(f"That {what} has {len(text)} characters; the limit is {limit}.")
    return " ".join(one_line(unicodedata.normalize("NFC", text)).split())


def one_line(text: str) -> str:
    return _LAYOUT_BREAKERS.sub(" ", text)


def fold(text: str) -> str:
    """The form in which names are compared: no case, and hyphens and underscores as spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return " ".join(text.casefold().replace("-", " ").replace("_", " ").split())


def matches(typed: str, names: Iterable[str], whole: bool = False) -> list[str]:
    """The names equal to what was typed or, failing that, those that start with it. Accents only break ties."""
    typed = one_line(typed)
    wanted, index = _key(typed), _index(tuple(names))
    if equal := index.get(wanted):
        return [name for name in equal if fold(name) == fold(typed)] or list(equal)
    return [] if whole else [name for key in index if wanted and key.startswith(wanted) for name in index[key]]


def resembling(typed: str, names: Iterable[str]) -> list[str]:
    """The names that a slip, a plural, a number or a missing word could have turned into what was typed."""
    wanted, index = _key(typed), _index(tuple(names))
    words = set(_unaccented(fold(typed)).split())
    keys = get_close_matches(wanted, index, n=5, cutoff=0.78)
    keys += [key for key, found in index.items() if words <= set(_unaccented(fold(found[0])).split())]
    return list(dict.fromkeys([*matches(typed, names), *(name for key in keys for name in index[key])]))


def _key(name: str) -> str:
    return _unaccented(fold(name)).replace(" ", "")


def _unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


@lru_cache(maxsize=64)
def _index(names: tuple[str, ...]) -> dict[str, list[str]]:
    """A file may look up thousands of names in the same list."""
    index: dict[str, list[str]] = {}
    for name in names:
        index.setdefault(_key(name), []).append(name)
    return index


def leading(text: str, names: Iterable[str]) -> tuple[str, str] | None:
    """The longest name that the text opens with, and the words after it."""
    words = text.split()
    for name in sorted(names, key=len, reverse=True):
        length = len(name.split())
        if fold(" ".join(words[:length])) == fold(name):
            return name, " ".join(words[length:])
    return None


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest name, with a leading space; empty if none is near."""
    by_key = {fold(name): name for name in names}
    close = get_close_matches(fold(typed)[:MAX_NAME], by_key, n=1, cutoff=0.6)
    return f" Did you mean “{by_key[close[0]]}”?" if close else ""


def pick(typed: str, names: Iterable[str], what: str) -> str:
    """The one name that was meant, in any letter case or by a unique prefix."""
    names = list(names)
    found = matches(typed, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"“{typed}” could be {listed(found, 'or')}. Type more of the name.")
    hint = suggestion(typed, names) or (f" Choose {listed(names, 'or')}." if names else "")
    raise Refusal(f"There is no {what} called “{typed}”.{hint}")


def listed(items: Iterable[str], joiner: str = "and", most: int = 12) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    if count == 1 or noun.endswith("Strain"):
        return f"{count} {noun}"
    if noun.endswith("Die"):
        return f"{count} {noun[:-1]}ce"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{count} {noun[:-1]}ies"
    return f"{count} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")
