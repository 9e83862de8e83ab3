"""What a viewer may see. Everything shown to anyone passes through here first."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.model.events import Alarm, Amended, Did, Event, Harmed, Ref, Rolled, Said, Undone
from bot.rules.model.state import Combatant, Encounter, OpenRoll

UNSEEN = Ref(0, "Someone unseen", veiled=True)


class Viewer(Struct, frozen=True):
    user: int = 0
    gm: bool = False


TABLE = Viewer()
"""Everyone who can read the channel."""


def viewer(encounter: Encounter | None, user: int) -> Viewer:
    return Viewer(user, bool(encounter and user in encounter.gms))


def visible(encounter: Encounter, gm: bool) -> list[Combatant]:
    return encounter.combatants if gm else [c for c in encounter.combatants if not c.concealed]


def for_table(encounter: Encounter) -> Encounter:
    """The encounter as it would be without its lurkers. It shares its parts with the real one."""
    if not (lurkers := encounter.lurkers):
        return encounter
    return replace(
        encounter,
        combatants=[who for who in encounter.combatants if not who.lurking],
        slots=[slot for slot in encounter.slots if slot.rolled_by not in lurkers],
        rolls=[roll for roll in encounter.rolls if roll.roller not in lurkers],
    )


def reads(roll: OpenRoll, viewer: Viewer) -> bool:
    return not roll.secret or viewer.gm or viewer.user in roll.readers


def shows_result(roll: Rolled, user: int = 0) -> bool:
    seen = _project(roll, user)
    return isinstance(seen, Rolled) and seen.result is not None


def name(who: Combatant, gm: bool) -> str:
    return who.name if gm else who.label


def shows_numbers(who: Combatant, gm: bool) -> bool:
    return gm or who.side == "player" or who.revealed


def shows_defenses(who: Combatant, gm: bool) -> bool:
    return shows_numbers(who, gm) or who.attacked


def health(who: Combatant) -> Literal["unhurt", "hurt", "down"]:
    return "down" if who.down else "hurt" if who.harm.wounds or who.harm.strain else "unhurt"


def project(events: Iterable[Event], viewer: Viewer) -> list[Event]:
    if viewer.gm:
        return list(events)
    return [seen for event in events if (seen := _project(event, viewer.user))]


def is_discreet(event: Event) -> bool:
    """Whether the command behind it could give something away, so that its options must stay private."""
    return (isinstance(event, Rolled) and _withheld(event, 0)) or (isinstance(event, Did | Amended) and event.private)


def _withheld(roll: Rolled, user: int) -> bool:
    if roll.revealed:
        return False
    if roll.purpose == "initiative" and roll.who and roll.who.veiled:
        return True
    if user and user == roll.asker:
        return False
    return roll.secret == "blind" or (roll.secret == "gm" and roll.user != user)


def _mask(ref: Ref | None) -> Ref | None:
    return UNSEEN if ref and ref.concealed else ref


def _project(event: Event, user: int) -> Event | None:
    unseen = bool(event.who and event.who.concealed)
    match event:
        case Rolled():
            aimed_at_seen = event.target is not None and not event.target.concealed
            if unseen and not aimed_at_seen and not event.revealed:
                return None
            if _withheld(event, user):
                label = event.label if event.user == user else ""
                roller = "" if event.who else event.roller
                return Rolled(event.number, event.user, None, event.purpose, label, secret=event.secret,
                              roller=roller, answers=event.answers, who=_mask(event.who))  # fmt: skip
            if unseen:
                # A weapon's name, such as Wyrm's Breath, can be as telling as its owner's.
                return replace(event, who=UNSEEN, label="", range="", notes=[])
            return replace(event, target=UNSEEN, range="") if event.target and not aimed_at_seen else event
        case Did():
            others = [other for other in event.others if not other.concealed]
            if unseen or (event.private and user not in event.readers) or (event.others and not others):
                return None
            return event if len(others) == len(event.others) else replace(event, others=others, detail="")
        case Alarm():
            return replace(event, awaited=[ref for ref in event.awaited if not ref.concealed])
        case Undone():
            seen = project(event.events, Viewer(user))
            return replace(event, events=seen) if seen else None
        case Amended() if event.private:
            return None
        case Said() if unseen:
            return Said(event.text, who=UNSEEN)
        case Harmed() if event.who and event.who.veiled and not unseen:
            return replace(event, gauge=None)
    return None if unseen else event
