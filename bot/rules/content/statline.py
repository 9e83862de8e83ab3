"""Reading and writing stat lines such as `minion might 2 ranged 1 wounds 5`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bot.rules.content.universe import MAX_LINE, MAX_STAT_LINE
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Sheet
from bot.rules.words import MAX_NAME, pick, suggestion, tidy

MAX_STATS = 60
_LONGEST_PHRASE = 6
_SHORTEST_PREFIX = 3
_TOKEN = re.compile(r"[+-]?[0-9]+(?:[.,][0-9]+)?|[^\s0-9,;:=_/|.()+-]+|[()]")
_NUMBER = re.compile(r"[+-]?[0-9]")
_SCORE = re.compile(r"[1-9][0-9]\b")
# As a tracker shows a fresh character: Wounds 0/12, HP 20/20.
_FRESH_GAUGE = re.compile(r"(?<![0-9])(?:0/(?=[0-9])|([0-9]+)/(?=\1(?![0-9])))")
_QUOTED = re.compile(r'["“](.+?)["”](?:[\s,:]+|$)(.*)')


def tokens(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("’", "'")
    return _TOKEN.findall(re.sub(r"(?<!\S)([+-])\s+(?=[0-9])", r"\1", plain))


def phrases(names: Iterable[str], aliases: Mapping[str, str] | None = None) -> dict[str, str]:
    """Each name, under the spelling by which a Reader finds it."""
    spellings = {**(aliases or {}), **{name: name for name in names}}
    return {" ".join(tokens(spelling)).casefold(): name for spelling, name in spellings.items()}


class UnknownWord(Refusal):
    def __init__(self, word: str, message: str, example: str) -> None:
        super().__init__(message, example)
        self.word = word


class Reader:
    def __init__(self, text: str, example: str, limit: int = MAX_LINE) -> None:
        text = tidy(text, "stat line", limit)
        limits_only = _FRESH_GAUGE.sub("", text)
        self.words = tokens(limits_only)
        self.example = example
        if gauge := re.search(r"[0-9]+/[0-9]+", limits_only):
            raise self.refuse(f"“{gauge[0]}” is two numbers. State the limit alone, then use /damage.")
        if trailing := re.search(r"[0-9]+[-−+](?!\S)", text):
            raise self.refuse(f"“{trailing[0]}” has its sign at the end. Put it before the number.")

    def __bool__(self) -> bool:
        return any(word not in "()" for word in self.words)

    def refuse(self, message: str) -> Refusal:
        return Refusal(message, self.example)

    def take(self, known: Mapping[str, str]) -> str:
        """The longest known phrase that comes next, or nothing."""
        while self.words[:1] in (["("], [")"]):
            del self.words[0]
        for length in range(min(_LONGEST_PHRASE, len(self.words)), 0, -1):
            if name := known.get(" ".join(self.words[:length]).casefold()):
                del self.words[:length]
                return name
        return ""

    def keyword(self, known: Mapping[str, str], what: str) -> str:
        if name := self.take(known):
            return name
        if not self.words:
            raise self.refuse(f"The line ends where it needs a {what}.")
        word = self.words[0]
        if self.at_number:
            raise self.refuse(f"The number {word} has no name before it.")
        starts = {name for phrase, name in known.items() if phrase.startswith(word.casefold())}
        if len(starts) == 1 and len(word) >= _SHORTEST_PREFIX:
            del self.words[0]
            return starts.pop()
        raise UnknownWord(word, f"“{word}” is not a {what}.{suggestion(word, known.values())}", self.example)

    @property
    def at_number(self) -> bool:
        return bool(self.words and _NUMBER.match(self.words[0]))

    def decimal(self, name: str, low: float, high: float) -> float:
        if not self.at_number:
            instead = f", not “{self.words[0]}”" if self.words else ""
            raise self.refuse(f"“{name}” needs a number after it{instead}.")
        word = self.words.pop(0)
        if re.search(r"[.,][0-9]{3}$", word):
            raise self.refuse(f"“{word}” could be thousands or a decimal. Write it with no separator, or fewer digits.")
        value = float(word.replace(",", "."))
        if not low <= value <= high:
            raise self.refuse(f"“{name}” runs from {low:g} to {high:g}, not {word}.")
        return value

    def number(self, name: str, low: int, high: int) -> int:
        value = self.decimal(name, low, high)
        if not value.is_integer():
            raise self.refuse(f"“{name}” must be a whole number, not {value:g}.")
        return int(value)

    def linked_skill(self, known: Mapping[str, str]) -> tuple[str, str] | None:
        """A skill with its characteristic in brackets: `sailing (savvy)`."""
        for length, word in enumerate(self.words[:_LONGEST_PHRASE]):
            if _NUMBER.match(word):
                break
            if word == "(" and length and ")" in self.words[length:]:
                end = self.words.index(")", length)
                skill, characteristic = " ".join(self.words[:length]), " ".join(self.words[length + 1 : end])
                del self.words[: end + 1]
                return known.get(skill.casefold()) or tidy(skill, "skill", MAX_NAME).title(), characteristic
        return None


@dataclass
class Grammar:
    """The words of one kind of line in one Universe."""

    example: str
    numbers: dict[str, tuple[int, int]]
    aliases: dict[str, str] = field(default_factory=dict)
    kinds: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    characteristics: list[str] = field(default_factory=list)
    skill_range: tuple[int, int] = (0, 0)
    has_speed: bool = False
    scores_look_like_modifiers: bool = False

    def __post_init__(self) -> None:
        speed = ["speed"] if self.has_speed else []
        self.known = phrases([*self.tags, *self.kinds, *speed, *self.numbers], self.aliases)
        self.flags = phrases([*self.tags, *self.kinds])

    def read(self, name: str, text: str) -> Sheet:
        reader = Reader(text, self.example, MAX_STAT_LINE)
        stats: dict[str, int] = {}
        links: dict[str, str] = {}
        tags: list[str] = []
        kind, speed = "", None
        modifiers = self.characteristics if self.scores_look_like_modifiers else []
        while reader:
            flag = reader.take(self.flags) if not self._starts_number(reader) else ""
            if not flag and self.characteristics and (link := reader.linked_skill(self.known)):
                word = link[0]
                if word in self.characteristics or word.islower():
                    raise reader.refuse(f"“{word}” is not a skill, so it takes no characteristic.")
                links[word] = pick(link[1], self.characteristics, "characteristic")
            else:
                word = flag or reader.keyword(self.known, "stat")
            if word in stats or (word in self.kinds and kind) or (word == "speed" and speed is not None):
                raise reader.refuse(f"“{word}” clashes with an earlier part of the line.")
            if word in self.kinds:
                kind = word
            elif word in self.tags:
                tags.append(word)
            elif word == "speed":
                speed = reader.decimal(word, 0, 1000)
                reader.take(_METRES)
            elif word in modifiers and _SCORE.match(" ".join(reader.words)):
                score = reader.words[0]
                raise reader.refuse(f"“{word}” takes a modifier, not a score. If you mean it, write +{score}.")
            else:
                stats[word] = reader.number(word, *self.numbers.get(word, self.skill_range))
        if len(stats) > MAX_STATS:
            raise reader.refuse(f"A sheet holds at most {MAX_STATS} stats.")
        return Sheet(name, stats, links, kind, speed, list(dict.fromkeys(tags)))

    def _starts_number(self, reader: Reader) -> bool:
        """Whether a flag is only the first word of a longer stat, as Military is in Military History."""
        return self.known.get(" ".join(reader.words[:2]).casefold(), "") in self.numbers


_METRES = phrases(["m", "metres", "meters"])


def split_name(text: str, first_stat: re.Pattern[str], flags: Iterable[str] = ()) -> tuple[str, str]:
    """An item's name and the rest of its line. A flag with a capital letter stays in the name as well."""
    text = tidy(text, "stat line", MAX_LINE)
    if quoted := _QUOTED.fullmatch(text):
        return tidy(quoted[1], "name", MAX_NAME), quoted[2]
    found = first_stat.search(text)
    if not found:
        return tidy(text, "name", MAX_NAME), ""
    words, rest = text[: found.start()].rstrip(" ,:(").split(), text[found.start() :]
    known = {flag.casefold() for flag in flags}
    while len(words) > 1 and words[-1].strip(",") in known:
        rest = f"{words.pop()} {rest}"
    if words and words[-1].casefold() in known:
        rest = f"{words[-1]} {rest}"
    return tidy(" ".join(words).rstrip(",:"), "name", MAX_NAME), rest


def stat_pattern(names: Iterable[str], value: str = r"[+−-]?[0-9]") -> str:
    spelt = "|".join(re.escape(name).replace(r"\ ", " ").replace(r"\-", " ").replace(" ", "[ -]") for name in names)
    return rf"(?i:\b(?:{spelt})[\s:=]*(?:{value}))"


def item_line(name: str, rest: str, first_stat: re.Pattern[str], flags: Iterable[str] = ()) -> str:
    """The line that split_name takes apart again."""
    line = f"{name} {rest}"
    return line if split_name(line, first_stat, flags) == (name, rest) else f'"{name}" {rest}'


def stat_value(name: str, value: int) -> str:
    """A large modifier keeps its sign, without which it would read as a score."""
    return f"+{value}" if value >= 10 and not name.islower() else str(value)


def stats_line(sheet: Sheet) -> str:
    words = [sheet.kind.lower()] if sheet.kind else []
    for name, value in sheet.stats.items():
        link = f" ({sheet.links[name].lower()})" if name in sheet.links else ""
        words.append(f"{name.lower()}{link} {stat_value(name, value)}")
    if sheet.speed is not None:
        words.append(f"speed {sheet.speed:g}")
    return " ".join([*words, *(tag.lower() for tag in sheet.tags)])
