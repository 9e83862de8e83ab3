"""A Universe: all the game data that a table may replace. Dice are written as pool text."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from bot.rules.dice.pool import Die
from bot.rules.words import MAX_NAME, tidy

MAX_ENTRIES = 500
MAX_RULES = 100
MAX_LINE = 500
MAX_STAT_LINE = 4000
MAX_NOTES = 1000
MAX_WEAPONS = 10
MAX_SAVED_ROLLS = 25
_PRONE = "harder to shoot, easier to hit in melee"

_ONE_LINE = BeforeValidator(lambda value: tidy(value, limit=len(value)) if isinstance(value, str) else value)
_ANY_CASE = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)

Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME), _ONE_LINE]
OptionalName = Annotated[str, StringConstraints(max_length=MAX_NAME), _ONE_LINE]
Phrase = Annotated[str, StringConstraints(max_length=100), _ONE_LINE]
# Short and plain, because a button's id holds it.
Verb = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9 _-]{0,19}$"), _ANY_CASE]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_LINE)]
Face = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^[SBTFNCsbtfnc]{0,3}$")]
Small = Annotated[int, Field(ge=0, le=20)]
Symbol = Literal["success", "boon", "breakthrough", "failure", "bane", "calamity"]
Cost = Literal["free", "maneuver", "action", "bonus"]
QualityKind = Literal[
    "accurate", "blast", "burn", "burst", "defensive", "inaccurate",
    "limited ammo", "overheat", "pierce", "slow-firing", "stun", "vicious",
]  # fmt: skip


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, coerce_numbers_to_str=True)


class Skill(Data):
    characteristic: Name
    spoken: bool = False
    """Fails by itself under a condition with no_speech."""


class Pairing(Data):
    characteristic: Name
    skill: Name


class Band(Data):
    name: Name
    cost: Small = 1
    """Maneuvers between this band and the one before it."""
    attack: Phrase
    """The dice against a ranged attack at this band."""


class ConditionRule(Data):
    summary: Phrase = ""
    turns: Small = 1
    """The default duration; 0 lasts until something ends it."""
    checks: Phrase = ""
    """Dice added to the sufferer's checks and attacks."""
    characteristics: list[Name] = Field([], max_length=7)
    """Limits `checks` to these characteristics."""
    melee_against: Phrase = ""
    ranged_against: Phrase = ""
    first_strike: Phrase = ""
    """Dice added to the first attack or escape check only."""
    wounds: Small = 0
    """Suffered every turn, unless the effect states another amount."""
    no_action: bool = False
    no_movement: bool = False
    no_speech: bool = False
    ends_on_attack: bool = False


class Quality(Data):
    effect: Annotated[QualityKind, _ANY_CASE]
    cost: Small = 2
    """Boons to trigger a blast, burn, burst or stun."""
    condition: OptionalName = ""
    """What a burn inflicts."""


class ActionRule(Data):
    """Something for /act to do: a check, a use of Strain, a way out of a condition."""

    label: Name
    says: Phrase = ""
    """What the table reads after the character's name."""
    cost: Annotated[Cost, _ANY_CASE] = "action"
    strain: Small = 0
    skill: OptionalName = ""
    characteristic: OptionalName = ""
    dice: Phrase = ""
    """Fixed dice for the check. Without them, nothing is rolled unless the GM asks."""
    target: Annotated[Literal["self", "engaged", "ally"], _ANY_CASE] = "self"
    """`engaged` is oneself or an Engaged ally; `ally` is any other ally."""
    ends: OptionalName = ""
    gives: OptionalName = ""
    grants: Phrase = ""
    """Dice for the target's next check."""
    moves: bool = False
    escape: bool = False


class InjuryRow(Data):
    lowest: Annotated[int, Field(ge=1, le=1000, alias="from")]
    name: Name
    severity: OptionalName = ""
    text: Phrase = ""
    conditions: list[Name] = Field([], max_length=5)


class Entry(Data):
    """A character or adversary, in the stat lines that the commands take."""

    stats: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_STAT_LINE)] = ""
    weapons: list[Line] = Field([], max_length=MAX_WEAPONS)
    armor: Line = ""
    portrait: Line = ""
    notes: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NOTES)] = ""
    rolls: dict[Name, Phrase] = Field({}, max_length=MAX_SAVED_ROLLS)


class Universe(Data):
    """A file names the game it extends and holds only what differs from it."""

    name: Name
    extends: Annotated[str, _ANY_CASE] = "exodus"
    description: Annotated[str, StringConstraints(max_length=300)] = ""
    rename: dict[Name, Name] = Field({}, max_length=MAX_RULES)
    """New names for the game's own skills, conditions and qualities."""
    remove: list[Name] = Field([], max_length=MAX_RULES)
    """Skills, conditions, qualities, actions, tags and listed things of the game that this Universe drops."""
    characteristics: list[Name] = Field([], max_length=7)
    """The game's six always stay; name a seventh here."""
    skills: dict[Name, Skill] = Field({}, max_length=MAX_RULES)
    initiative: dict[Literal["prepared", "surprised"], Pairing] = {}
    faces: dict[Die, Annotated[list[Face], Field(min_length=2, max_length=20)]] = {}
    dice_names: dict[Die, Name] = {}
    symbol_names: dict[Symbol, Name] = {}
    convert_excess: bool = False
    """Turns dice beyond twelve into automatic Boons and Banes."""
    bands: list[Band] = Field([], max_length=10)
    """Nearest first; the first is the reach of melee."""
    melee_attack: Phrase = ""
    unarmed: Line = ""
    maneuver_strain: Small = 0
    speeds: dict[Name, Annotated[float, Field(gt=0, le=1000)]] = Field({}, max_length=MAX_RULES)
    """Metres a round, by species."""
    conditions: dict[Name, ConditionRule] = Field({}, max_length=MAX_RULES)
    qualities: dict[Name, Quality] = Field({}, max_length=MAX_RULES)
    actions: dict[Verb, ActionRule] = Field({}, max_length=MAX_RULES)
    injuries: list[InjuryRow] = Field([], max_length=MAX_ENTRIES)
    availability: list[Name] = Field([], max_length=MAX_RULES)
    armor_qualities: list[Name] = Field([], max_length=MAX_RULES)
    weapons: dict[Name, Line] = Field({}, max_length=MAX_ENTRIES)
    armor: dict[Name, Line] = Field({}, max_length=MAX_ENTRIES)
    adversaries: dict[Name, Entry] = Field({}, max_length=MAX_ENTRIES)
    characters: dict[Name, Entry] = Field({}, max_length=MAX_ENTRIES)

    def current(self, name: str) -> str:
        """What this Universe calls one of the game's own skills, conditions or qualities."""
        return self.rename.get(name, name)

    def own_name(self, name: str) -> str:
        """What the game itself calls something that this Universe may have renamed."""
        return next((old for old, new in self.rename.items() if new == name), name)

    @property
    def former_skills(self) -> dict[str, str]:
        """Each renamed skill, under the game's own name for it."""
        return {old: new for old, new in self.rename.items() if new in self.skills}

    def die_name(self, die: Die) -> str:
        return self.dice_names.get(die) or die.title()

    def symbol_name(self, symbol: Symbol) -> str:
        return self.symbol_names.get(symbol) or symbol.title()


def renew_prone(document: dict[str, Any]) -> None:
    """Format 1 wrote out the game's own Prone, which barred moving. An untouched copy of it follows today's rule."""
    conditions = document.get("conditions")
    for rule in conditions.values() if isinstance(conditions, dict) else ():
        if isinstance(rule, dict) and rule.get("summary") == f"{_PRONE}; must stand to move":
            rule["summary"] = _PRONE
            rule.pop("no_movement", None)
