"""What happened, as data: ids, numbers, enum values, a Universe's names and the text that a person typed.

Replies, cards, recaps and logs are all drawn from these, and they are stored. A combatant is only ever held as a Ref,
so that a rename, a reveal or an erasure can find every mention.
"""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from bot.rules.dice.numeric import NumericRoll
from bot.rules.dice.result import Result
from bot.rules.dice.tree import Node
from bot.rules.facts import AnyOf, Fact

Side = Literal["player", "gm"]
Secrecy = Literal["", "gm", "blind"]
Purpose = Literal["roll", "initiative", "check", "attack"]
Reason = str | Fact
"""Text is a name from the Universe or a sheet, such as a condition's, or a phrase that format 1 stored."""


class Ref(Struct, frozen=True, omit_defaults=True):
    """A combatant as it stood at the time, so that an event can be shown without the encounter."""

    id: int
    name: str
    """Empty where the reader may not know it."""
    veiled: bool = False
    """Its numbers are hidden from the players."""
    concealed: bool = False
    met: bool = False
    """It was concealed, and has been revealed since. Set for display, and never stored."""


class Term(Struct, frozen=True, array_like=True):
    amount: int
    reason: str | AnyOf[Fact] = ""


class Gauge(Struct, frozen=True, array_like=True):
    track: str
    """The game's key for what is counted, such as wounds or hp."""
    value: int
    limit: int | None


class Totals(Result, frozen=True, tag="numbers"):
    rolls: list[NumericRoll]
    entered: bool = False

    @property
    def tree(self) -> Node:
        return self.rolls[0].tree


class Event(Struct, omit_defaults=True, kw_only=True, tag="Event", tag_field="event"):
    who: Ref | None = None


class Did(Event, kw_only=True, tag="AnyDid"):
    """The base of what a combatant does or undergoes, other than a roll or harm, and of notices."""

    others: list[Ref] = []
    paid: AnyOf[Fact] | None = None
    """How it was paid for, if not in the usual way."""
    private: bool = False
    readers: list[int] = []
    """Who may see it although it is private, besides the GMs."""
    answers: int = 0
    """As for a roll: a check that fails unrolled is an answer too."""


class Ruled(Event, kw_only=True, tag="AnyRuled"):
    """The base of what a person, rather than a character, does to the encounter."""

    user: int = 0
    by: str = ""
    named: int = 0
    """Another user whose name it holds."""


class OldDid(Did, tag="Did"):
    """A sentence that format 1 stored."""

    deed: str
    detail: str = ""


class OldRuled(Ruled, tag="Ruled"):
    deed: str
    detail: str = ""


class Rolled(Event, tag="Rolled"):
    number: int
    user: int
    result: AnyOf[Result] | None
    """None in a projection for a viewer who may not see it, and once it is erased."""
    purpose: Purpose = "roll"
    label: str = ""
    """The skill or weapon, or what the roller typed."""
    target: Ref | None = None
    range: str = ""
    notes: list[str | AnyOf[Fact]] = []
    secret: Secrecy = ""
    roller: str = ""
    asker: int = 0
    """Who asked for it, and so may see it even if it is secret."""
    answers: int = 0
    """The player whose part in a roll request it is."""
    character: int = 0
    """The saved character whose Strain its Boons could recover, outside a fight."""
    follows: bool = False
    """Caused by the roll before it."""
    goal: AnyOf[Fact] | None = None
    revealed: bool = False


class Harmed(Event, tag="Harmed"):
    amount: int
    """Negative for recovery."""
    track: str
    cause: str | AnyOf[Fact] = ""
    working: list[Term] = []
    gauge: Gauge | None = None
    healing: bool = False


class Injured(Event, tag="Injured"):
    name: str
    severity: str
    working: list[Term]
    text: str = ""


class Said(Event, tag="Said"):
    text: str
    portrait: str = ""
    speaker: str = ""


class TurnBegan(Event, tag="TurnBegan"):
    pass


class TurnEnded(Event, tag="TurnEnded"):
    pass


class RoundBegan(Event, tag="RoundBegan"):
    round: int


class Argument(Struct, frozen=True, omit_defaults=True):
    """One option of a command."""

    name: str
    value: str | int | bool | Ref


class Asked(Event, tag="Asked"):
    """A player passes a refusal on to the GM."""

    user: int
    by: str
    prompt: int
    command: str
    arguments: list[Argument] = []
    reasons: list[str | AnyOf[Fact]] = []


class Alarm(Event, tag="Alarm"):
    kind: Literal["reminder", "expired", "paused", "handed", "answered", "reaction"]
    users: list[int]
    awaited: list[Ref]
    window: int
    deadline: float


class Nudged(Event, tag="Nudged"):
    """A call to those whose answer to a roll request is missing."""

    call: int
    skill: str
    users: list[int]


class CallClosed(Event, tag="CallClosed"):
    user: int
    by: str
    skill: str


class Triggered(Event, tag="Triggered"):
    """The trigger of a readied action is called."""

    readied: str
    users: list[int]


class Moved(Event, tag="Moved"):
    """The encounter goes on in another channel."""

    channel: int


class Amended(Event, tag="Amended"):
    user: int
    by: str
    number: int
    modifiers: str
    replaces: list[int] = []
    """The steps that this one tells anew, or takes back."""
    private: bool = False


class Called(Event, tag="Called"):
    """The GM asks players for a check."""

    user: int
    by: str
    skill: str
    difficulty: str
    modifiers: str
    label: str
    secret: Secrecy
    players: list[int]
    characters: dict[int, int] = {}
    """The combatant that each of them had, whose player may change."""


class Undone(Event, tag="Undone"):
    user: int
    by: str
    events: list[AnyOf[Event]]
    redone: bool = False
    why: Literal["", "unpaid", "unfit", "restored"] = ""
    """Around an amendment: a spend or a step that it takes back, or what stands again once it is undone."""
    step: int = 0
