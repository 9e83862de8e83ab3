"""Reading pools, modifiers and entered symbols from what people type."""

from msgspec import Struct

from bot.rules.dice.label import split_label
from bot.rules.dice.limits import MAX_SYMBOLS, MAX_TEXT, within
from bot.rules.dice.pool import Part
from bot.rules.dice.pool_questions import settle
from bot.rules.dice.pool_reader import PoolReader
from bot.rules.dice.pool_terms import EXAMPLE, value_of
from bot.rules.dice.vocabulary import Token, Vocabulary
from bot.rules.errors import Refusal
from bot.rules.facts import Fact
from bot.rules.words import suggestion, tidy

_BLANKS = ("blank", "blanks", "nothing", "none")
_RESULT_EXAMPLE = "2 success 1 boon 1 failure"


class PoolText(Struct, frozen=True):
    """A skill is only named here; its dice come from the character's sheet."""

    parts: list[Part]
    skill: str | None = None
    label: str = ""


def parse_pool(text: str, vocabulary: Vocabulary) -> PoolText:
    def parse(text: str) -> PoolText:
        dice, label = split_label(text)
        reader = PoolReader(dice, label, vocabulary, whole=True)
        parts = reader.parts("")
        if not reader.skill and not any(part.add or part.simple for part in parts):
            raise Refusal("There are no dice to roll.", EXAMPLE)
        return PoolText(parts, reader.skill, label)

    return settle(parse, text)


def parse_modifiers(text: str, vocabulary: Vocabulary, reason: str | Fact = "") -> list[Part]:
    def parse(text: str) -> list[Part]:
        dice, label = split_label(text)
        if label:
            raise Refusal("Modifiers take no label.", "+1 boon -1 bane")
        return PoolReader(dice, "", vocabulary, whole=False).parts(reason)

    return settle(parse, text) if text else []


def parse_symbols(text: str, vocabulary: Vocabulary) -> str:
    """The symbols read off real dice, as the letters of SYMBOLS in the order typed."""
    text = tidy(text, "result", MAX_TEXT)
    if text == "0":
        return ""
    tokens = vocabulary.tokens(text)
    if all(token.kind in ("comma", "plus", "end") for token in tokens):
        raise Refusal("Type the symbols that the dice show, or “blank”.", _RESULT_EXAMPLE)
    symbols = ""
    number: Token | None = None
    uncounted = False
    for token in tokens:
        if symbol := token.meaning.symbol:
            count = value_of(number) if number else 1
            if uncounted and count != 1 and not token.meaning.plural:
                raise Refusal(f"The {count} could count either symbol. Add a comma.", "success, 2 boons")
            within(len(symbols) + count, MAX_SYMBOLS, "symbols")
            symbols += symbol * count
            number, uncounted = None, not number
        elif token.key in _BLANKS:
            number, uncounted = None, False
        elif token.kind not in ("number", "comma", "plus", "symbol", "end"):
            typed = text[token.start : token.end]
            names = [key for key, meaning in vocabulary.spellings("name").items() if meaning.symbol]
            raise Refusal(f"“{typed}” isn't a symbol.{suggestion(typed, [*names, 'blank'])}", _RESULT_EXAMPLE)
        elif number:
            raise Refusal(f"“{number.key}” needs a symbol after it.", _RESULT_EXAMPLE)
        elif token.kind == "number":
            number = token
        else:
            uncounted = False
    return symbols
