"""The rolls, events and facts of the d20 game."""

from typing import Literal

from bot.rules.dice.numeric import NumericRoll
from bot.rules.dice.result import Result
from bot.rules.dice.tree import Constant, Node, Operation, Roll
from bot.rules.facts import Fact
from bot.rules.model.events import Did, Ref, Term


def edge_of(edges: list[Term]) -> int:
    """Several of a kind count once, and the two kinds cancel."""
    return sum({term.amount for term in edges})


class D20Roll(Result, frozen=True, tag="d20"):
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

    @property
    def tree(self) -> Node:
        return Operation("+", self.die, Constant(self.total - self.natural))


class D20Acted(Did, tag="d20.Acted"):
    kind: Literal["device", "bonus", "reaction", "readied", "took_readied", "lapsed", "shared_roll", "may_strike"]
    text: str = ""
    """The player's own words."""


class Dashed(Did, tag="d20.Dashed"):
    metres: float


class MovedMetres(Did, tag="d20.Moved"):
    kind: Literal["engage", "toward", "away"]
    metres: float
    range: str


class Fell(Did, tag="d20.Fell"):
    """After a natural 1 outside a fight, where it can't be applied."""

    name: str
    condition: str
    damage: int
    sides: int


class D20Source(Fact, frozen=True, tag="d20.source"):
    kind: Literal["assumed", "against_blaster", "opportunity", "stay_upright", "fall", "unknown_ac"]
    name: str = ""
    amount: float = 0


class D20Assumption(Fact, frozen=True, tag="d20.assumption"):
    kind: Literal["stats", "no_hp"]
    abilities: tuple[str, ...] = ()
    ac: int = 0
    speed: float = 0


class D20Obstacle(Fact, frozen=True, tag="d20.obstacle"):
    kind: Literal["bonus_used", "reaction_used", "out_of_reach", "too_far", "readied_owed", "no_opportunity"]
    who: Ref
    other: Ref | None = None
    range: str = ""
    needed: float = 0
    left: float = 0


class D20Label(Fact, frozen=True, tag="d20.label"):
    kind: Literal["opportunity", "trigger", "waive"]
    name: str = ""
    target: Ref | None = None
