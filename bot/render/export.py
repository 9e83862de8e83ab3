"""An encounter as a JSON file: a summary for other programs, and the exact state for the bot."""

from typing import Any

from msgspec import json

from bot.render.message import Upload
from bot.rules.encounter import order
from bot.rules.encounter.state import Combatant, Encounter
from bot.rules.game import Game

FORMAT = 1


def export_file(game: Game, encounter: Encounter) -> Upload:
    document = {
        "format": FORMAT,
        "name": encounter.name,
        "game": game.universe.extends,
        "phase": encounter.phase,
        "round": encounter.round,
        "slots": [slot.side for slot in order.play_order(encounter)],
        "acting": [who.name for who in encounter.acting],
        "combatants": [_summary(game, who) for who in encounter.combatants],
        "state": encounter,
        "universe": game.universe.model_dump(mode="json", by_alias=True, exclude_defaults=True),
    }
    return Upload("encounter.json", json.format(json.encode(document)))


def _summary(game: Game, who: Combatant) -> dict[str, Any]:
    conditions = [{"name": c.name, "turns": c.turns or None, "amount": c.amount} for c in who.conditions]
    return {"name": who.name, "side": who.side, "down": who.down, "conditions": conditions, **game.exported_harm(who)}
