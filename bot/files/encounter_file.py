"""An encounter as a JSON file: a summary for other programs, and the exact state for the bot."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Any

from msgspec import DecodeError, Meta, Struct, convert, json, to_builtins

from bot.files import format_1
from bot.files.universe_file import read_universe, write_universe
from bot.rules.content.universe import Universe
from bot.rules.encounter import order, transfer
from bot.rules.encounter.game import Game
from bot.rules.errors import Problems, Refusal
from bot.rules.facts import AnyOf
from bot.rules.model.state import Combatant, Encounter

FORMAT = 2
_MOST_USERS = 1000


def _number(text: str) -> float:
    """Editors save whole numbers as 1.0 or 1.5e+18."""
    return int(Decimal(text)) if (value := float(text)).is_integer() else value


_decode = json.Decoder(float_hook=_number).decode


class _Header(Struct):
    format: int
    universe: str = ""


class _Export(Struct):
    state: AnyOf[Encounter]
    users: list[Annotated[int, Meta(gt=0, le=2**63 - 1)]] = []


def write_encounter(game: Game, encounter: Encounter) -> bytes:
    # The ids go in as text too, which survives an editor that rounds long numbers.
    users = [str(user) for user in transfer.users_of(encounter)]
    exact = {"users": users, "state": encounter, "universe": write_universe(game.universe)}
    return json.format(json.encode({"format": FORMAT} | summary(game, encounter) | exact))


def read_encounter(text: str) -> tuple[Universe, Encounter, list[int]]:
    """Its Universe, its state and the ids of its users."""
    try:
        document = _decode(text)
        header = convert(document, _Header, strict=False)
        if header.format not in (1, FORMAT):
            raise Refusal("That file is from a newer Boonbane. Upgrade the bot to import it.")
        universe = read_universe(header.universe)
        if header.format == 1:
            _upgrade(document, universe.extends)
        export = convert(document, _Export, strict=False, str_keys=True)
    except (DecodeError, RecursionError) as error:
        raise Problems([f"It is not an encounter that /init export wrote: {error}."]) from None
    return universe, export.state, export.users[:_MOST_USERS]


def _upgrade(document: Any, game: str) -> None:
    try:
        format_1.upgrade_state(document["state"], game)
    except format_1.DAMAGE:
        raise DecodeError("its “state” has been edited into a shape that the bot never wrote") from None


def require_unedited_summary(text: str, game: Game, encounter: Encounter) -> None:
    """Only the state is imported, so an edit to the summary would be lost in silence."""
    document = json.decode(text)
    if edited := [key for key, value in to_builtins(summary(game, encounter)).items() if document.get(key) != value]:
        problem = "this no longer matches “state”. Import it unedited, then use /init edit."
        raise Problems([f"{key}: {problem}" for key in edited])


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
    return {"name": who.name, "side": who.side, "down": who.down, "conditions": conditions, **game.harm.exported(who)}
