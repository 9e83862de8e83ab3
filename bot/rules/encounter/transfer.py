"""Taking up an exported encounter. The file may have been edited, so nothing in it is trusted."""

import math
from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from bot.rules.encounter import table, turns
from bot.rules.encounter.roster import MAX_SLOTS
from bot.rules.encounter.state import MAX_COMBATANTS, MAX_CONDITIONS, Combatant, Encounter
from bot.rules.errors import Problems, Refusal
from bot.rules.game import Game
from bot.rules.profiles import clean_name, portrait
from bot.rules.requests import Request
from bot.rules.scene import Scene
from bot.rules.universe import MAX_LINE, MAX_WEAPONS
from bot.rules.words import MAX_NAME

_LARGEST = 1_000_000
_IDS = {"id", "owner", "character", "keeper", "delegate", "gms", "slot", "rolled_by", "taker", "target", "engagement",
        "window", "last_id", "first_id",
        "step", "roller", "reactor", "deadline", "clock", "number", "caught"}  # fmt: skip
_SIGNED = {"place", "rank", "total", "stats", "ranges", "id", "reactions", "round", "ready_round"}


class Resume(Request, kw_only=True):
    state: Encounter
    original: Encounter | None = None
    """As the bot holds it, if the importer is its GM. A file alone must not be able to harm a saved character."""


def resume(scene: Scene, request: Resume) -> None:
    table.require_none(scene)
    state = replace(request.state, turn_log=[], departed=[], skips=0)
    if state.phase == "ended":
        raise Refusal("That encounter had ended. Undo its end, then export it again.")
    if problems := [*_out_of_bounds(to_builtins(state), "state", ""), *_contradictions(scene.game, state)]:
        raise Problems(problems)
    state = state.copy()
    state.id, state.gms, state.last_id = scene.context.step, [scene.actor.id], 0
    scene.state = state
    original = request.original
    state.first_id = (original.first_id or original.id) if original else 0
    for who in state.combatants:
        who.down = scene.game.is_down(who)
        known = (original.combatant(who.id) if original else None) or Combatant(0, who.sheet, who.side)
        who.character, who.keeper, who.brought = known.character, known.keeper, known.brought
        who.first_id = known.first_id or known.id
    _renumber(scene, state)
    turns.restart_clock(scene)
    scene.ruled("takes up the encounter", detail=state.name)


def _renumber(scene: Scene, state: Encounter) -> None:
    """Ids and roll numbers are this channel's from here on."""
    ids = {0: 0}

    def new(old: int) -> int:
        if old not in ids:
            ids[old] = scene.new_id()
        return ids[old]

    for who in state.combatants:
        who.id, who.target, who.engagement = new(who.id), new(who.target), new(who.engagement)
        if who.turn:
            who.turn.slot = new(who.turn.slot)
    for slot in state.slots:
        slot.id, slot.rolled_by, slot.taker = new(slot.id), new(slot.rolled_by), new(slot.taker)
    for roll in state.rolls:
        roll.number, roll.step, roll.roller, roll.target = (
            scene.next_roll(),
            state.id,
            new(roll.roller),
            new(roll.target),
        )
        if roll.hit:
            roll.hit.caught = [new(id) for id in roll.hit.caught]
    for offer in state.offers:
        offer.id, offer.reactor, offer.target = new(offer.id), new(offer.reactor), new(offer.target)
    pairs = {tuple(sorted(new(int(id)) for id in pair.split(":"))): gap for pair, gap in state.ranges.items()}
    state.ranges = {f"{low}:{high}": gap for (low, high), gap in pairs.items()}
    state.window = scene.new_id() if any(slot.status in ("open", "taken") for slot in state.slots) else 0


def _out_of_bounds(value: Any, where: str, field: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _out_of_bounds(key, where, "")
            yield from _out_of_bounds(
                inner, f"{where}.{key[:MAX_NAME]}", field if field in ("stats", "ranges") else key
            )
    elif isinstance(value, list | tuple):
        if len(value) > MAX_SLOTS:
            yield f"{where}: there are more than {MAX_SLOTS}."
        for index, inner in enumerate(value[:MAX_SLOTS]):
            yield from _out_of_bounds(inner, f"{where}[{index}]", field)
    elif isinstance(value, str) and (len(value) > MAX_LINE or "\n" in value):
        yield f"{where}: this text is too long, or has a line break."
    elif isinstance(value, int | float):
        most = 2**63 - 1 if field in _IDS else _LARGEST
        if not ((-most if field in _SIGNED else 0) <= value <= most and math.isfinite(value)):
            yield f"{where}: this number is out of range."


def _contradictions(game: Game, state: Encounter) -> Iterator[str]:
    ids = [who.id for who in state.combatants] + [slot.id for slot in state.slots]
    if len(state.combatants) > MAX_COMBATANTS or len(set(ids)) < len(ids) or 0 in ids:
        yield f"state: there are more than {MAX_COMBATANTS} combatants, or two things share an id."
        return
    if state.options.clock and state.options.clock not in range(table.SHORTEST_CLOCK, table.LONGEST_CLOCK + 1, 60):
        yield "state.options.clock: a turn clock is whole minutes, from 5 minutes to 30 days."
    if not all(len(ends := pair.split(":")) == 2 and all(end.isdecimal() for end in ends) for pair in state.ranges):
        yield "state.ranges: each key is two ids with a colon between them."
    taken = sorted(slot.id for slot in state.slots if slot.status == "taken")
    if taken != sorted(who.turn.slot for who in state.combatants if who.turn):
        yield "state.slots: the taken slots don't match those who are acting."
    for index, who in enumerate(state.combatants):
        try:
            if not any((slot.rolled_by, slot.side) == (who.id, who.side) for slot in state.slots):
                raise Refusal("no slot was rolled by this combatant.")
            if len(who.conditions) > MAX_CONDITIONS or len(who.sheet.weapons) > MAX_WEAPONS:
                raise Refusal("there are too many conditions or weapons.")
            for name in (who.name, *(item.name for item in (*who.conditions, *who.sheet.weapons, *who.harm.injuries))):  # type: ignore[attr-defined]
                clean_name(name)
            portrait(who.sheet.portrait)
            for weapon in who.sheet.weapons:
                game.profiles.check_weapon(weapon)
            for text in [*(grant.modifiers for grant in who.grants), *(c.difficulty for c in who.conditions)]:
                game.check_dice_text(text)
        except Refusal as refusal:
            yield f"state.combatants[{index}]: {refusal.message}"
