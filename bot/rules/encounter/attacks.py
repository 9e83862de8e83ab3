"""What an attack needs in either game: the attacker or group, the target and the weapon."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from bot.rules import rollers
from bot.rules.encounter import conditions, deeds, order, people, position, turns
from bot.rules.encounter.state import Combatant, Encounter, Turn
from bot.rules.errors import Refusal
from bot.rules.events import Did
from bot.rules.game import Game
from bot.rules.requests import Attack
from bot.rules.scene import Scene
from bot.rules.sheet import Sheet, Weapon
from bot.rules.words import MAX_NAME, fold, listed, pick, tidy

EVERYONE = "all"
MAX_AT_ONCE = 20


def attack(scene: Scene, request: Attack) -> None:
    if not scene.fight:
        _practise(scene, request)
    elif group := _group(scene, request):
        _attack_together(scene, group, request)
    else:
        _attack_alone(scene, people.controlled(scene, request.who), request)


def enemies(encounter: Encounter, who: Combatant, gm: bool) -> list[Combatant]:
    """Those worth attacking, nearest first."""
    found = [c for c in encounter.combatants if c.side != who.side and not c.down and (gm or not c.concealed)]
    return sorted(found, key=lambda other: position.distance(encounter, who, other))


def usual_target(encounter: Encounter, who: Combatant, gm: bool) -> Combatant | None:
    """The only enemy, or the one that they last attacked."""
    found = enemies(encounter, who, gm)
    return found[0] if len(found) == 1 else next((c for c in found if c.id == who.target), None)


def in_hand(game: Game, who: Combatant) -> Weapon:
    return who.weapon or game.profiles.unarmed


def choose_weapon(scene: Scene, sheet: Sheet, usual: Weapon, typed: str) -> Weapon:
    profiles = scene.game.profiles
    if not typed:
        return usual
    own = {weapon.name: weapon for weapon in [profiles.unarmed, *sheet.weapons]}
    own.setdefault("Unarmed", profiles.unarmed)
    return profiles.weapon(typed, scene.context.library, own)


def choose_target(scene: Scene, who: Combatant, typed: str | int) -> Combatant:
    encounter = scene.encounter
    if typed:
        target = people.find(scene, typed, "target")
    else:
        found = enemies(encounter, who, scene.is_gm)
        usual = usual_target(encounter, who, scene.is_gm)
        # Adversaries remember their target; a player's Attack button always offers the choice.
        if not usual or (len(found) > 1 and (who.side == "player" or scene.request.turn) and not _ends(scene)):
            where = scene.game.range_name
            raise people.ask(
                scene,
                "Attack whom?",
                "target",
                found,
                lambda c: f"{c.name} · {where(position.distance(encounter, who, c))}",
            )
        target = usual
    if target is who:
        raise Refusal(f"{who.label} can't attack themselves. To take damage by hand:", "/damage")
    return target


def _ends(scene: Scene) -> bool:
    return isinstance(scene.request, Attack) and scene.request.end


def _attack_alone(scene: Scene, who: Combatant, request: Attack) -> None:
    turn = turns.take(scene, who)
    if not turn:
        return
    game = scene.game
    target = choose_target(scene, who, request.target)
    weapon = choose_weapon(scene, who.sheet, in_hand(game, who), request.weapon)
    if weapon is not game.profiles.unarmed and weapon not in who.sheet.weapons:
        who.sheet = game.profiles.edited(who.sheet, "", [request.weapon], "", scene.context.library)
        if who.side == "player":
            scene.did(who, "takes up a new weapon", detail=game.profiles.weapon_line(weapon))
    if weapon is not game.profiles.unarmed and weapon.name != who.held:
        paid = game.pay(scene, who, turn, game.deeds["weapon"].cost, "") if who.held else ""
        who.held = weapon.name
        scene.did(who, f"readies {weapon.name}", detail=paid)
    scene.forbid(game.weapon_obstacle(scene.encounter, who, weapon))
    scene.allow_entered(request.result)
    deeds.narrate(scene, who, request.say)
    who.target, target.attacked = target.id, True
    game.attack(scene, who, turn, target, weapon, request)
    conditions.after_attack(scene, who)
    if request.end:
        turns.end(scene, who)


def _group(scene: Scene, request: Attack) -> list[Combatant]:
    """Those meant by `all`, a group's name or a list of names; empty if it is one combatant."""
    if not isinstance(request.who, str) or not request.who:
        return []
    seen = people.in_sight(scene)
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
            members = [people.meant(scene, c) for c in [c for c in members if not c.lurking] or members]
            if not members and len(names) > 1:
                members = [people.find(scene, pick(name, [c.name for c in seen], "combatant"), "who")]
            found += [c for c in members if c not in found]
    for who in found:
        people.require_control(scene, who)
    return found


def _attack_together(scene: Scene, group: list[Combatant], request: Attack) -> None:
    """Plays and ends a turn for each of them, for as long as their side's slots follow one another."""
    encounter = scene.encounter
    if request.result:
        raise Refusal("Real dice can be entered for one attacker at a time.")
    round, played = encounter.round, 0
    first_time = scene.context.retake.attackers if scene.context.retake else {}
    group = [who for who in group if who.id in first_time or not first_time]
    scene.request = each = replace(request, end=True)
    named = people.find(scene, request.target, "target") if request.target else None
    while encounter.round == round and played < MAX_AT_ONCE and encounter.phase == "running":
        # Whoever can't simply attack is left for the GM, unless nobody else is up.
        unhindered = (c for c in _up(scene, group) if not _hindrance(scene, c, request))
        ready = next(unhindered, None) or (None if played else next(_up(scene, group), None))
        if not ready or (played and (named.down if named else not usual_target(encounter, ready, scene.is_gm))):
            break
        if first_time:
            # Each keeps their own dice, even if an amendment has stopped one who went before.
            scene.numbers_ahead = list(first_time[ready.id])
        rolled = len(scene.tape.numbers)
        _attack_or_advance(scene, ready, each)
        scene.tape.attackers[ready.id] = scene.tape.numbers[rolled:]
        turns.settle(scene)
        each, played = replace(each, say=""), played + 1
    if not played:
        raise Refusal(f"No slot is open for {listed(who.label for who in group)}.")


def _up(scene: Scene, group: list[Combatant]) -> Iterator[Combatant]:
    """Those in mid-turn or, failing that, those with a slot to take."""
    if acting := [c for c in group if c.turn]:
        return iter(acting)
    return (c for c in group if order.slot_for(scene.encounter, c, scene.game.owned_slots))


def _hindrance(scene: Scene, who: Combatant, request: Attack) -> str:
    game = scene.game
    weapon = choose_weapon(scene, who.sheet, in_hand(game, who), request.weapon)
    no_action = "" if scene.encounter.options.light else game.cost_obstacle(who, who.turn or Turn(slot=0), "action")
    return no_action or game.weapon_obstacle(scene.encounter, who, weapon)


def _attack_or_advance(scene: Scene, who: Combatant, request: Attack) -> None:
    """Closes in if that is free. A member who can't get an attack in spends the turn approaching."""
    game, encounter = scene.game, scene.encounter
    target = choose_target(scene, who, request.target)
    weapon = choose_weapon(scene, who.sheet, in_hand(game, who), request.weapon)
    distance, stuck = position.distance(encounter, who, target), conditions.movement_obstacle(scene.universe, who)
    if request.range or encounter.options.light or game.reaches(weapon, distance) or _hindrance(scene, who, request):
        _attack_alone(scene, who, request)
    elif weapon.melee and not stuck and game.may_close(encounter, who, who.turn or Turn(slot=0), distance, free=True):
        _attack_alone(scene, who, replace(request, close=True))
    elif turn := turns.take(scene, who):
        who.target = target.id
        if not stuck:
            game.advance(scene, who, turn, target, weapon)
        scene.did(who, "is out of reach of" if stuck else "has no Action left to attack", target)
        turns.end(scene, who)


def _practise(scene: Scene, request: Attack) -> None:
    sheet = rollers.saved(scene, request.who).sheet
    usual = sheet.weapons[0] if sheet.weapons else scene.game.profiles.unarmed
    rollers.narrate(scene, sheet, request.say)
    scene.game.practice_attack(scene, sheet, choose_weapon(scene, sheet, usual, request.weapon), request)
    if target := tidy(str(request.target), "name", MAX_NAME):
        scene.emit(Did(f"There is no encounter here, so nothing is applied to {target}."))
