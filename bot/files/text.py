"""Bytes as text."""

from charset_normalizer import from_bytes

from bot.rules.errors import Refusal

# What editors and spreadsheets save. Naming them keeps short files from being taken for something exotic.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode_text(data: bytes) -> str:
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if found is None:
        raise Refusal("That file is not text. Save it as UTF-8 and try again.")
    return str(found)
