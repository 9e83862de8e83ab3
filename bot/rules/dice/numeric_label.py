"""Telling a label after numeric dice from notation that went wrong."""

import re
import unicodedata
from difflib import get_close_matches

from bot.rules.dice.label import join_label
from bot.rules.errors import Refusal, Unclear

EDGE = r"(?:adv(?:antage)?|dis(?:adv(?:antage)?)?)(?![a-z])"

_EDGE_WORD = re.compile(rf"(?:\bwith )?\b{EDGE}", re.IGNORECASE)
_OPERATOR_LETTERS = "[rkdetfsbhlw]|r[oar]|i[er]|ex|xo|m[ia]|min|max|[kd][hl]|c[sf]|df|ds|sf|ms|t[ln]|dc:?|vs[.]?|versus"
_OPERATOR_WORDS = (
    r"keep(?:ing)?|drop(?:ping)?|take|best|worst|highest|lowest|top|plus|minus|add|subtract|less|times|"
    r"divided|multiplied|over|under|above|below|min(?:imum)?|max(?:imum)?|floor|ceiling|target|count|success(?:es)?|"
    r"repeat"
)
_AMOUNT = r"(?:\d|(?:ones?|twos?|three|four|five|six(?:es)?|high(?:est)?|low(?:est)?|best|worst)\b)"
_UNKNOWN_NOTATION = re.compile(
    # What other dice bots read as an operator: at the start a sign or its letters, and anywhere its words.
    rf"^(?:[!%^=≤≥≠]|[.,]\d|[^\w\s#(\[\"'“‘@`] ?\d|(?:{_OPERATOR_LETTERS}) ?[<>=]* ?\d)"
    r"|^(?:[rekdhl]|r[or]|i[er]|kh|kl|halved?|half|doubled?|twice|sort(?:ed)?|unique|(?:high|low)(?:er|est)?|best|worst)$"
    r"|^[a-z]{1,3}\d+\b|\b\d*df\b|\b\d+x\b|(?<!\w)[/÷] ?\d"
    rf"|\b(?:{_OPERATOR_WORDS}) (?:by |the |of |on )?{_AMOUNT}"
    r"|\b(?:re-?roll(?:ing|s)?|explod(?:es?|ing))\b"
    r"|\b(?:[rket]|r[or]|i[er]|c[sf])[<>=]*\d+\b|(?<![\w#&@!])[<>]=? ?\d",
    re.IGNORECASE,
)
_STRANDED_NOTATION = re.compile(
    r"\b\d*d(?:\d+\b|%)|\b\d+d\d+|(?:[+*×]|(?<!\w)[-−–]) ?\d+|\b(?:x\d+|[kd][hl]\d+)\b", re.IGNORECASE
)
# Three letters are too few to compare by likeness: "add", "aid" and "die" are as near as any slip.
_SLIPS = {
    **dict.fromkeys(("avd", "dav", "vad", "advv", "addv", "aadv", "adb", "adc", "asv", "afv", "sdv"), "adv"),
    **dict.fromkeys(("dsi", "diss", "ddis", "diis", "disa", "disad", "disavd", "dadv"), "dis"),
}


def check_label(dice: str, words: str, label: str) -> None:
    """Refuse trailing words that look as if they were meant to change the roll."""
    as_label = join_label(dice, words, label)
    words = unicodedata.normalize("NFKC", words)
    if unknown := _UNKNOWN_NOTATION.search(words):
        quoted = words[unknown.start() : unknown.end()] + words[unknown.end() :].partition(" ")[0]
        raise Refusal(
            f"“{quoted}” looks like dice notation that this bot doesn't know, so nothing was rolled."
            " If it is a label, put # before it.",
            as_label,
        )
    if stranded := _STRANDED_NOTATION.search(words):
        raise Refusal(
            f"“{stranded[0]}” comes after the label has begun, so it wouldn't count. "
            "Put all the dice and numbers first, or start the label with #.",
            "1d8+2d6+3 # slashing and fire",
        )
    for word in words.split():
        if meant := _misspelt_edge(word.lower()):
            raise Refusal(
                f"“{word}” isn't dice notation. Did you mean “{meant}”? If it is a label, put # before it.",
                f"{dice} {meant}",
            )
    if edges := _EDGE_WORD.findall(words):
        applied = join_label(" ".join([dice, *edges]), _EDGE_WORD.sub("", words).strip(), label)
        raise Unclear(
            f"Does “{edges[0]}” change the roll, or is it part of the label?",
            [("It changes the roll", applied), ("It is part of the label", as_label)],
        )


def _misspelt_edge(word: str) -> str:
    if len(word) < 7 or word[0] not in "ad" or "v" not in word or _EDGE_WORD.match(word):
        return _SLIPS.get(word, "")
    return "".join(get_close_matches(word, ("advantage", "disadvantage"), n=1, cutoff=0.86))
