"""What a character or adversary is, apart from any fight."""

from msgspec import Struct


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


class Harm(Struct, omit_defaults=True, gc=False):
    """Lost hit points count as wounds."""

    wounds: int = 0
    strain: int = 0
    injuries: list[Injury] = []


class Character(Struct, omit_defaults=True, gc=False):
    id: int
    game: str
    sheet: Sheet
    harm: Harm
    universe: str = ""
    """The name of the Universe that it was made in."""


class Library(Struct, omit_defaults=True, gc=False):
    """What a server's GMs have saved for one game, by name."""

    adversaries: dict[str, Sheet] = {}
    weapons: dict[str, Weapon] = {}
