"""The words of pool text, a Universe's own among them, and cutting text into those words."""

import re
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from typing import Literal

from msgspec import Struct

from bot.rules.dice.letters import RUN
from bot.rules.dice.pool import DICE, DIFFICULTIES, Die
from bot.rules.dice.symbols import SYMBOLS
from bot.rules.words import counted, fold

Kind = Literal[
    "number", "rating", "run", "name", "skill", "difficulty", "side", "shift",
    "plus", "minus", "remove", "auto", "die", "symbol", "comma", "unknown", "end",
]  # fmt: skip


class Meaning(Struct, frozen=True):
    """The value is a number's digits, a canonical skill or difficulty, or the field of Part a shift sets.

    A name is that of a die, of a symbol or, like "boon", of both.
    """

    kind: Kind
    value: str = ""
    die: Die | None = None
    symbol: str = ""
    plural: bool = False


class Token(Struct):
    kind: Kind
    key: str
    start: int
    end: int
    meaning: Meaning = Meaning("unknown")


# A word is anything but ASCII digits and punctuation, since \w misses the vowel marks of many scripts.
_PIECE = re.compile(
    r"(?P<word>[^\x00-&(-@\[-`{-\x7f−–—]+)|(?P<rating>[0-9]+ ?/ ?[0-9]+)|(?P<number>[0-9]+)"
    r"|(?P<plus>\+)|(?P<minus>[-−–—])|(?P<comma>[,;&])|(?P<unknown>[^\s():_])"
)
_PIECE_KINDS: dict[str | None, Kind] = {
    "rating": "rating",
    "number": "number",
    "plus": "plus",
    "minus": "minus",
    "comma": "comma",
}
_KEYWORDS: dict[Kind, tuple[str, ...]] = {
    "side": ("difficulty", "the difficulty"),
    "plus": ("plus",),
    "remove": ("remove", "minus"),
    "auto": ("auto", "automatic"),
    "die": ("die", "dice"),
    "symbol": ("symbol", "symbols"),
    "comma": ("and", "with", "vs", "versus", "against"),
}
_NUMBERS = {"one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "four": 4, "five": 5}
_HABITS: dict[Die, tuple[str, ...]] = {
    "mastery": ("yellow", "proficiency"),
    "ability": ("green",),
    "boon": ("blue", "boost"),
    "crisis": ("red", "challenge"),
    "trial": ("purple",),
    "bane": ("black", "setback"),
}


def _pieces(text: str) -> list[Token]:
    pieces = []
    for found in _PIECE.finditer(text):
        typed = found[0]
        key = typed.lower() if typed.isascii() else fold(typed)
        pieces.append(Token(_PIECE_KINDS.get(found.lastgroup, "unknown"), key, found.start(), found.end()))
    return pieces


def _key(spelling: str) -> str:
    if spelling.isascii() and spelling.isalpha():
        return spelling.lower()
    return " ".join([piece.key for piece in _pieces(spelling) if piece.kind != "minus"])


def _names(dice: Iterable[tuple[Die, str]], symbols: Iterable[tuple[str, str]]) -> dict[str, Meaning]:
    die_named = {_key(name).removesuffix(" die"): die for die, name in dice}
    symbol_named = {_key(name): SYMBOLS[symbol] for symbol, name in symbols}
    singular, plural = {}, {}
    for key in [*die_named, *symbol_named]:
        die, symbol = die_named.get(key), symbol_named.get(key, "")
        singular[key] = Meaning("name", die=die, symbol=symbol)
        plural[counted(2, key).removeprefix("2 ")] = Meaning("name", die=die, symbol=symbol, plural=True)
    return plural | singular


def _standard() -> dict[str, Meaning]:
    words = _names([(die, die) for die in DICE], [(symbol, symbol) for symbol in SYMBOLS])
    words["crises"] = words.pop("crisises")
    words |= {word: Meaning(kind) for kind, keywords in _KEYWORDS.items() for word in keywords}
    words |= {word: Meaning("number", str(value)) for word, value in _NUMBERS.items()}
    words |= {name.lower(): Meaning("difficulty", name) for name in DIFFICULTIES}
    for verb in ("upgrade", "downgrade"):
        for form in (verb, f"{verb}s", f"{verb}d"):
            words[form] = Meaning("shift", verb)
            for phrase in (f"{form} difficulty", f"{form} the difficulty", f"difficulty {form}"):
                words[phrase] = Meaning("shift", f"{verb}_difficulty")
    return words


def _openings(keys: Iterable[str]) -> set[str]:
    """The unfinished phrases, which say when it is worth reading on."""
    return {key[: space.start()] for key in keys if " " in key for space in re.finditer(" ", key)}


_STANDARD = _standard()
_HABIT_NAMES = _names([(die, name) for die, names in _HABITS.items() for name in names], [])


class Vocabulary:
    """When spellings clash, standard words win, then the Universe's names, skills, colours and letters."""

    def __init__(
        self,
        skills: Mapping[str, str] | None = None,
        dice: Mapping[Die, str] | None = None,
        symbols: Mapping[str, str] | None = None,
    ) -> None:
        self._reserved = _names((dice or {}).items(), (symbols or {}).items()) | _STANDARD
        self._words = _HABIT_NAMES | self._reserved
        self._openings = _openings(self._words)
        self._learn(skills or {})

    def with_skills(self, names: Collection[str]) -> Vocabulary:
        if not names:
            return self
        wider = copy(self)
        wider._learn({name: name for name in names})
        return wider

    def _learn(self, skills: Mapping[str, str]) -> None:
        words = {
            key: Meaning("skill", name)
            for spelling, name in skills.items()
            if (key := _key(spelling)) and key not in self._reserved
        }
        # New containers, since copies share the old ones.
        self._words = self._words | words
        self._openings = self._openings | _openings(words)

    def spellings(self, *kinds: Kind) -> dict[str, Meaning]:
        return {key: meaning for key, meaning in self._words.items() if meaning.kind in kinds}

    def tokens(self, text: str) -> list[Token]:
        """The longest known phrases in the text, then an end token."""
        pieces = _pieces(text)
        tokens = []
        position = 0
        while position < len(pieces):
            token = pieces[position]
            meaning = self._words.get(token.key) if token.kind == "unknown" else None
            if token.key in self._openings and (phrase := self._phrase(pieces, position)):
                position, token.key = phrase
                token.end, meaning = pieces[position].end, self._words[token.key]
            if meaning:
                token.kind, token.meaning = meaning.kind, meaning
            elif token.kind == "unknown" and RUN.fullmatch(token.key):
                token.kind = "run"
            tokens.append(token)
            position += 1
        return [*tokens, Token("end", "", len(text), len(text))]

    def _phrase(self, pieces: list[Token], start: int) -> tuple[int, str] | None:
        key, longest = pieces[start].key, None
        for position in range(start + 1, len(pieces)):
            if pieces[position].kind == "minus":
                continue
            key = f"{key} {pieces[position].key}"
            if key in self._words:
                longest = position, key
            if key not in self._openings:
                break
        return longest
