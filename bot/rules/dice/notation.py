"""Deciding whether dice text is a symbol pool or numeric dice."""

import re

from bot.rules.dice.label import plain_signs
from bot.rules.dice.letters import LETTERS
from bot.rules.dice.limits import MAX_TEXT
from bot.rules.dice.numeric_label import EDGE
from bot.rules.dice.numeric_notation import NumericText, parse_numeric
from bot.rules.dice.pool_notation import PoolText, parse_pool
from bot.rules.dice.vocabulary import Vocabulary
from bot.rules.errors import Unclear
from bot.rules.words import tidy

_ARITHMETIC = r"[-+*/()−–—×÷x\d ]"
_LETTER = f"[{''.join(LETTERS)}]"
_NUMERIC = re.compile(
    # Arithmetic that reaches a die, unless it is counted letters that start with d, as in 2d1c;
    rf"(?!\d*d[1-5]{_LETTER}(?:\d+{_LETTER})*(?:[ ,#]|$))(?:{_ARITHMETIC}|times|{EDGE})*d[\d%]"
    # or arithmetic alone, unless it starts with a pair of ratings, as in 3/2.
    rf"|(?!(?:10|\d) ?/ ?(?:10|\d)\b)(?=[^#]*\d){_ARITHMETIC}+(?:#|$)",
    re.IGNORECASE | re.ASCII,
)


def read_dice(text: str, vocabulary: Vocabulary) -> PoolText | NumericText:
    text = plain_signs(tidy(text, "dice text", MAX_TEXT))
    if _NUMERIC.match(text):
        return parse_numeric(text)
    try:
        return parse_pool(text, vocabulary)
    except Unclear as question:
        # Moving the first word to the label can leave text that looks numeric; a comma keeps it a pool.
        question.readings = [
            (button, f", {reading}" if _NUMERIC.match(reading) else reading) for button, reading in question.readings
        ]
        raise
