"""Files that can be read in two ways, which the preview asks about."""

import re
from typing import Any, NamedTuple

from bot.files.spreadsheet import Row
from bot.rules.encounter.game import Game
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Sheet
from bot.rules.words import listed

_BARE = re.compile(r"\d{1,2}(?:[.,]0+)?")
_LIKELY_BONUS = 5
"""The most that a melee weapon is likely to add to Might. For a thrown one it is less."""
_LIKELY_THROWN_BONUS = 3
_LOWEST_SCORE = 3
_LOWEST_UNSIGNED_SCORE = 10


class Doubt(NamedTuple):
    question: str
    readings: list[tuple[str, dict[str, Any]]]
    """A button's label, and the fields of the request that choose its reading."""


def _number(cell: str) -> int | None:
    return int(float(cell.replace(",", "."))) if _BARE.fullmatch(cell) else None


def armor_notes(sheets: list[tuple[Sheet, Game]]) -> list[str]:
    """A file is taken at its word where a typed line would be refused, so the preview says what that means."""
    doubtful = []
    for sheet, game in sheets:
        try:
            game.parser.refuse_doubts(Sheet(""), sheet)
        except Refusal:
            doubtful.append(sheet.name)
    note = f"The resistance of {listed(doubtful, most=8)} is a total that leaves their armor out. To add, use “armor”."
    return [note] * bool(doubtful)


def settle_damage(rows: list[Row], game: Game, reading: str) -> Doubt | None:
    """A spreadsheet saves +2 as 2. Rewrites those cells for the reading “might”."""
    universe = game.universe
    cells = [(row, key) for row in rows for key in row.cells if game.parser.weapon_words.get(key) == "damage"]
    if not universe.bands or any("+" in row.cells[key] for row, key in cells):
        return None
    doubtful = []
    for row, key in cells:
        close = row.cells.get("range", universe.bands[0].name).casefold() == universe.bands[0].name.casefold()
        damage = _number(row.cells[key])
        if damage is not None and damage <= (_LIKELY_BONUS if close else _LIKELY_THROWN_BONUS):
            doubtful.append(f"{row.cells.get('name', '')[:40]} {damage}")
            if reading == "might":
                row.cells[key] = f"+{damage}"
    might = universe.characteristics[0]
    question = (
        f"A spreadsheet saves +2 as 2. Is the damage of {listed(doubtful, most=8)} flat, or added to {might}?"
        f" For some of each, write {might.lower()}+2 in the file."
    )
    readings = [("Import as flat damage", {"reading": "flat"}), (f"Import as {might} + damage", {"reading": "might"})]
    return Doubt(question, readings) if doubtful else None


def settle_abilities(rows: list[tuple[Row, Game]], reading: str) -> Doubt | None:
    """Unsigned abilities may be scores or modifiers. Rewrites them as the reading says."""
    cells = [
        (row, key)
        for row, game in rows
        if game.parser.stats.scores_look_like_modifiers
        for key in row.cells
        if game.parser.stats.known.get(key) in game.universe.characteristics
    ]
    bare = [(row, key, value) for row, key in cells if (value := _number(row.cells[key])) is not None]
    highest = max((value for _, _, value in bare), default=0)
    # No score has a sign or is 0.
    evidently_modifiers = len(bare) < len(cells) or any(not value for _, _, value in bare)
    if highest < (_LOWEST_UNSIGNED_SCORE if evidently_modifiers else _LOWEST_SCORE):
        return None
    likeliest = "scores" if highest >= _LOWEST_UNSIGNED_SCORE else "modifiers"
    for row, key, value in bare:
        row.cells[key] = f"{(value - 10) // 2 if (reading or likeliest) == 'scores' else value:+}"
    meanings = {"modifiers": highest, "scores": (highest - 10) // 2}
    readings = [
        (f"Import as {kind}: {highest} is {meanings[kind]:+}", {"reading": kind})
        for kind in sorted(meanings, key=lambda kind: kind != likeliest)
    ]
    columns = listed(dict.fromkeys(key for _, key, _ in bare))
    return Doubt(f"Are the numbers under {columns} scores or modifiers?", readings)
