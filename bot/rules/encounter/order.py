"""The order of slots, and who may take which."""

from bot.rules.model.state import Combatant, Encounter, Slot

MOST_PINGS = 50


def play_order(encounter: Encounter) -> list[Slot]:
    slots = encounter.slots
    if encounter.options.pace == "sides" and slots:
        lurkers = encounter.lurkers
        leader = next((slot.side for slot in slots if slot.rolled_by not in lurkers), "")
        return sorted(slots, key=lambda slot: slot.side != leader)
    return slots


def insert(encounter: Encounter, new: Slot) -> bool:
    """Puts a slot in by rank, players first on a tie. False if its place in this round has passed."""
    slots, priority = encounter.slots, (new.rank, new.side == "player")
    ahead = [i for i, slot in enumerate(slots) if (slot.rank, slot.side == "player") >= priority]
    slots.insert(ahead[-1] + 1 if ahead else 0, new)
    order, lurkers = play_order(encounter), encounter.lurkers
    return all(slot.status == "waiting" or slot.rolled_by in lurkers for slot in order[order.index(new) :])


def yet_to_act(who: Combatant) -> bool:
    return not (who.acted or who.late or who.down)


def eligible(encounter: Encounter, slot: Slot) -> list[Combatant]:
    """Who a slot is waiting for, in the order they joined."""
    ready = _ready(encounter, slot.side)
    if encounter.owned_slots:
        return [c for c in ready if c.id == slot.rolled_by]
    reserved = {s.taker for s in encounter.slots if s.side == slot.side and s.status in ("waiting", "open")}
    return [c for c in ready if c.id == slot.taker] or [c for c in ready if c.id not in reserved]


def _ready(encounter: Encounter, side: str) -> list[Combatant]:
    return [c for c in encounter.combatants if c.side == side and yet_to_act(c) and not c.lurking]


def claimants(encounter: Encounter) -> list[Combatant]:
    found = {c.id: c for slot in encounter.open_slots for c in eligible(encounter, slot)}
    return list(found.values())


def awaited(encounter: Encounter) -> list[Combatant]:
    """Everyone the table is waiting for."""
    return encounter.acting + claimants(encounter)


def awaited_users(encounter: Encounter) -> list[int]:
    """Exactly those who can take what is open."""
    return players_of(encounter, awaited(encounter))


def players_of(encounter: Encounter, combatants: list[Combatant]) -> list[int]:
    """Who to call for them. A standing order calls on the GM as well."""
    users: list[int] = []
    for who in combatants:
        users += [who.delegate or who.owner] if who.owner else []
        users += encounter.gms if not who.owner or (who.standing_order and not who.delegate) else []
    return list(dict.fromkeys(users))[:MOST_PINGS]


def slot_for(encounter: Encounter, who: Combatant) -> Slot | None:
    """The slot that they could take now."""
    if not yet_to_act(who):
        return None
    if who.lurking:
        gm_may_act = encounter.phase == "running" and not encounter.owned_slots and open_side(encounter) != "player"
        return own_slot(encounter, who) if who.delayed or gm_may_act else None
    if slot := _open_slot_for(encounter, who):
        return slot
    own = own_slot(encounter, who) if who.delayed else None
    return own if own and own.status == "waiting" else None


def _open_slot_for(encounter: Encounter, who: Combatant) -> Slot | None:
    """Reserving a later slot doesn't bar them from a free one now."""
    slots = [slot for slot in encounter.open_slots if slot.side == who.side]
    if encounter.owned_slots:
        return next((slot for slot in slots if slot.rolled_by == who.id), None)
    held = {c.id for c in _ready(encounter, who.side)}
    theirs = [slot for slot in slots if slot.taker == who.id]
    return next(iter(theirs or [slot for slot in slots if slot.taker not in held]), None)


def may_act_unseen(encounter: Encounter, who: Combatant) -> bool:
    return who.lurking and bool(who.turn or slot_for(encounter, who))


def is_overdue(encounter: Encounter) -> bool:
    """Whether a player's time is up, and the GM has yet to say what happens."""
    return encounter.alarms > 1 and open_side(encounter) == "player"


def own_slot(encounter: Encounter, who: Combatant) -> Slot | None:
    return next((slot for slot in encounter.slots if slot.rolled_by == who.id), None)


def open_side(encounter: Encounter) -> str:
    return next((slot.side for slot in encounter.slots if slot.status in ("open", "taken")), "")
