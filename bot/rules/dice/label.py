"""Parting dice text from the label that follows its #."""

import re

from bot.rules.dice.limits import MAX_TEXT
from bot.rules.words import tidy

# The # of a channel mention, <#123>, belongs to the mention.
_MARK = re.compile(r"(?<!<)#")

# The dashes and full-width signs that phones and PDFs give, where they stand before a number or a die.
_ODD_SIGN = re.compile(r"[‐‑‒―﹣－➖＋﹢➕＊／](?= ?(?:[0-9(]|d[0-9%]))")
_PLAIN_SIGN = dict.fromkeys("＋﹢➕", "+") | {"＊": "*", "／": "/"}


def plain_signs(text: str) -> str:
    if text.isascii():
        return text
    dice, mark, label = text.partition("#")
    return _ODD_SIGN.sub(lambda sign: _PLAIN_SIGN.get(sign[0], "-"), dice) + mark + label


def split_label(text: str) -> tuple[str, str]:
    text = tidy(text, "dice text", MAX_TEXT)
    mark = _MARK.search(text) if "#" in text else None
    if not mark:
        return text, ""
    return text[: mark.start()].rstrip(), tidy(text[mark.end() :].lstrip(), "label")


def join_label(dice: str, *labels: str) -> str:
    label = " ".join(filter(None, labels))
    return " ".join((f"{dice} # {label}" if label else dice).split())
