"""Taking up an exported encounter. The file may have been edited, so nothing in it is trusted."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sized
from copy import deepcopy
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from bot.rules.content.sheet_parser import clean_name, portrait
from bot.rules.content.statline import MAX_STATS
from bot.rules.content.universe import MAX_LINE, MAX_WEAPONS
from bot.rules.encounter import harm_writeback, lasting, naming, turns
from bot.rules.encounter.effects import MAX_HELD
from bot.rules.encounter.game import Game
from bot.rules.encounter.gm_commands import LONGEST_CLOCK, MAX_GMS, SHORTEST_CLOCK, require_none
from bot.rules.encounter.resolution import Resolution
from bot.rules.encounter.roster import MAX_SLOTS
from bot.rules.errors import Problems, Refusal
from bot.rules.facts import AnyOf
from bot.rules.model.effects import Effect
from bot.rules.model.outcomes import Happened
from bot.rules.model.reasons import Granted
from bot.rules.model.requests import Request
from bot.rules.model.sheet import MAX_INJURIES
from bot.rules.model.state import MAX_COMBATANTS, MAX_CONDITIONS, Combatant, Encounter, Stretch
from bot.rules.words import MAX_NAME

_LARGEST = 1_000_000
_IDS = {"id", "owner", "character", "keeper", "delegate", "gms", "slot", "rolled_by", "taker", "target", "engagement",
        "window", "last_id", "moved_to", "readers", "against", "combatant",
        "step", "roller", "reactor", "deadline", "clock", "number", "caught"}  # fmt: skip
_SIGNED = {"place", "rank", "total", "stats", "ranges", "id", "reactions", "round", "ready_round"}
_MOST_KEYS = {"ranges": MAX_COMBATANTS**2 // 2, "numbered": naming.MAX_NAMES}


class Resume(Request, kw_only=True, tag="Resume"):
    state: AnyOf[Encounter]
    original: AnyOf[Encounter] | None = None
    """As the bot holds it, if the importer is its GM. A file alone must not be able to harm a saved character."""
    users: list[int] = []
    """The file's user ids, from where it has them as text."""


def users_of(state: Encounter) -> list[int]:
    """Each place where the state names a user, in order."""
    players = [user for who in state.combatants for user in (who.owner, who.delegate) if user]
    return [*state.gms, *players, *(user for users in state.user_lists() for user in users)]


def is_copy(state: Encounter, original: Encounter) -> bool:
    """Another bot's encounter can have the same id by chance."""
    known = {who.id for who in original.combatants + original.departed} | {slot.id for slot in original.slots}
    ids = {who.id for who in state.combatants} | {slot.id for slot in state.slots}
    return state.name == original.name and bool(ids & known or not ids)


def resume(resolution: Resolution, request: Resume) -> None:
    require_none(resolution)
    combatants = [
        replace(who, earlier=[], brought=None, rises={}, lowest=None, later_id=0) for who in request.state.combatants
    ]
    state = replace(request.state, combatants=combatants, turn_log=[], departed=[], former=[], skips=0, moved_to=0)
    if type(state) is not resolution.game.state.encounter:
        raise Problems(["state.kind: this is the state of another game than the file's Universe."])
    if state.phase == "ended":
        raise Refusal("That encounter had ended. Undo its end, then export it again.")
    if problems := [*_out_of_bounds(to_builtins(state), "state", ""), *_contradictions(resolution.game, state)]:
        raise Problems(problems)
    state = state.copy()
    state.id, state.last_id, original = resolution.context.step, 0, request.original
    resolution.state = state
    _restore_users(state, request.users or (users_of(original) if original else []))
    state.gms = list(dict.fromkeys([resolution.actor.id, *filter(None, (original or state).gms)]))[:MAX_GMS]
    resolution.decided("takes_up", text=state.name)
    known = {who.id: who for who in original.departed + original.combatants} if original else {}
    originals = [known.get(who.id) for who in state.combatants]
    _renumber(resolution, state)
    for who, as_known in zip(state.combatants, originals, strict=True):
        who.down = resolution.game.harm.is_down(who)
        _relink(resolution, who, as_known)
    turns.restart_clock(resolution)


def _restore_users(state: Encounter, users: list[int]) -> None:
    """JavaScript and many JSON tools round numbers as long as a Discord id."""
    left = list(users)

    def restored(user: int) -> int:
        exact = user if user in users else next((other for other in left if float(other) == float(user)), user)
        if exact in left:
            left.remove(exact)
        return exact

    state.gms = [restored(user) for user in state.gms]
    for who in state.combatants:
        who.owner, who.delegate = restored(who.owner), restored(who.delegate)
    for named in state.user_lists():
        named[:] = map(restored, named)


def _relink(resolution: Resolution, who: Combatant, known: Combatant | None) -> None:
    """What they suffer from here on is this encounter's to hand back. What came before is shared with the original."""
    if known and known.brought:
        lasting.pack(resolution.universe, who)
        who.earlier = [*known.earlier, Stretch(known.id, harm_writeback.difference(known.brought, who.harm))]
        who.character, who.keeper, who.brought = known.character, known.keeper, deepcopy(who.harm)
        return
    if who.character:
        resolution.did(who, Happened("sheet_unlinked"))
    who.character = who.keeper = 0


def _renumber(resolution: Resolution, state: Encounter) -> None:
    """Ids and roll numbers are this channel's from here on."""
    ids = {0: 0}

    def new(old: int) -> int:
        if old not in ids:
            ids[old] = resolution.new_id()
        return ids[old]

    for who in state.combatants:
        who.id, who.target, who.engagement = new(who.id), new(who.target), new(who.engagement)
    for who in state.combatants:
        if who.turn:
            who.turn.slot = new(who.turn.slot)
        who.effects = [_renumbered(effect, new) for effect in who.effects]
    for slot in state.slots:
        slot.id, slot.rolled_by, slot.taker = new(slot.id), new(slot.rolled_by), new(slot.taker)
    state.renumber(new, resolution.next_roll)
    pairs = {tuple(sorted(new(int(id)) for id in pair.split(":"))): gap for pair, gap in state.ranges.items()}
    state.ranges = {f"{low}:{high}": gap for (low, high), gap in pairs.items()}
    state.window = resolution.new_id() if any(slot.status in ("open", "taken") for slot in state.slots) else 0


def _renumbered(effect: Effect, new: Callable[[int], int]) -> Effect:
    source = effect.source
    if isinstance(source, Granted):
        source = Granted(replace(source.who, id=new(source.who.id)))
    return replace(effect, source=source, only=replace(effect.only, against=new(effect.only.against)))


def _out_of_bounds(value: Any, where: str, field: str) -> Iterator[str]:
    if isinstance(value, dict) and len(value) > (most := _MOST_KEYS.get(field, MAX_SLOTS)):
        yield f"{where}: there are more than {most}."
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _out_of_bounds(key, where, "")
            inner_field = field if field in ("stats", "ranges") else key
            yield from _out_of_bounds(inner, f"{where}.{key[:MAX_NAME]}", inner_field)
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
    if state.options.clock and state.options.clock not in range(SHORTEST_CLOCK, LONGEST_CLOCK + 1, 60):
        yield "state.options.clock: a turn clock is whole minutes, from 5 minutes to 30 days."
    if not all(len(ends := pair.split(":")) == 2 and all(end.isdecimal() for end in ends) for pair in state.ranges):
        yield "state.ranges: each key is two ids with a colon between them."
    taken = sorted(slot.id for slot in state.slots if slot.status == "taken")
    if taken != sorted(who.turn.slot for who in state.acting if who.turn):
        yield "state.slots: the taken slots don't match those who are acting."
    if state.phase == "gathering" and any(slot.status != "waiting" for slot in state.slots):
        yield "state.slots: a slot has been opened, although the fight has not started."
    sides, lurkers = {who.id: who.side for who in state.combatants}, state.lurkers
    for index, slot in enumerate(state.slots):
        if slot.status in ("waiting", "open") and sides.get(slot.taker, slot.side) != slot.side:
            yield f"state.slots[{index}].taker: the slot is reserved for someone on the other side."
        if slot.status in ("open", "taken") and slot.rolled_by in lurkers:
            yield f"state.slots[{index}]: a lurker's slot is never open."
    for index, who in enumerate(state.combatants):
        try:
            if not any((slot.rolled_by, slot.side) == (who.id, who.side) for slot in state.slots):
                raise Refusal("no slot was rolled by this combatant.")
            held = who.effects + (who.turn.effects if who.turn else [])
            lists: dict[str, tuple[Sized, int]] = {
                "conditions": (who.conditions, MAX_CONDITIONS),
                "weapons": (who.sheet.weapons, MAX_WEAPONS),
                "effects": (held, MAX_HELD + 1),
                "injuries": (who.harm.injuries, MAX_INJURIES),
                "stats": (who.sheet.stats, MAX_STATS),
            }
            for what, (items, limit) in lists.items():
                if len(items) > limit:
                    raise Refusal(f"there are more than {limit} {what}.")
            if (who.concealed and who.side != "gm") or ((who.lurking or who.unnumbered) and not who.concealed):
                raise Refusal("only an adversary can be concealed, and only a concealed one can lurk.")
            if who.unnumbered:
                clean_name(who.group)
            for name in (who.name, *(item.name for item in (*who.conditions, *who.sheet.weapons, *who.harm.injuries))):  # type: ignore[attr-defined]
                clean_name(name)
            portrait(who.sheet.portrait)
            for weapon in who.sheet.weapons:
                game.parser.check_weapon(weapon)
            for text in [*(effect.dice for effect in held), *(c.difficulty for c in who.conditions)]:
                game.checks.validate_dice(text)
        except Refusal as refusal:
            yield f"state.combatants[{index}]: {refusal.message}"
