"""The state that symbol-dice games add to an encounter."""

from collections.abc import Callable
from typing import Literal, Self, overload

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.content.universe import Symbol
from bot.rules.encounter.projection import Viewer
from bot.rules.model.requests import Surprise
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant, Encounter, Options, Turn

Currency = Literal["boons", "banes", "breakthroughs", "calamities"]
SYMBOL: dict[Currency, Symbol] = {
    "boons": "boon",
    "banes": "bane",
    "breakthroughs": "breakthrough",
    "calamities": "calamity",
}
CRITICAL = "critical"
"""The spend on a Critical Injury, which a hit can trigger once."""


class Gear(Struct, omit_defaults=True, gc=False):
    """The state of one weapon. Its spent ammunition outlasts the fight, so that is in Harm."""

    jammed: bool = False
    ready_round: int = 0
    readying: int = 0
    """The Actions that would make it ready sooner."""


class Hit(Struct, omit_defaults=True, gc=False):
    weapon: Weapon
    wounds: int
    triggered: list[str] = []
    caught: list[int] = []
    """Who was Engaged with the target, for a Blast."""


class OpenRoll(Struct, omit_defaults=True, gc=False):
    """A roll with symbols left to spend."""

    number: int
    step: int
    roller: int
    boons: int = 0
    banes: int = 0
    breakthroughs: int = 0
    calamities: int = 0
    target: int = 0
    hit: Hit | None = None
    spends: int = 0
    free: bool = False
    """A check that cost no Action."""
    held: bool = False
    """Its Boons have outlasted the roller's turn, and lapse when their next one begins."""
    last_round: int = 0
    """For initiative: the round with which its Boons and Banes lapse."""
    secret: bool = False
    readers: list[int] = []
    """Who may see a secret roll, besides the GMs."""

    @property
    def balance(self) -> int:
        return self.boons + self.banes + self.breakthroughs + self.calamities

    def is_open_to(self, viewer: Viewer) -> bool:
        return not self.secret or viewer.gm or viewer.user in self.readers


class NarrativeTurn(Turn):
    maneuvers: int = 0


class NarrativeCombatant(Combatant[NarrativeTurn]):
    cover: int = 0
    gear: dict[str, Gear] = {}

    def moved(self) -> None:
        self.cover = 0


class NarrativeOptions(Options):
    convert: bool | None = None
    """Whether dice beyond twelve become symbols. None leaves it to the Universe."""
    surprised: Surprise = "nobody"


class NarrativeEncounter(Encounter[NarrativeCombatant, NarrativeOptions], tag="narrative"):
    owned_slots = False
    rolls: list[OpenRoll] = []

    def without(self, ids: set[int]) -> Self:
        return replace(super().without(ids), rolls=[roll for roll in self.rolls if roll.roller not in ids])

    def forget(self, id: int) -> None:
        self.rolls = [roll for roll in self.rolls if roll.roller != id]

    def set_round(self, round: int) -> None:
        shift, self.round = round - self.round, round
        for gear in (gear for who in self.combatants for gear in who.gear.values() if gear.ready_round):
            gear.ready_round += shift
        for roll in self.rolls:
            roll.last_round = roll.last_round and max(1, roll.last_round + shift)

    def renumber(self, new_id: Callable[[int], int], new_roll: Callable[[], int]) -> None:
        for roll in self.rolls:
            roll.number, roll.step = new_roll(), self.id
            roll.roller, roll.target = new_id(roll.roller), new_id(roll.target)
            if roll.hit:
                roll.hit.caught = [new_id(id) for id in roll.hit.caught]

    def user_lists(self) -> list[list[int]]:
        return [roll.readers for roll in self.rolls]


@overload
def own(state: Encounter) -> NarrativeEncounter: ...
@overload
def own(state: Combatant) -> NarrativeCombatant: ...
@overload
def own(state: Turn) -> NarrativeTurn: ...
def own(state: object) -> object:
    """Shared state as what it is in these games, for the type checker."""
    return state


def open_rolls_of(encounter: Encounter | None) -> list[OpenRoll]:
    """For callers that don't know the game."""
    return encounter.rolls if isinstance(encounter, NarrativeEncounter) else []
