"""What happened, as data. Replies, cards, recaps and logs are all drawn from these, and they are stored."""

from typing import Literal

from msgspec import Struct

from bot.rules.dice.numeric import NumericRoll
from bot.rules.dice.pool import PoolRoll
from bot.rules.dice.tree import Roll

Side = Literal["player", "gm"]
Secrecy = Literal["", "gm", "blind"]
Purpose = Literal["roll", "initiative", "check", "attack"]


class Ref(Struct, frozen=True, omit_defaults=True):
    """A combatant as it stood at the time, so that an event can be shown without the encounter."""

    id: int
    name: str
    veiled: bool = False
    concealed: bool = False


class Term(Struct, frozen=True, array_like=True):
    amount: int
    reason: str = ""


class Gauge(Struct, frozen=True, array_like=True):
    name: str
    value: int
    limit: int | None


class Totals(Struct, frozen=True, tag="numbers"):
    rolls: list[NumericRoll]
    entered: bool = False


def edge_of(edges: list[Term]) -> int:
    """Several of a kind count once, and the two kinds cancel."""
    return sum({term.amount for term in edges})


class D20Roll(Struct, frozen=True, omit_defaults=True, tag="d20"):
    faces: list[int]
    natural: int
    terms: list[Term] = []
    edges: list[Term] = []
    """Each source of advantage (1) or disadvantage (-1)."""
    target: int | None = None
    succeeded: bool | None = None
    entered: bool = False
    damage: list[NumericRoll] = []

    @property
    def edge(self) -> int:
        return edge_of(self.edges)

    @property
    def die(self) -> Roll:
        return Roll(2 if self.edge else 1, 20, drop_lowest=int(self.edge > 0), drop_highest=int(self.edge < 0))

    @property
    def total(self) -> int:
        return self.natural + sum([term.amount for term in self.terms])


class Fact(Struct, omit_defaults=True, kw_only=True, tag="Fact", tag_field="event"):
    who: Ref | None = None


class Rolled(Fact, tag="Rolled"):
    number: int
    user: int
    result: PoolRoll | Totals | D20Roll | None
    """None only in a projection, for a viewer who may not see it."""
    purpose: Purpose = "roll"
    label: str = ""
    target: Ref | None = None
    range: str = ""
    notes: list[str] = []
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
    revealed: bool = False


class Harmed(Fact, tag="Harmed"):
    amount: int
    """Negative for recovery."""
    unit: str
    cause: str = ""
    working: list[Term] = []
    gauge: Gauge | None = None
    healing: bool = False


class Injured(Fact, tag="Injured"):
    name: str
    severity: str
    working: list[Term]
    text: str = ""


class Did(Fact, tag="Did"):
    """Anything that needs no more than a clause: who, what they did, to whom, and at what cost."""

    deed: str
    others: list[Ref] = []
    detail: str = ""
    private: bool = False
    readers: list[int] = []
    """Who may see it although it is private, besides the GMs."""
    answers: int = 0
    """As for a roll: a check that fails unrolled is an answer too."""


class Said(Fact, tag="Said"):
    text: str
    portrait: str = ""
    speaker: str = ""


class TurnBegan(Fact, tag="TurnBegan"):
    pass


class TurnEnded(Fact, tag="TurnEnded"):
    pass


class RoundBegan(Fact, tag="RoundBegan"):
    round: int


class Ruled(Fact, tag="Ruled"):
    """A person, rather than a character, did something to the encounter."""

    user: int
    by: str
    deed: str
    detail: str = ""
    named: int = 0
    """The user whose name is in the detail."""


class Asked(Fact, tag="Asked"):
    """A player passes a refusal on to the GM."""

    user: int
    by: str
    prompt: int
    wanted: str
    reasons: list[str]


class Alarm(Fact, tag="Alarm"):
    kind: Literal["reminder", "expired", "paused", "handed", "answered", "reaction"]
    users: list[int]
    awaited: list[Ref]
    window: int
    deadline: float


class Nudged(Fact, tag="Nudged"):
    """A call to those whose answer to a roll request is missing."""

    call: int
    skill: str
    users: list[int]


class CallClosed(Fact, tag="CallClosed"):
    user: int
    by: str
    skill: str


class Triggered(Fact, tag="Triggered"):
    """The trigger of a readied action is called."""

    readied: str
    users: list[int]


class Moved(Fact, tag="Moved"):
    channel: int


class Amended(Fact, tag="Amended"):
    user: int
    by: str
    number: int
    modifiers: str
    replaces: list[int] = []
    """The steps that this one tells anew, or takes back."""
    private: bool = False


class Called(Fact, tag="Called"):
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


class Undone(Fact, tag="Undone"):
    user: int
    by: str
    events: "list[Event]"
    redone: bool = False
    why: Literal["", "unpaid", "unfit", "restored"] = ""
    """Around an amendment: a spend or a step that it takes back, or what stands again once it is undone."""
    step: int = 0


Event = (
    Rolled
    | Harmed
    | Injured
    | Did
    | Said
    | TurnBegan
    | TurnEnded
    | RoundBegan
    | Ruled
    | Asked
    | Alarm
    | Nudged
    | CallClosed
    | Triggered
    | Moved
    | Amended
    | Called
    | Undone
)
