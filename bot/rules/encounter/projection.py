"""What a viewer may see. Everything shown to anyone passes through here first."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.encounter.state import Combatant, Encounter
from bot.rules.events import Alarm, Did, Event, Harmed, Injured, Ref, Rolled, Ruled, Said, Undone
from bot.rules.requests import Request
from bot.rules.words import matches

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


def is_discreet(event: Event, viewer: Viewer) -> bool:
    """Whether the command behind it could give something away, so that its options must stay private."""
    if (isinstance(event, Rolled) and _withheld(event, 0)) or (isinstance(event, Did) and event.private):
        return True
    others = [event.target] if isinstance(event, Rolled) else event.others if isinstance(event, Did) else []
    return viewer.gm and any(ref and ref.concealed for ref in [event.who, *others])


def names_the_unseen(encounter: Encounter, request: Request, viewer: Viewer) -> bool:
    """Whether a GM typed a concealed name, even one that then played no part in the step."""
    unseen = [c for c in encounter.combatants if c.concealed and viewer.gm]
    hidden = [c.name for c in unseen] + [f"{c.group}s" for c in unseen if c.group]
    typed = ",".join(str(getattr(request, option, "")) for option in ("who", "target"))
    return bool(hidden) and any(matches(name, hidden) for name in typed.split(","))


def _withheld(roll: Rolled, user: int) -> bool:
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
            if unseen and event.purpose == "initiative":
                return None
            if _withheld(event, user) or (unseen and not aimed_at_seen):
                label = event.label if event.user == user else ""
                roller = "" if event.who else event.roller
                return Rolled(event.number, event.user, None, event.purpose, label, secret=event.secret,
                              roller=roller, answers=event.answers, who=_mask(event.who))  # fmt: skip
            if unseen:
                # A weapon's name, such as Wyrm's Breath, can be as telling as its owner's.
                return replace(event, who=UNSEEN, label="", range="", notes=[])
            return replace(event, target=UNSEEN, range="") if event.target and not aimed_at_seen else event
        case Did():
            if event.private or unseen:
                return None
            others = [other for other in event.others if not other.concealed]
            return event if len(others) == len(event.others) else replace(event, others=others or [UNSEEN], detail="")
        case Alarm():
            return replace(event, awaited=[ref for ref in event.awaited if not ref.concealed])
        case Undone():
            return replace(event, events=project(event.events, Viewer(user)))
        case Said() if unseen:
            return Said(event.text, who=UNSEEN)
        case Harmed() | Injured() | Ruled() if unseen:
            return None
        case Harmed() if event.who and event.who.veiled:
            return replace(event, gauge=None)
    return replace(event, who=UNSEEN) if unseen else event
