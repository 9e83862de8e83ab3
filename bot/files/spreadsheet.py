"""CSV as spreadsheets save it, and as they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable

from msgspec import Struct

from bot.rules.errors import Problems, Refusal
from bot.rules.words import fold

MAX_ROWS = 500
MAX_COLUMNS = 250
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 30
_NOTHING = {"", "-", "–", "—", "n/a", "#n/a", "none", "null"}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


class Row(Struct):
    number: int
    cells: dict[str, str]
    """By folded heading; an empty cell is left out."""
    columns: set[str] = set()


def read_rows(text: str, problems: list[str]) -> tuple[list[str], list[Row]]:
    """The headings and the rows below them. The heading row is the first with a column called name."""
    _, _, delimiter, start = max(_header(text, delimiter) for delimiter in _DELIMITERS)
    if start < 0:
        raise Problems(["No row has a column called “name”. Export first, to see the columns."])
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    headings: list[str] = []
    rows: list[Row] = []
    number = 0
    try:
        for number, record in enumerate(reader, 1):
            cells = [cell.strip() for cell in record]
            if number == start + 1:
                headings = _headings(cells, number, problems)
            elif cells[:1] == ["```"]:
                continue
            elif headings and any(cells) and [fold(cell) for cell in cells[:MAX_COLUMNS]] != headings:
                rows.append(_row(number, headings, cells, problems))
            if len(rows) > MAX_ROWS:
                raise Refusal(f"That file has more than the limit of {MAX_ROWS} rows.")
    except csv.Error as error:
        problems.append(f"Row {number + 1}: a quotation mark is unclosed or misplaced, or a cell is huge ({error}).")
    if not rows and not problems:
        problems.append("There are no rows below the headings.")
    return [heading for heading in headings if heading and not heading.startswith("#")], rows


def write_rows(rows: list[dict[str, str]], first: Iterable[str] = ("name",), last: Iterable[str] = ()) -> bytes:
    last = list(last)
    middle = [heading for row in rows for heading in row if heading not in last]
    headings = list(dict.fromkeys([*first, *middle, *last]))
    out = io.StringIO(newline="")
    lines = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
    csv.writer(out).writerows(map(_as_text, line) for line in lines)
    # The byte-order mark is how Excel knows that it is UTF-8.
    return out.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _header(text: str, delimiter: str) -> tuple[int, int, str, int]:
    """The width of the widest early row that could be the headings, with this delimiter, and its index."""
    records = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=delimiter, skipinitialspace=True)
    found = [(0, 0, delimiter, -1)]
    for index, record in zip(range(_TITLE_ROWS), records, strict=False):
        if "name" in (cell.strip().casefold() for cell in record):
            found.append((min(2, sum(bool(cell.strip()) for cell in record)), -index, delimiter, index))
    return max(found)


def _headings(cells: list[str], number: int, problems: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MAX_COLUMNS:
        raise Refusal(f"That file has more than the limit of {MAX_COLUMNS} columns.")
    headings = [fold(cell[:100]) for cell in cells]
    for heading in dict.fromkeys(heading for heading in headings if heading and headings.count(heading) > 1):
        problems.append(f"Row {number}: two columns are called “{heading}”.")
    return headings


def _row(number: int, headings: list[str], cells: list[str], problems: list[str]) -> Row:
    if any(cells[len(headings) :]) or any(cell and not heading for heading, cell in zip(headings, cells, strict=False)):
        problems.append(f"Row {number}: a cell has no heading above it. Text with a comma needs quotation marks.")
    values = {}
    for heading, cell in zip(headings, cells, strict=False):
        stated = cell if heading in ("name", "notes") else cell.casefold() not in _NOTHING
        if stated and heading[:1] not in ("", "#"):
            values[heading] = cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
    return Row(number, values)
