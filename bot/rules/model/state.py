"""An encounter's whole state. One encoded copy is stored for each step, so every field is part of the format.

A game keeps its own fields in subclasses. The state is a tree, so the garbage collector need not track it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Struct, field, msgpack
from msgspec.structs import replace

from bot.rules.facts import AnyOf
from bot.rules.model.effects import Effect
from bot.rules.model.events import Event, Ref, Side
from bot.rules.model.requests import Pace
from bot.rules.model.sheet import Change, Harm, Sheet, Weapon

MAX_COMBATANTS = 100
MAX_CONDITIONS = 20
MAX_AMOUNT = 9999
IDS_PER_STEP = 1024


class Condition(Struct, omit_defaults=True, gc=False):
    name: str
    turns: int = 0
    """The sufferer's own turns still to go; 0 lasts until something ends it."""
    fresh: bool = False
    """Arrived during the sufferer's turn, which therefore doesn't count."""
    amount: int = 0
    at_end: bool = False
    difficulty: str = ""
    """The check that the GM asks for to end it."""
    used: bool = False
    """Its effect that works once has done so."""


class Turn(Struct, omit_defaults=True, gc=False):
    slot: int
    action: bool = False
    """The Action is spent."""
    effects: list[Effect] = []
    """Those that end with the turn."""


TurnKind = TypeVar("TurnKind", bound=Turn, default=Turn, covariant=True)


class Stretch(Struct, omit_defaults=True, gc=False):
    """What a saved character had been through in an encounter by the time that it was exported."""

    combatant: int
    change: Change


class Combatant(Struct, Generic[TurnKind], omit_defaults=True, gc=False):
    id: int
    sheet: Sheet
    side: Side
    harm: Harm = field(default_factory=Harm)
    owner: int = 0
    character: int = 0
    keeper: int = 0
    """Whose saved character it is, even if the GM hands it to someone else."""
    earlier: list[Stretch] = []
    """One for each encounter that this one was imported from."""
    brought: Harm | None = None
    """The saved character's harm on entering this encounter, from which the change is worked out."""
    rises: dict[str, list[tuple[int, int]]] = {}
    """For each measure of a saved character's harm: a step that raised it, and what it was before."""
    lowest: Harm | None = None
    """On leaving, if their sheet has changed meanwhile: the least harm that they had in the fight."""
    later_id: int = 0
    """The id under which the rest of their harm reaches the sheet."""
    group: str = ""
    conditions: list[Condition] = []
    effects: list[Effect] = []
    place: float = 0
    engagement: int = 0
    held: str = ""
    target: int = 0
    turn: TurnKind | None = None
    acted: bool = False
    late: bool = False
    """Joined after their place in this round had passed."""
    down: bool = False
    concealed: bool = False
    noticed: bool = False
    """Concealed, but the table has seen what it did."""
    lurking: bool = False
    """Concealed and outside the order of turns, so that nothing shows that it is there."""
    delayed: bool = False
    """Its slot passed while it lurked, and it may still take that turn."""
    unnumbered: bool = False
    """Its number is provisional, so that it leaves no gap among those that the table sees."""
    revealed: bool = False
    attacked: bool = False
    delegate: int = 0
    standing_order: str = ""

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def label(self) -> str:
        """The name for a refusal, which may be passed on in public."""
        return "Someone unseen" if self.concealed else self.sheet.name

    @property
    def ref(self) -> Ref:
        return Ref(self.id, self.sheet.name, self.side == "gm" and not self.revealed, self.concealed)

    @property
    def mention(self) -> Ref:
        """The Ref for a fact, which anyone may come to read."""
        return Ref(self.id, "", concealed=True) if self.concealed else Ref(self.id, self.sheet.name)

    @property
    def weapon(self) -> Weapon | None:
        return next((weapon for weapon in self.sheet.weapons if weapon.name == self.held), None)

    def condition(self, name: str) -> Condition | None:
        return next((condition for condition in self.conditions if condition.name == name), None)

    def moved(self) -> None:
        """Drops whatever a game ties to their place."""


class Former(Struct, omit_defaults=True, gc=False):
    """A combatant who has been removed, and whom the log still mentions."""

    id: int
    name: str
    concealed: bool = False
    owner: int = 0


class Slot(Struct, omit_defaults=True, gc=False):
    id: int
    side: Side
    rank: int
    rolled_by: int
    status: Literal["waiting", "open", "taken", "done"] = "waiting"
    taker: int = 0
    """Who has claimed it this round or, while it waits, reserved it."""


class Options(Struct, omit_defaults=True, gc=False):
    light: bool = False
    pace: Pace = "live"
    clock: int = 0
    auto_skip: bool = False
    paused: bool = False
    player_results: bool = False
    terrain: int = 0


CombatantKind = TypeVar("CombatantKind", bound=Combatant, default=Combatant, covariant=True)
OptionsKind = TypeVar("OptionsKind", bound=Options, default=Options, covariant=True)


class Encounter(
    Struct, Generic[CombatantKind, OptionsKind], omit_defaults=True, gc=False, tag="encounter", tag_field="kind"
):
    owned_slots: ClassVar[bool] = True
    """Whether a slot belongs to whoever rolled it, rather than to a side."""
    id: int
    name: str
    gms: list[int]
    options: OptionsKind
    apart: float
    """Where the GM's side starts on the line; the players start at 0."""
    phase: Literal["gathering", "running", "ended"] = "gathering"
    round: int = 0
    combatants: list[CombatantKind] = []
    departed: list[CombatantKind] = []
    """Removed combatants whose saved characters have taken their harm."""
    former: list[Former] = []
    slots: list[Slot] = []
    window: int = 0
    """The id of the current opening of slots, which has one turn card; 0 while nobody can act."""
    turn_log: list[AnyOf[Event]] = []
    ranges: dict[str, float] = {}
    numbered: dict[str, int] = {}
    deadline: float = 0
    alarms: int = 0
    """How many of the turn clock's reminder and expiry have sounded."""
    skips: int = 0
    """Automatic skips in a row."""
    last_id: int = 0
    moved_to: int = 0
    """The channel where an export of it has been taken up."""

    def copy(self) -> Self:
        return msgpack.decode(msgpack.encode(self), type=type(self))

    def issue_id(self, step: int) -> int:
        """An id that undo can never cause to be issued twice, since steps only count up."""
        self.last_id = max(self.last_id, step * IDS_PER_STEP) + 1
        return self.last_id

    def combatant(self, id: int) -> CombatantKind | None:
        return next((combatant for combatant in self.combatants if combatant.id == id), None)

    def allies(self, who: Combatant) -> list[Combatant]:
        """The others on their side who are still up."""
        return [c for c in self.combatants if c.side == who.side and c is not who and not c.down]

    @property
    def window_step(self) -> int:
        """The step that opened the current slots."""
        return self.window // IDS_PER_STEP

    @property
    def acting(self) -> list[Combatant]:
        """Those whose turn the table is waiting on."""
        return [combatant for combatant in self.combatants if combatant.turn and not combatant.lurking]

    @property
    def lurkers(self) -> set[int]:
        return {combatant.id for combatant in self.combatants if combatant.lurking}

    @property
    def open_slots(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.status == "open"]

    # A game whose own fields hold ids, rounds or users extends the methods below.

    def without(self, ids: set[int]) -> Self:
        """As if these combatants were not there. It shares its parts with this one."""
        combatants = [who for who in self.combatants if who.id not in ids]
        return replace(self, combatants=combatants, slots=[slot for slot in self.slots if slot.rolled_by not in ids])

    def forget(self, id: int) -> None:
        """Drops what was waiting on a combatant who leaves."""

    def set_round(self, round: int) -> None:
        self.round = round

    def renumber(self, new_id: Callable[[int], int], new_roll: Callable[[], int]) -> None:
        """Gives the game's own fields the ids and roll numbers of the channel that has imported it."""

    def user_lists(self) -> list[list[int]]:
        """The lists of Discord ids among the game's own fields."""
        return []


class PlainEncounter(Encounter[Combatant[Turn], Options], tag="plain"):
    """For a game that needs no fields of its own."""
