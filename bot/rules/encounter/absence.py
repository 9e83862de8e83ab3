"""For a player who can't be there: lending a character, standing orders and reserving a later slot."""

from bot.rules.encounter import control, order
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.outcomes import Happened, Reserved
from bot.rules.model.requests import Away, Reserve
from bot.rules.model.state import Combatant
from bot.rules.words import tidy


def away(resolution: Resolution, request: Away) -> None:
    for who in _owned(resolution, request):
        if request.lend_to:
            if request.lend_to == who.owner:
                raise Refusal(f"{who.name} is already theirs.")
            who.delegate = request.lend_to
            resolution.decided("lends", who, request.borrower, request.lend_to)
        elif standing_order := tidy(request.order, "standing order"):
            who.standing_order = standing_order
            resolution.decided("standing_order", who, standing_order)
        elif who.delegate or who.standing_order:
            who.delegate, who.standing_order = 0, ""
            resolution.decided("takes_back", who)
    if not resolution.events:
        raise Refusal("No character of yours here is lent out or has a standing order.")


def _owned(resolution: Resolution, request: Away) -> list[Combatant]:
    """A borrower can't lend a character on, so this asks for the owner or the GM."""
    if request.who:
        who = control.find(resolution, request.who, "who")
        if not who.owner or (who.owner != resolution.actor.id and not resolution.is_gm):
            raise Refusal(f"{who.label} is not your character.")
        return [who]
    if not (owned := [who for who in resolution.encounter.combatants if who.owner == resolution.actor.id]):
        raise Refusal("You have no character in this encounter.")
    return owned


def reserve(resolution: Resolution, request: Reserve) -> None:
    encounter = resolution.encounter
    if encounter.owned_slots:
        with_side_slots = (game for game in resolution.game.others if not game.state.encounter.owned_slots)
        raise resolution.game.foreign("Reserving a slot", with_side_slots)
    who = control.controlled(resolution, request.who)
    control.note_stand_in(resolution, who)
    held = [slot for slot in encounter.slots if slot.taker == who.id and slot.status in ("waiting", "open")]
    for slot in held:
        slot.taker = 0
    if request.release:
        if not held:
            raise Refusal(f"{who.label} has no slot reserved.")
        resolution.did(who, Happened("released_slot"))
        return
    side = [slot for slot in order.play_order(encounter) if slot.side == who.side]
    free = {slot.id: (place, slot) for place, slot in enumerate(side, 1) if slot.status == "waiting" and not slot.taker}
    if encounter.phase != "running" or not order.yet_to_act(who) or not free or request.slot not in (0, *free):
        raise Refusal(f"No slot is left this round for {who.label} to reserve.")
    if not request.slot and len(free) > 1:
        labels = [(f"Slot {place} of {len(side)}", id) for id, (place, _) in free.items()]
        raise resolution.question("Which of your side's slots?", "slot", labels)
    place, slot = free[request.slot or next(iter(free))]
    slot.taker = who.id
    resolution.did(who, Reserved(place, len(side)))
