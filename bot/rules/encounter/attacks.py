"""What an attack needs in any game: the attacker or group, the target and the weapon."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from bot.rules.encounter import actions, conditions, control, order, position, rollers, turns
from bot.rules.encounter.parts import Strike
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.facts import Fact
from bot.rules.model.outcomes import Happened, Notice, WeaponTaken
from bot.rules.model.requests import Attack
from bot.rules.model.sheet import Sheet, Weapon
from bot.rules.model.state import Combatant, Encounter
from bot.rules.words import MAX_NAME, fold, listed, pick, tidy

EVERYONE = "all"
MAX_AT_ONCE = 20


def attack(resolution: Resolution, request: Attack) -> None:
    if not resolution.fight:
        _practise(resolution, request)
    elif group := _group(resolution, request):
        _attack_together(resolution, group, request)
    else:
        _attack_alone(resolution, control.controlled(resolution, request.who), request)


def enemies(encounter: Encounter, who: Combatant, gm: bool) -> list[Combatant]:
    """Those worth attacking, nearest first."""
    found = [c for c in encounter.combatants if c.side != who.side and not c.down and (gm or not c.concealed)]
    return sorted(found, key=lambda other: position.distance(encounter, who, other))


def usual_target(encounter: Encounter, who: Combatant, gm: bool) -> Combatant | None:
    """The only enemy, or the one that they last attacked."""
    found = enemies(encounter, who, gm)
    return found[0] if len(found) == 1 else next((c for c in found if c.id == who.target), None)


def choose_weapon(resolution: Resolution, sheet: Sheet, held: Weapon | None, typed: str) -> Weapon:
    parser = resolution.game.parser
    if not typed:
        return held or parser.unarmed
    own = {weapon.name: weapon for weapon in [parser.unarmed, *sheet.weapons]}
    own.setdefault("Unarmed", parser.unarmed)
    return parser.weapon(typed, resolution.context.library, own)


def choose_target(resolution: Resolution, who: Combatant, typed: str | int) -> Combatant:
    if typed:
        if (target := control.find(resolution, typed, "target")) is who:
            raise Refusal(f"{who.label} can't attack themselves. To take damage by hand:", "/damage")
        return target
    encounter, request = resolution.encounter, resolution.request
    if not (found := enemies(encounter, who, resolution.is_gm)):
        raise control.nobody(resolution, "Attack whom?")
    # Adversaries remember their target. A player or a button is offered the choice, unless it is “Attack & end”.
    remembers = (who.side == "gm" and not request.turn) or (isinstance(request, Attack) and request.end)
    if (usual := usual_target(encounter, who, resolution.is_gm)) and (remembers or len(found) == 1):
        return usual
    raise resolution.question("Attack whom?", "target", [(position.label(resolution, who, c), c.id) for c in found])


def _attack_alone(resolution: Resolution, who: Combatant, request: Attack) -> None:
    if not (turn := turns.take(resolution, who)):
        return
    game = resolution.game
    target = choose_target(resolution, who, request.target)
    weapon = choose_weapon(resolution, who.sheet, who.weapon, request.weapon)
    if weapon is not game.parser.unarmed and weapon not in who.sheet.weapons:
        who.sheet = game.parser.edited(who.sheet, "", [request.weapon], "", resolution.context.library)
        if who.side == "player":
            resolution.did(who, WeaponTaken("new", game.parser.weapon_line(weapon)))
    if weapon is not game.parser.unarmed and weapon.name != who.held:
        paid = game.turns.pay(resolution, who, turn, game.actions["weapon"].cost) if who.held else None
        who.held = weapon.name
        resolution.did(who, WeaponTaken("drawn", weapon.name, paid=paid))
    resolution.forbid(game.attacks.obstacle(resolution.encounter, who, weapon))
    resolution.allow_entered(request.result)
    actions.narrate(resolution, who, request.say)
    who.target, target.attacked = target.id, True
    game.attacks.resolve(resolution, Strike(who, turn, target, weapon), request)
    conditions.after_attack(resolution, who)
    if request.end:
        turns.end(resolution, who)


def _group(resolution: Resolution, request: Attack) -> list[Combatant]:
    """Those meant by `all`, a group's name or a list of names; empty if it is one combatant."""
    if not isinstance(request.who, str) or not request.who:
        return []
    seen = control.in_sight(resolution)
    if any(fold(c.name) == fold(request.who) for c in seen):
        return []
    if fold(request.who) == EVERYONE:
        found = [c for c in seen if c.side == "gm" and not c.lurking]
    else:
        found = []
        names = [name for name in re.split(r"\s*,\s*", request.who[: MAX_AT_ONCE * MAX_NAME]) if name]
        for name in names:
            members = [c for c in seen if c.group and fold(name) in (fold(c.group), fold(c.group) + "s")]
            # A lurker acts only when it can't be anyone else that the GM means.
            members = [control.meant(resolution, c) for c in [c for c in members if not c.lurking] or members]
            if not members and len(names) > 1:
                members = [control.find(resolution, pick(name, [c.name for c in seen], "combatant"), "who")]
            found += [c for c in members if c not in found]
    for who in found:
        control.require_control(resolution, who)
    return found


def _attack_together(resolution: Resolution, group: list[Combatant], request: Attack) -> None:
    """Plays and ends a turn for each of them, for as long as their side's slots follow one another."""
    encounter = resolution.encounter
    if request.result:
        raise Refusal("Real dice can be entered for one attacker at a time.")
    round, played = encounter.round, 0
    first_time = resolution.context.retake.attackers if resolution.context.retake else {}
    group = [who for who in group if who.id in first_time or not first_time]
    resolution.request = each = replace(request, end=True)
    named = control.find(resolution, request.target, "target") if request.target else None
    while encounter.round == round and played < MAX_AT_ONCE and encounter.phase == "running":
        # Whoever can't simply attack is left for the GM, unless nobody else is up.
        unhindered = (c for c in _up(resolution, group) if not _hindrance(resolution, c, request))
        ready = next(unhindered, None) or (None if played else next(_up(resolution, group), None))
        if not ready or (played and (named.down if named else not usual_target(encounter, ready, resolution.is_gm))):
            break
        if first_time:
            # Each keeps their own dice, even if an amendment has stopped one who went before.
            resolution.numbers_ahead = list(first_time[ready.id])
        rolled = len(resolution.tape.numbers)
        _attack_or_advance(resolution, ready, each)
        resolution.tape.attackers[ready.id] = resolution.tape.numbers[rolled:]
        turns.settle(resolution)
        each, played = replace(each, say=""), played + 1
    if not played:
        raise Refusal(f"No slot is open for {listed(who.label for who in group)}.")


def _up(resolution: Resolution, group: list[Combatant]) -> Iterator[Combatant]:
    """Those in mid-turn or, failing that, those with a slot to take."""
    if acting := [c for c in group if c.turn]:
        return iter(acting)
    return (c for c in group if order.slot_for(resolution.encounter, c))


def _hindrance(resolution: Resolution, who: Combatant, request: Attack) -> Fact | None:
    game = resolution.game
    weapon = choose_weapon(resolution, who.sheet, who.weapon, request.weapon)
    light = resolution.encounter.options.light
    no_action = None if light else game.turns.obstacle(who, game.turn_of(who), "action")
    return no_action or game.attacks.obstacle(resolution.encounter, who, weapon)


def _attack_or_advance(resolution: Resolution, who: Combatant, request: Attack) -> None:
    """Closes in if that is free. A member who can't get an attack in spends the turn approaching."""
    game, encounter = resolution.game, resolution.encounter
    target = choose_target(resolution, who, request.target)
    weapon = choose_weapon(resolution, who.sheet, who.weapon, request.weapon)
    distance, stuck = position.distance(encounter, who, target), conditions.movement_obstacle(resolution.universe, who)
    in_range = request.range or encounter.options.light or game.distance.reaches(weapon, distance)
    if in_range or _hindrance(resolution, who, request):
        _attack_alone(resolution, who, request)
    elif weapon.melee and not stuck and game.distance.may_close(encounter, who, game.turn_of(who), distance, free=True):
        _attack_alone(resolution, who, replace(request, close=True))
    elif turn := turns.take(resolution, who):
        who.target = target.id
        if not stuck:
            game.distance.advance(resolution, Strike(who, turn, target, weapon))
        resolution.did(who, Happened("out_of_reach" if stuck else "no_action_left"), target)
        turns.end(resolution, who)


def _practise(resolution: Resolution, request: Attack) -> None:
    sheet = rollers.saved(resolution, request.who).sheet
    actions.narrate(resolution, sheet, request.say)
    weapon = choose_weapon(resolution, sheet, next(iter(sheet.weapons), None), request.weapon)
    resolution.game.attacks.practise(resolution, sheet, weapon, request)
    if target := tidy(str(request.target), "name", MAX_NAME):
        resolution.emit(Notice("not_applied", target))
