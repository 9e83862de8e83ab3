"""Telling a label after numeric dice from notation that went wrong."""

import re
from difflib import get_close_matches

from bot.rules.dice.label import join_label
from bot.rules.errors import Refusal, Unclear

EDGE = r"(?:adv(?:antage)?|dis(?:adv(?:antage)?)?)(?![a-z])"

_EDGE_WORD = re.compile(rf"(?:\bwith )?\b{EDGE}", re.IGNORECASE)
_UNKNOWN_NOTATION = re.compile(r"[!%^=]|[.,]\d|(?:[<>]=?|r[or]?[<>]?|e|m[ia]n?x?) ?\d", re.IGNORECASE)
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
    if _UNKNOWN_NOTATION.match(words):
        raise Refusal(f"“{words.split()[0]}” isn't dice notation. A label can follow #.", as_label)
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
