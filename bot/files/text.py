"""Bytes as text."""

from pathlib import Path

# A bot that is never given a file doesn't hold it in memory.
lazy from bs4.dammit import UnicodeDammit

from bot.rules.errors import Refusal

MAX_FILE_BYTES = 2_000_000


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"That file has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}.")


def decode_text(data: bytes) -> str:
    check_size(len(data))
    # A byte-order mark, else UTF-8, else what spreadsheets on Windows save. Statistical guessing garbles short files.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise Refusal("That file is not text. Save it as UTF-8 text or, from a spreadsheet, as CSV.")
    return text


def read_text(file: Path) -> str:
    check_size(file.stat().st_size)
    return decode_text(file.read_bytes())
