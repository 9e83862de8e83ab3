"""Harming and healing a saved character between fights, by the same rules as within one."""

from msgspec.structs import replace

from bot.rules.dice.pool import PoolRoll
from bot.rules.encounter import harm_writeback, lasting
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Context
from bot.rules.engine import resolver
from bot.rules.errors import Refusal
from bot.rules.model.events import Event, Rolled
from bot.rules.model.requests import Act, AddInjury, Adjust, RemoveCondition, RemoveInjury, Request, Who
from bot.rules.model.sheet import Change, Character
from bot.rules.narrative.facts import WeaponChanged
from bot.rules.words import matches, pick

BetweenFights = Adjust | AddInjury | RemoveInjury | RemoveCondition | Act


def is_between_fights(request: Request) -> bool:
    if isinstance(request, Act):
        return not request.turn and bool(matches(request.do.partition(":")[0], ["reload"]))
    return isinstance(request, BetweenFights)


def named(characters: list[Character], request: BetweenFights) -> Character | None:
    by_name = {character.sheet.name: character for character in characters}
    target: Who = request.who if isinstance(request, Act) else request.target
    if not target:
        return next((character for character in characters if character.harm.shots), next(iter(characters), None))
    return by_name[pick(str(target), by_name, "character of yours")] if matches(str(target), by_name) else None


def recovery(roll: Rolled, characters: list[Character]) -> Adjust:
    character = next((character for character in characters if character.id == roll.character), None)
    boons = roll.result.net.boons if isinstance(roll.result, PoolRoll) else 0
    if not character or boons <= 0 or not character.harm.strain:
        raise Refusal("That needs Boons on a check by a saved character who has Strain.")
    return Adjust(character.sheet.name, heal=True, strain=min(boons, character.harm.strain))


def resolve(game: Game, character: Character, request: BetweenFights, context: Context) -> tuple[list[Event], Change]:
    """Plays the request in an encounter of one that is never stored."""
    user = context.actor.id
    alone = game.state.combatant(1, character.sheet, "player", owner=user)
    lasting.bring(game.universe, alone, character.harm)
    alone.down = game.harm.is_down(alone)
    assert alone.brought
    if isinstance(request, Act):
        if not character.harm.shots:
            raise Refusal(f"{alone.name} has nothing to reload.")
        change = harm_writeback.difference(character.harm, replace(character.harm, shots={}))
        return [WeaponChanged("reloaded", list(character.harm.shots), who=alone.ref)], change
    encounter = game.state.encounter(0, "", [user], game.state.options(), 0, combatants=[alone])
    outcome = resolver.resolve(game, encounter, replace(request, target=alone.id), context)
    assert outcome.state
    (after,) = outcome.state.combatants
    lasting.pack(game.universe, after)
    return outcome.events, harm_writeback.difference(alone.brought, after.harm)
