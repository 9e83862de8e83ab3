"""An encounter's whole state. One encoded copy is stored for each step, so every field is part of the format.

It is a tree, with no cycles, so the garbage collector is spared from tracking it.
"""

from typing import Literal

from msgspec import Struct, field, msgpack

from bot.rules.content.universe import Symbol, Universe
from bot.rules.model.events import Event, Ref, Side
from bot.rules.model.requests import Pace, Surprise
from bot.rules.model.sheet import Change, Harm, Sheet, Weapon
from bot.rules.words import counted

MAX_COMBATANTS = 100
MAX_CONDITIONS = 20
MAX_AMOUNT = 9999
IDS_PER_STEP = 1024

Currency = Literal["boons", "banes", "breakthroughs", "calamities"]
SYMBOL: dict[Currency, Symbol] = {
    "boons": "boon",
    "banes": "bane",
    "breakthroughs": "breakthrough",
    "calamities": "calamity",
}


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


class Grant(Struct, omit_defaults=True, gc=False):
    """Dice for the receiver's next check."""

    modifiers: str
    source: Ref
    fresh: bool = False
    against: int = 0
    """The only combatant against whom they count, if there is one."""


class Gear(Struct, omit_defaults=True, gc=False):
    shots: int = 0
    jammed: bool = False
    ready_round: int = 0
    readying: int = 0


class Turn(Struct, omit_defaults=True, gc=False):
    slot: int
    action: bool = False
    maneuvers: int = 0
    aims: int = 0
    bonus: bool = False
    metres: float = 0
    dashed: bool = False


class Stretch(Struct, omit_defaults=True, gc=False):
    """What a saved character had been through in an encounter by the time that it was exported."""

    combatant: int
    change: Change


class Combatant(Struct, omit_defaults=True, gc=False):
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
    grants: list[Grant] = []
    place: float = 0
    engagement: int = 0
    cover: int = 0
    held: str = ""
    gear: dict[str, Gear] = {}
    target: int = 0
    turn: Turn | None = None
    acted: bool = False
    late: bool = False
    """Joined after their place in this round had passed."""
    down: bool = False
    reactions: list[int] = []
    """The rounds whose reaction is used, for as long as that can matter."""
    readied: str = ""
    triggered: bool = False
    """The readied action's trigger has been called, so it has to happen."""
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
    def weapon(self) -> Weapon | None:
        return next((weapon for weapon in self.sheet.weapons if weapon.name == self.held), None)

    def condition(self, name: str) -> Condition | None:
        return next((condition for condition in self.conditions if condition.name == name), None)


class Slot(Struct, omit_defaults=True, gc=False):
    id: int
    side: Side
    rank: int
    rolled_by: int
    status: Literal["waiting", "open", "taken", "done"] = "waiting"
    taker: int = 0
    """Who has claimed it this round or, while it waits, reserved it."""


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

    def balance_words(self, universe: Universe) -> str:
        counts = [(getattr(self, currency), symbol) for currency, symbol in SYMBOL.items()]
        return ", ".join(counted(count, universe.symbol_name(symbol)) for count, symbol in counts if count)


class Offer(Struct, omit_defaults=True, gc=False):
    """An Attack of Opportunity that is waiting for its reactor."""

    id: int
    reactor: int
    target: int
    round: int
    fresh: bool = False


class Options(Struct, omit_defaults=True, gc=False):
    light: bool = False
    pace: Pace = "live"
    clock: int = 0
    auto_skip: bool = False
    paused: bool = False
    player_results: bool = False
    convert: bool = False
    terrain: int = 0
    surprised: Surprise = "nobody"


class Encounter(Struct, omit_defaults=True, gc=False):
    id: int
    name: str
    gms: list[int]
    options: Options
    apart: float
    """Where the GM's side starts on the line; the players start at 0."""
    phase: Literal["gathering", "running", "ended"] = "gathering"
    round: int = 0
    combatants: list[Combatant] = []
    departed: list[Combatant] = []
    """Removed combatants whose saved characters have taken their harm."""
    slots: list[Slot] = []
    window: int = 0
    """The id of the current opening of slots, which has one turn card; 0 while nobody can act."""
    turn_log: list[Event] = []
    rolls: list[OpenRoll] = []
    offers: list[Offer] = []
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

    def copy(self) -> "Encounter":
        return _decode(msgpack.encode(self))

    def issue_id(self, step: int) -> int:
        """An id that undo can never cause to be issued twice, since steps only count up."""
        self.last_id = max(self.last_id, step * IDS_PER_STEP) + 1
        return self.last_id

    def combatant(self, id: int) -> Combatant | None:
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


_decode = msgpack.Decoder(Encounter).decode
