"""A writer's own words, with their bold, italics, underline, strike-through and spoilers, and no other markdown.

Only marks that pair up are kept, and they are written out afresh, so none can reach beyond the text, even if it is cut.
"""

import re
from functools import lru_cache

from bot.render.text import escape, length, shorten
from bot.rules.words import one_line

_TOKEN = re.compile(r"(\\[^\w\s]|\\_|\|\||~~|\*{1,3}|_{1,3})")
_SPOILER, _ITALIC = "||", "*"
_CLOSERS = 14
"""Room for one of each mark, and the gaps between them."""


def quoted(text: str, limit: int, lead: str = "") -> str:
    """One line. The bar of a quotation runs down all of it, so that no part can pass for the bot's own words."""
    return f"> {lead}{_prose(one_line(text).strip(), limit - length(lead) - 2) or chr(0x200B)}"


@lru_cache(maxsize=64)
def _prose(text: str, limit: int) -> str:
    written: list[str] = []
    opened: list[str] = []
    room = limit - _CLOSERS
    for piece, is_mark in _pieces(text):
        shown = _gap(written) + piece if is_mark else _plain(piece)
        room -= length(shown)
        if room < 1:
            written.append("…" if is_mark else shorten(shown + "…", room + length(shown)))
            return "".join(written) + "\u200b".join(reversed(opened))
        written.append(shown)
        if is_mark:
            opened = opened[:-1] if piece in opened else [*opened, piece]
    return "".join(written)


def _plain(piece: str) -> str:
    """What follows a mark may be read as the start of a line, where a heading can stand after a space."""
    return " " * piece[0].isspace() + escape(piece.lstrip())


def _gap(written: list[str]) -> str:
    """Discord would read marks that touch as other marks, and takes even an escaped | or ~ as half of a closing one."""
    return "\u200b" if written and written[-1][-1] in "*_~|" else ""


def _pieces(text: str) -> list[tuple[str, bool]]:
    """Runs of plain text, and the marks between them."""
    tokens, marks = _paired(text)
    pieces: list[tuple[str, bool]] = []
    for index, token in enumerate(tokens):
        if index in marks:
            pieces.append((_meaning(token), True))
        elif pieces and not pieces[-1][1]:
            pieces[-1] = (pieces[-1][0] + token, False)
        elif token:
            pieces.append((token, False))
    return pieces


def _meaning(mark: str) -> str:
    return _ITALIC if mark == "_" else mark


def _paired(text: str) -> tuple[list[str], set[int]]:
    """The tokens, and which of them are marks that pair up. Where two pairs cross, a spoiler wins."""
    parts = _TOKEN.split(text)
    tokens, paired = parts[:1], set[int]()
    opened: list[int] = []
    spoilers, end = parts[1::2].count(_SPOILER) // 2 * 2, len(parts[0])
    for run, words in zip(parts[1::2], parts[2::2], strict=True):
        before, after = text[end - 1 : end] or " ", text[end + len(run) :][:1] or " "
        end += len(run) + len(words)
        if run[0] == "\\" or (run == _SPOILER and (spoilers := spoilers - 1) < 0):
            tokens.append(run.removeprefix("\\") + words)
            continue
        halves = [run[:2], run[2]] if len(run) == 3 else [run]
        for mark in reversed(halves) if opened and tokens[opened[-1]] == run[0] else halves:
            stack = [tokens[index] for index in opened]
            if mark in stack and _is_edge(mark, before, after):
                depth = stack.index(mark)
                if _SPOILER not in stack[depth + 1 :]:
                    paired |= {opened[depth], len(tokens)}
                    del opened[depth:]
            elif _meaning(mark) not in map(_meaning, stack) and _is_edge(mark, after, before):
                opened.append(len(tokens))
            tokens.append(mark)
        tokens.append(words)
    return tokens, paired


def _is_edge(mark: str, inside: str, outside: str) -> bool:
    """Italics must touch their words, and an underscore within a word is only an underscore."""
    return len(mark) > 1 or not (inside.isspace() or (mark == "_" and outside.isalnum()))
