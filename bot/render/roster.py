"""The parts that the tracker and the turn card share: the order, each combatant, and distances."""

from bot.render.games import view_of
from bot.render.lines import gauge_words
from bot.render.text import escape, shorten
from bot.render.wording import condition_words
from bot.rules.encounter import order, position, projection
from bot.rules.encounter.game import Game
from bot.rules.model.state import Combatant, Encounter, Slot
from bot.rules.words import listed

_SLOTS_SHOWN = 12


def names(combatants: list[Combatant], gm: bool, joiner: str = "and", most: int = 6) -> str:
    if joiner == "or" and not gm:
        # Naming an unseen candidate for a slot would spoil the ambush.
        combatants = [who for who in combatants if not who.concealed]
        if not combatants:
            return "the GM"
    return escape(listed(dict.fromkeys(who.name if gm else who.label for who in combatants), joiner, most))


def order_line(game: Game, encounter: Encounter, gm: bool, most: int = _SLOTS_SHOWN) -> str:
    """The slots around the current one. That of an unnoticed adversary who is yet to lurk shows only while open."""
    by_id = {who.id: who for who in encounter.combatants}
    hidden = set() if gm else {who.id for who in encounter.combatants if who.concealed and not who.noticed}
    slots = [
        (number, slot)
        for number, slot in enumerate(order.play_order(encounter), 1)
        if (slot.rolled_by in by_id or not encounter.owned_slots)
        and (slot.rolled_by not in hidden or slot.status in ("open", "taken"))
    ]
    current = next((i for i, (_, slot) in enumerate(slots) if slot.status != "done"), 0)
    start = max(0, min(current - 2, len(slots) - most))
    words = [_slot_words(encounter, by_id, slot, gm, number * gm) for number, slot in slots[start : start + most]]
    return " › ".join(["…"] * bool(start) + words + ["…"] * (start + most < len(slots)))


def _slot_words(encounter: Encounter, by_id: dict[int, Combatant], slot: Slot, gm: bool, number: int) -> str:
    holder = by_id.get(slot.rolled_by if encounter.owned_slots else slot.taker)
    words = "Player" if slot.side == "player" else "GM"
    if holder and (gm or not holder.concealed):
        words = escape(shorten(holder.name, 20))
        if encounter.owned_slots:
            words += f" ({slot.rank})"
        elif slot.status == "waiting":
            words += " (reserved)"
    if number:
        words = f"`{number}` {words}"
    return f"~~{words}~~" if slot.status == "done" else words if slot.status == "waiting" else f"**▸ {words}**"


def status(game: Game, encounter: Encounter, who: Combatant, gm: bool, full: bool = True) -> str:
    view = view_of(game.universe)
    if projection.shows_numbers(who, gm):
        words = [gauge_words(gauge) for gauge in game.harm.gauges(who.sheet, who.harm)] + [view.down] * who.down
    else:
        words = [projection.health(who)]
    if not full:
        return " · ".join(
            words + [escape(shorten(", ".join(c.name for c in who.conditions), 30))] * bool(who.conditions)
        )
    notes = [condition_words(c.name, c.turns, c.amount) for c in who.conditions] + view.notes(game, encounter, who)
    for effect in who.effects:
        against = encounter.combatant(effect.only.against)
        named = f" against {against.name}" if against and (gm or not against.concealed) else ""
        notes.append(f"{effect.dice} waiting{named}")
    if who.side == "gm" and projection.shows_defenses(who, gm):
        notes += view.defenses(game, who)
    if who.delegate:
        notes.append("lent out")
    if who.concealed:
        notes.append("concealed")
    if order.may_act_unseen(encounter, who):
        notes.append("may act now")
    return " · ".join(words + [escape(note) for note in notes])


def turn_left(game: Game, who: Combatant) -> str:
    return view_of(game.universe).turn_left(game, who, game.turn_of(who))


def distances(game: Game, encounter: Encounter, who: Combatant, others: list[Combatant], gm: bool) -> str:
    """Such as Raider 1 at Engaged · Guard and Raider 2 at Medium."""
    by_distance: dict[float, list[Combatant]] = {}
    for other in others:
        by_distance.setdefault(position.distance(encounter, who, other), []).append(other)
    by_range: dict[str, list[Combatant]] = {}
    for distance in sorted(by_distance):
        by_range.setdefault(game.distance.name(distance), []).extend(by_distance[distance])
    places = [f"{names(found, gm)} at {escape(name)}" for name, found in by_range.items()]
    return " · ".join(places).replace(" at within ", " within ")
