"""What outlasts a fight besides Wounds: conditions that go on until they are ended, and spent ammunition."""

from copy import deepcopy

from bot.rules.content.universe import Universe
from bot.rules.encounter import conditions, harm_writeback
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.events import Reason
from bot.rules.model.outcomes import Carried, EndedWithFight
from bot.rules.model.sheet import Affliction, Harm
from bot.rules.model.state import MAX_CONDITIONS, Combatant, Condition


def outlasts(universe: Universe, condition: Condition) -> bool:
    """A condition with no duration outlasts the fight, unless it is harmless and ends at will, as Prone does."""
    if condition.turns or condition.amount:
        return not condition.turns
    at_will = any(rule.ends == condition.name and not rule.dice for rule in universe.actions.values())
    return not at_will and not conditions.rule(universe, condition.name).ends_on_attack


def bring(universe: Universe, who: Combatant, saved: Harm) -> None:
    """Adds a saved character's harm to whatever the combatant has suffered so far."""
    weapons = {weapon.name for weapon in who.sheet.weapons}
    brought = who.brought = deepcopy(saved)
    brought.shots = {name: count for name, count in saved.shots.items() if name in weapons}
    brought.afflictions = brought.afflictions[: MAX_CONDITIONS - len(who.conditions)]
    who.harm = harm_writeback.applied(brought, harm_writeback.difference(Harm(), who.harm))
    for old in brought.afflictions:
        if not who.condition(name := universe.current(old.name)):
            who.conditions.append(Condition(name, amount=old.amount, at_end=old.at_end, difficulty=old.difficulty))


def pack(universe: Universe, who: Combatant) -> None:
    """Notes in their harm all that they would take away if they left now."""
    kept = [condition for condition in who.conditions if outlasts(universe, condition)]
    who.harm.afflictions = [Affliction(universe.own_name(c.name), c.amount, c.at_end, c.difficulty) for c in kept]


def leave(resolution: Resolution, who: Combatant) -> None:
    """Tells what they take out of the fight with them, and what ends here that would have gone on or done harm."""
    pack(resolution.universe, who)
    if who.side == "gm" and who.down:
        return
    afflictions, shots = who.harm.afflictions, dict(who.harm.shots)
    if afflictions or shots:
        resolution.did(who, Carried("out" if who.character else "out_unsaved", afflictions, shots))
    ended = [c.name for c in who.conditions if (c.amount or not c.turns) and not outlasts(resolution.universe, c)]
    states: list[Reason] = [*ended, *resolution.game.attacks.ending_with_fight(who)]
    if states:
        resolution.did(who, EndedWithFight(states))
