"""What a character or adversary is, apart from any fight."""

from msgspec import Struct

from bot.rules.model.glossary import Glossary

MAX_INJURIES = 100


class Weapon(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    damage: str
    """As written: "5", "+2" for Might + 2, or dice."""
    melee: bool = False
    crit: int = 0
    bands: list[str] = []
    skill: str = ""
    difficulty: str = ""
    qualities: dict[str, int] = {}
    stun_instead: bool = False
    tags: list[str] = []


class Armor(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    stats: dict[str, int] = {}
    tags: list[str] = []


class Sheet(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    stats: dict[str, int] = {}
    """Only what was stated. Characteristics and skills go by their names, the rest in lower case."""
    links: dict[str, str] = {}
    """The characteristic of each skill that the sheet adds or pairs differently."""
    kind: str = ""
    """Minion or Elite, or a species."""
    speed: float | None = None
    tags: list[str] = []
    weapons: list[Weapon] = []
    armor: Armor | None = None
    portrait: str = ""
    notes: str = ""
    rolls: dict[str, str] = {}

    def protection(self, stat: str) -> int:
        return self.stats.get(stat, 0) + (self.armor.stats.get(stat, 0) if self.armor else 0)


class Injury(Struct, frozen=True, omit_defaults=True, gc=False):
    id: int
    total: int
    name: str
    severity: str = ""


class Affliction(Struct, frozen=True, omit_defaults=True, gc=False):
    """A condition that outlasted its fight, under the game's own name for it."""

    name: str
    amount: int = 0
    at_end: bool = False
    difficulty: str = ""


class Harm(Struct, omit_defaults=True, gc=False):
    """What a character takes from one fight to the next. Lost hit points count as wounds."""

    wounds: int = 0
    strain: int = 0
    injuries: list[Injury] = []
    afflictions: list[Affliction] = []
    shots: dict[str, int] = {}
    """Ammunition spent, by weapon."""


class Change(Struct, omit_defaults=True, gc=False):
    """The difference between two states of harm."""

    wounds: int = 0
    strain: int = 0
    gained: list[Injury] = []
    lost: list[Injury] = []
    afflicted: list[Affliction] = []
    cured: list[str] = []
    shots: dict[str, int] = {}


class Character(Struct, omit_defaults=True, gc=False):
    id: int
    game: str
    sheet: Sheet
    harm: Harm
    universe: str = ""
    """The name of the Universe that it was made in."""
    server: int = 0
    """Where it was made, and so where to find that Universe."""


class Library(Struct, omit_defaults=True, gc=False):
    """What a server's GMs have saved for one game, by name."""

    adversaries: dict[str, Sheet] = {}
    weapons: dict[str, Weapon] = {}
    glossaries: list[Glossary] = []
    """Of each Universe that these things may have been saved under. Filled in on reading, and never stored."""
