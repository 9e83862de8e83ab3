"""The state that the d20 game adds to an encounter."""

from collections.abc import Callable
from typing import overload

from msgspec import Struct

from bot.rules.model.state import Combatant, Encounter, Options, Turn


class Offer(Struct, omit_defaults=True, gc=False):
    """An Attack of Opportunity that is waiting for its reactor."""

    id: int
    reactor: int
    target: int
    round: int
    fresh: bool = False
    """Made during the reactor's turn, so it lasts until the end of their next."""


class D20Turn(Turn):
    bonus: bool = False
    metres: float = 0
    dashed: bool = False


class D20Combatant(Combatant[D20Turn]):
    reactions: list[int] = []
    """The rounds whose reaction is used, for as long as that can matter."""
    readied: str = ""
    triggered: bool = False
    """The readied action's trigger has been called, so it has to happen."""


class D20Encounter(Encounter[D20Combatant, Options], tag="d20"):
    offers: list[Offer] = []

    def forget(self, id: int) -> None:
        self.offers = [offer for offer in self.offers if id not in (offer.reactor, offer.target)]

    def set_round(self, round: int) -> None:
        shift, self.round = round - self.round, round
        for who in self.combatants:
            who.reactions = [used + shift for used in who.reactions]
        for offer in self.offers:
            offer.round += shift

    def renumber(self, new_id: Callable[[int], int], new_roll: Callable[[], int]) -> None:
        for offer in self.offers:
            offer.id, offer.reactor, offer.target = new_id(offer.id), new_id(offer.reactor), new_id(offer.target)


@overload
def own(state: Encounter) -> D20Encounter: ...
@overload
def own(state: Combatant) -> D20Combatant: ...
@overload
def own(state: Turn) -> D20Turn: ...
def own(state: object) -> object:
    """Shared state as what it is in this game, for the type checker."""
    return state
