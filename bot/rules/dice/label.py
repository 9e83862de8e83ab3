"""Parting dice text from the label that follows its #."""

import re

from bot.rules.dice.limits import MAX_TEXT
from bot.rules.words import tidy

# The # of a channel mention, <#123>, belongs to the mention.
_MARK = re.compile(r"(?<!<)#")


def split_label(text: str) -> tuple[str, str]:
    text = tidy(text, "dice text", MAX_TEXT)
    mark = _MARK.search(text) if "#" in text else None
    if not mark:
        return text, ""
    return text[: mark.start()].rstrip(), tidy(text[mark.end() :].lstrip(), "label")


def join_label(dice: str, *labels: str) -> str:
    label = " ".join(filter(None, labels))
    return " ".join((f"{dice} # {label}" if label else dice).split())
