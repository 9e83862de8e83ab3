"""Harming and healing a saved character between fights, by the same rules as within one."""

from copy import deepcopy

from msgspec.structs import replace

from bot.rules import carry, engine
from bot.rules.dice.pool import PoolRoll
from bot.rules.encounter.state import Combatant, Encounter, Options
from bot.rules.errors import Refusal
from bot.rules.events import Event, Rolled
from bot.rules.game import Game
from bot.rules.requests import AddInjury, Adjust, RemoveInjury, Who
from bot.rules.scene import Context
from bot.rules.sheet import Character
from bot.rules.words import matches, pick

OFFSTAGE = (Adjust, AddInjury, RemoveInjury)


def named(characters: list[Character], target: Who) -> Character | None:
    by_name = {character.sheet.name: character for character in characters}
    return by_name[pick(str(target), by_name, "character of yours")] if matches(str(target), by_name) else None


def recovery(roll: Rolled, characters: list[Character]) -> Adjust:
    character = next((character for character in characters if character.id == roll.character), None)
    boons = roll.result.net.boons if isinstance(roll.result, PoolRoll) else 0
    if not character or boons <= 0 or not character.harm.strain:
        raise Refusal("That needs Boons on a check by a saved character who has Strain.")
    return Adjust(character.sheet.name, heal=True, strain=min(boons, character.harm.strain))


def resolve(
    game: Game, character: Character, request: Adjust | AddInjury | RemoveInjury, context: Context
) -> tuple[list[Event], carry.Change]:
    """Plays the request in an encounter of one that is never stored."""
    user = context.actor.id
    alone = Combatant(1, character.sheet, "player", deepcopy(character.harm), user, character.id, user)
    alone.brought = character.harm
    alone.down = game.is_down(alone)
    stage = Encounter(0, "", [user], Options(), 0, combatants=[alone])
    outcome = engine.resolve(game, stage, replace(request, target=alone.id), context)
    assert outcome.state
    return outcome.events, carry.due(replace(outcome.state, phase="ended"))[alone.id]
