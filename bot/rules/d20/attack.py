"""A d20 attack, its naturals, and its damage."""

from msgspec.structs import replace

from bot.rules.d20 import checks, movement
from bot.rules.dice.numeric import roll_numeric
from bot.rules.dice.numeric_notation import parse_numeric
from bot.rules.encounter import actions, conditions, harm, position
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.events import D20Roll, Did, Rolled, Term
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Act, Attack, Move
from bot.rules.model.sheet import Sheet, Weapon
from bot.rules.model.state import Combatant, Turn

DEFAULT_AC = 10
STAY_UPRIGHT = 10
FALL_DIE = 4
OPPORTUNITY = "Attack of Opportunity"


def armour_class(sheet: Sheet) -> int:
    stated = [stats["ac"] for stats in (sheet.stats, sheet.armor.stats if sheet.armor else {}) if "ac" in stats]
    return max(stated, default=DEFAULT_AC)


def ability(resolution: Resolution, sheet: Sheet, melee: bool) -> Term:
    """Strength for melee and Dexterity for a blaster."""
    name = resolution.universe.characteristics[0 if melee else 1]
    return Term(sheet.stats.get(name, 0), name)


def modifiers(
    resolution: Resolution, who: Combatant, target: Combatant, weapon: Weapon, distance: float, typed: str
) -> list[tuple[str, str]]:
    universe = resolution.universe
    found = conditions.own_modifiers(
        universe, who, ability(resolution, who.sheet, weapon.melee).reason, first_strike=True
    )
    # Help is for an Action, which an Attack of Opportunity is not.
    if (
        not isinstance(resolution.request, Act)
        or actions.named(resolution.game, resolution.request.do).label != OPPORTUNITY
    ):
        found += conditions.use_grants(who, target.id)
    armed_for_melee = weapon.melee and weapon is not resolution.game.parser.unarmed
    if armed_for_melee and distance == position.ENGAGED and target.weapon and not target.weapon.melee:
        found.append(("melee against a blaster", "advantage"))
    return [*found, *conditions.target_modifiers(universe, target, weapon.melee), ("", typed)]


def attack(
    resolution: Resolution, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon, request: Attack
) -> None:
    game, encounter = resolution.game, resolution.encounter
    distance, notes = position.for_attack(
        resolution, who, target, request.range, lambda distance: (not game.reaches(weapon, distance),)
    )
    if not who.turn:
        # A readied action is one Action, with no movement of its own.
        turn.metres = movement.speed(resolution.universe, who.sheet)
    if weapon.melee and distance != position.ENGAGED:
        if request.close and not encounter.options.light:
            movement.move(resolution, who, turn, target, Move(toward=target.id, range="2"))
            distance = position.ENGAGED
        elif not encounter.options.light:
            closing = Choice("Close in and attack", replace(request, close=True, range="", target=target.id))
            reason = f"{target.label} is {game.range_name(distance)} away, and melee reaches 2 m."
            resolution.forbid(reason, closing if game.may_close(encounter, who, turn, distance) else None)
        else:
            distance = position.ENGAGED
    game.pay(resolution, who, turn, "action", "")
    strike(resolution, who, target, weapon, distance, request.modifiers, request.result, notes)


def strike(
    resolution: Resolution,
    who: Combatant,
    target: Combatant,
    weapon: Weapon,
    distance: float,
    typed: str,
    entered: str,
    notes: list[str],
) -> None:
    base, added = (
        [ability(resolution, who.sheet, weapon.melee)],
        modifiers(resolution, who, target, weapon, distance, typed),
    )
    result = _with_damage(resolution, checks.roll(resolution, base, added, armour_class(target.sheet), entered), weapon)
    where = resolution.game.range_name(distance)
    resolution.emit(
        Rolled(
            resolution.last_roll,
            resolution.actor.id,
            result,
            "attack",
            weapon.name,
            target.ref,
            where,
            notes,
            who=who.ref,
        )
    )
    if result.succeeded:
        harm.wound(resolution, target, max(0, sum(damage.total for damage in result.damage)))
    elif result.natural == 1:
        _stumble(resolution, who.sheet, who)


def practise(resolution: Resolution, sheet: Sheet, weapon: Weapon, request: Attack) -> None:
    rolled = checks.roll(
        resolution, [ability(resolution, sheet, weapon.melee)], [("", request.modifiers)], None, request.result
    )
    result = _with_damage(resolution, rolled, weapon)
    resolution.emit(Rolled(resolution.last_roll, resolution.actor.id, result, "attack", weapon.name, roller=sheet.name))
    if result.natural == 1:
        _stumble(resolution, sheet, None)


def _with_damage(resolution: Resolution, result: D20Roll, weapon: Weapon) -> D20Roll:
    succeeded = {20: True, 1: False}.get(result.natural, result.succeeded)
    times = 0 if succeeded is False else 2 if result.natural == 20 else 1
    dice = parse_numeric(weapon.damage).tree
    return replace(result, succeeded=succeeded, damage=[roll_numeric(dice, resolution) for _ in range(times)])


def _stumble(resolution: Resolution, sheet: Sheet, who: Combatant | None) -> None:
    dexterity = ability(resolution, sheet, melee=False)
    suffered = conditions.own_modifiers(resolution.universe, who, dexterity.reason, first_strike=False) if who else []
    result = checks.roll(resolution, [dexterity], suffered, STAY_UPRIGHT, "")
    label, (roller, ref) = f"{dexterity.reason}, to stay upright", ("", who.ref) if who else (sheet.name, None)
    resolution.emit(
        Rolled(resolution.last_roll, resolution.actor.id, result, "check", label, roller=roller, follows=True, who=ref)
    )
    if result.succeeded:
        return
    prone, (damage,) = resolution.universe.current("Prone"), resolution.roll(1, FALL_DIE, f"d{FALL_DIE}")
    if who:
        conditions.inflict(resolution, who, prone, turns=0)
        harm.wound(resolution, who, damage, f"the fall, 1d{FALL_DIE}")
    else:
        fall = f"{sheet.name} falls {prone} and takes {damage} damage (1d{FALL_DIE})"
        resolution.emit(Did(fall, detail="outside an encounter, /damage puts it on the sheet"))
