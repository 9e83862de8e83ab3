"""An encounter as a JSON file: a summary for other programs, and the exact state for the bot."""

from typing import Any

from msgspec import DecodeError, Struct, json, to_builtins

from bot.files.universe_file import read_universe, write_universe
from bot.rules.encounter import order
from bot.rules.encounter.state import Combatant, Encounter
from bot.rules.errors import Problems, Refusal
from bot.rules.game import Game
from bot.rules.universe import Universe

FORMAT = 1


class _Version(Struct):
    format: int


class _Export(Struct):
    state: Encounter
    universe: str


def write_encounter(game: Game, encounter: Encounter) -> bytes:
    exact = {"state": encounter, "universe": write_universe(game.universe)}
    return json.format(json.encode({"format": FORMAT} | summary(game, encounter) | exact))


def read_encounter(text: str) -> tuple[Universe, Encounter]:
    try:
        if json.decode(text, type=_Version).format != FORMAT:
            raise Refusal("That file is from a newer Boonbane. Upgrade the bot to import it.")
        export = json.decode(text, type=_Export)
    except (DecodeError, RecursionError) as error:
        raise Problems([f"It is not an encounter that /init export wrote: {error}."]) from None
    return read_universe(export.universe), export.state


def require_unedited_summary(text: str, game: Game, encounter: Encounter) -> None:
    """Only the state is imported, so an edit to the summary would be lost in silence."""
    document = json.decode(text)
    if edited := [key for key, value in to_builtins(summary(game, encounter)).items() if document.get(key) != value]:
        raise Problems(
            [f"{key}: this no longer matches “state”. Import it unedited, then use /init edit." for key in edited]
        )


def summary(game: Game, encounter: Encounter) -> dict[str, Any]:
    return {
        "name": encounter.name,
        "game": game.universe.extends,
        "phase": encounter.phase,
        "round": encounter.round,
        "slots": [slot.side for slot in order.play_order(encounter)],
        "acting": [who.name for who in encounter.acting],
        "combatants": [_combatant(game, who) for who in encounter.combatants],
    }


def _combatant(game: Game, who: Combatant) -> dict[str, Any]:
    conditions = [{"name": c.name, "turns": c.turns or None, "amount": c.amount} for c in who.conditions]
    return {"name": who.name, "side": who.side, "down": who.down, "conditions": conditions, **game.exported_harm(who)}
