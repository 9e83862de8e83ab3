"""What a viewer may see. Everything shown to anyone passes through here first."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.model.events import Alarm, Amended, Did, Event, Harmed, Ref, Rolled, Said, Totals, Undone
from bot.rules.model.state import Combatant, Encounter, Former

UNSEEN = Ref(0, "", veiled=True)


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
    return encounter.without(lurkers) if (lurkers := encounter.lurkers) else encounter


def shows_result(roll: Rolled, user: int = 0) -> bool:
    seen = _project(roll, user)
    return isinstance(seen, Rolled) and seen.result is not None


def shows_numbers(who: Combatant, gm: bool) -> bool:
    return gm or who.side == "player" or who.revealed


def shows_defenses(who: Combatant, gm: bool) -> bool:
    return shows_numbers(who, gm) or who.attacked


def health(who: Combatant) -> Literal["unhurt", "hurt", "down"]:
    return "down" if who.down else "hurt" if who.harm.wounds or who.harm.strain else "unhurt"


def with_current_names(events: list[Event], encounter: Encounter | None) -> list[Event]:
    """The events with each combatant as it is called now, and named if it has been revealed since.

    What the table never saw stays hidden. To be called before `project`.
    """
    if not encounter:
        return events
    everyone: list[Former | Combatant] = [*encounter.former, *encounter.combatants]
    known = {who.id: who for who in everyone}

    def renamed(value: Any) -> Any:
        if isinstance(value, Ref):
            who = known.get(value.id)
            # While it is concealed, only a Ref that is the GM's alone may follow its name.
            if not who or (who.concealed and not (value.concealed and value.name)):
                return value
            return replace(value, name=who.name, met=value.concealed and not who.concealed)
        if isinstance(value, list | tuple):
            return type(value)(map(renamed, value))
        # Numeric rolls mention nobody, and can hold thousands of dice.
        if isinstance(value, Struct) and not isinstance(value, Totals):
            return replace(value, **{name: renamed(getattr(value, name)) for name in value.__struct_fields__})
        return value

    return list(map(renamed, events))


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
    return UNSEEN if ref and ref.concealed and not ref.met else ref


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
            if _mask(event.who) is UNSEEN:
                # A weapon's name, such as Wyrm's Breath, can be as telling as its owner's.
                return replace(event, who=UNSEEN, label="", range="", notes=[], goal=None)
            return replace(event, target=UNSEEN, range="") if _mask(event.target) is UNSEEN else event
        case Did():
            others = [other for other in event.others if not other.concealed]
            if unseen or (event.private and user not in event.readers) or (event.others and not others):
                return None
            return event if len(others) == len(event.others) else replace(event, others=others)
        case Alarm():
            return replace(event, awaited=[ref for ref in event.awaited if not ref.concealed])
        case Undone():
            seen = project(event.events, Viewer(user))
            return replace(event, events=seen) if seen else None
        case Amended() if event.private:
            return None
        case Said() if unseen:
            return Said(event.text, who=UNSEEN) if _mask(event.who) is UNSEEN else event
        case Harmed() if event.who and event.who.veiled and not unseen:
            return replace(event, gauge=None)
    return None if unseen else event
