"""The one place where a game plugs into the shared encounter."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from msgspec import Struct

from bot.rules.content.sheet_parser import SheetParser
from bot.rules.content.statline import UnknownWord
from bot.rules.content.universe import Cost, Universe
from bot.rules.dice.pool import Part
from bot.rules.dice.vocabulary import Vocabulary
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Foreign, Refusal
from bot.rules.model.events import Gauge, Purpose, Rolled, Secrecy
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Act, Adjust, Attack, Entering, Move, Pay, Spend
from bot.rules.model.sheet import Harm, Sheet, Weapon
from bot.rules.model.state import Combatant, Encounter, OpenRoll, Turn
from bot.rules.words import fold, matches


class Trial(Struct):
    """A check for either game to roll. Each modifier is a reason and dice in the game's own words."""

    sheet: Sheet
    who: Combatant | None
    skill: str
    characteristic: str = ""
    difficulty: str = ""
    modifiers: list[tuple[str, str]] = []
    result: str = ""
    label: str = ""
    secret: Secrecy = ""
    purpose: Purpose = "check"
    escape: bool = False
    fixed: str = ""
    """A deed's own dice or target number, which a stated difficulty replaces."""
    parts: list[Part] = []
    """Symbol dice that were typed beside the skill's name."""
    free: bool = False
    """It costs no Action."""
    binding: bool = False
    """The rules or the GM set its difficulty, so a player may not ease it."""
    target: int = 0
    afflictions: list[str] = []
    """The conditions on a saved sheet, outside a fight."""


class AttackOdds(Struct):
    """A figure is None if it can't be known, or may not be."""

    hit: float | None
    damage: float | None
    critical: float | None
    drop: float | None
    note: str = ""


@dataclass(frozen=True)
class Deed:
    """Something that /act can do."""

    label: str
    cost: Cost
    run: Callable[[Resolution, Combatant, Act, str], None]
    """Takes the resolution, who acts, the request, and what it cost beyond the usual."""
    obstacle: Callable[[Encounter, Combatant], str] = lambda encounter, who: ""
    major: bool = False
    in_turn: bool = True
    able: Callable[[Encounter, Combatant], bool] = lambda encounter, who: not who.down
    """Out of turn, whom the GM may mean."""


class Game(ABC):
    title: ClassVar[str]
    owned_slots: ClassVar[bool]
    """Whether a slot belongs to whoever rolled it, rather than to a side."""
    foreign_options: ClassVar[tuple[str, ...]]
    """Options of shared commands that only the other game has."""
    wound_unit: ClassVar[str]
    down_word: ClassVar[str]
    critical_words: ClassVar[str]
    engaged_gap: ClassVar[float]
    """How far apart on the line two combatants stand when one engages the other."""
    difficulties: ClassVar[tuple[str, ...]]
    spend_names: ClassVar[tuple[str, ...]] = ()

    parser: SheetParser
    deeds: dict[str, Deed]
    default_gap: float
    ranges: list[str]
    """What to suggest for a range option."""

    def __init__(self, universe: Universe) -> None:
        self.universe = universe
        self.rivals: list[Game] = []

    @cached_property
    def vocabulary(self) -> Vocabulary:
        universe = self.universe
        skills = {name: name for name in [*universe.characteristics, *universe.skills]}
        return Vocabulary(
            universe.former_skills | skills, universe.dice_names, {str(k): v for k, v in universe.symbol_names.items()}
        )

    @property
    def for_pools(self) -> Game:
        """Symbol dice can be rolled anywhere, so a game without them borrows the other's."""
        return self if self.universe.faces else self.rivals[0]

    @cached_property
    def own_words(self) -> set[str]:
        return {fold(word) for word in [*self.deeds, *self.parser.stats.known, *self.parser.weapon_words, *self.ranges]}

    def foreign(self, what: str) -> Refusal:
        other = self.rivals[0].title if self.rivals else "the other game"
        return Foreign(f"{what} belongs to {other}, and this channel is playing {self.title}.")

    def refuse_foreign(self, word: str) -> None:
        theirs = any(fold(word) in rival.own_words for rival in self.rivals)
        if theirs and not any(own.startswith(fold(word)) for own in self.own_words):
            raise self.foreign(f"“{word}”")

    def refuse_foreign_skill(self, trial: Trial) -> None:
        """One that the sheet has made its own is not foreign."""
        if not matches(trial.skill, trial.sheet.links):
            self.refuse_foreign(trial.skill)

    def explained(self, refusal: Refusal) -> Refusal:
        """The refusal, unless the word it stumbled on is the other game's."""
        if isinstance(refusal, UnknownWord):
            self.refuse_foreign(refusal.word)
        return refusal

    @abstractmethod
    def gauges(self, sheet: Sheet, harm: Harm) -> list[Gauge]:
        """Wounds or hit points first."""

    @abstractmethod
    def is_down(self, who: Combatant) -> bool: ...

    @abstractmethod
    def exported_harm(self, who: Combatant) -> dict[str, object]: ...

    @abstractmethod
    def assumptions(self, sheet: Sheet) -> str:
        """What the sheet leaves unstated that a fight will need."""

    @abstractmethod
    def defenses(self, who: Combatant) -> str: ...

    @abstractmethod
    def tags(self, encounter: Encounter, who: Combatant) -> list[str]:
        """What the tracker notes beside conditions."""

    @abstractmethod
    def initiative(self, resolution: Resolution, group: list[Combatant], request: Entering) -> list[int]:
        """A rank for each of those who enter together."""

    @abstractmethod
    def check(self, resolution: Resolution, trial: Trial) -> bool | None:
        """Rolls, and says whether it succeeded if that can be known."""

    @abstractmethod
    def check_dice_text(self, text: str) -> None:
        """Refuses text that is not a difficulty or modifiers of this game."""

    @abstractmethod
    def check_difficulty(self, text: str) -> None:
        """Refuses text that is not a difficulty of this game."""

    @abstractmethod
    def cost_obstacle(self, who: Combatant, turn: Turn, cost: Cost) -> str: ...

    @abstractmethod
    def pay(self, resolution: Resolution, who: Combatant, turn: Turn, cost: Cost, pay: Pay) -> str:
        """Spends part of the turn, and says what it cost if that was more than usual."""

    @abstractmethod
    def budget(self, who: Combatant, turn: Turn) -> str:
        """What is left of the turn, in words."""

    @abstractmethod
    def may_move(self, who: Combatant, turn: Turn) -> bool: ...

    @abstractmethod
    def may_close(self, encounter: Encounter, who: Combatant, turn: Turn, distance: float, free: bool = False) -> bool:
        """Whether they could engage someone this far away and still attack; if free, without Strain."""

    @abstractmethod
    def advance(self, resolution: Resolution, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon) -> None:
        """Spends the turn, and no Strain, on getting within reach."""

    @abstractmethod
    def move(self, resolution: Resolution, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None: ...

    @abstractmethod
    def attack(
        self, resolution: Resolution, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon, request: Attack
    ) -> None: ...

    @abstractmethod
    def attack_odds(
        self, rolled: Rolled, who: Combatant, target: Combatant, weapon: Weapon, defended: bool
    ) -> AttackOdds:
        """Takes a rehearsed roll, and whether the viewer knows the target's defenses."""

    @abstractmethod
    def practice_attack(self, resolution: Resolution, sheet: Sheet, weapon: Weapon, request: Attack) -> None:
        """An attack outside an encounter, on nobody in particular."""

    @abstractmethod
    def reaches(self, weapon: Weapon, distance: float) -> bool: ...

    @abstractmethod
    def range_name(self, distance: float) -> str: ...

    @abstractmethod
    def read_range(self, text: str) -> float: ...

    @abstractmethod
    def adjust(self, resolution: Resolution, who: Combatant, request: Adjust) -> None: ...

    def weapon_obstacle(self, encounter: Encounter, who: Combatant, weapon: Weapon) -> str:
        return ""

    def typed_check(self, text: str, skills: list[str]) -> tuple[str, str] | None:
        """A skill and its modifiers, if /roll's text is a check that pool text can't express."""
        return None

    def magazine(self, who: Combatant) -> int:
        """How many shots the weapon in hand holds, or 0 if they are not counted."""
        return 0

    def limit_wounds(self, who: Combatant, wounds: int) -> int:
        return wounds

    def strain(self, resolution: Resolution, who: Combatant, amount: int, cause: str, voluntary: bool = False) -> None:
        raise self.foreign("Strain")

    def injure(self, resolution: Resolution, who: Combatant, modifier: int, entered: int) -> None:
        raise self.foreign("A Critical Injury")

    def spend(self, resolution: Resolution, request: Spend) -> None:
        raise self.foreign("Spending symbols")

    def spend_choices(self, encounter: Encounter, roll: OpenRoll) -> list[Choice]:
        return []

    def standing_choices(self, encounter: Encounter, since_step: int = 0, gm: bool = False) -> list[Choice]:
        """What can be done out of turn, or only what has become possible since a step."""
        return []

    def acts_out_of_turn(self, resolution: Resolution, who: Combatant) -> bool:
        """Whether the rules give them this Action although it is not their turn; if so, it is used up."""
        return False

    def may_react(self, encounter: Encounter) -> list[Combatant]:
        """Those who have something to do out of turn."""
        return []

    def readied_choices(self, who: Combatant) -> list[Choice]:
        """How they can carry out an action that is owed out of turn."""
        return []

    def turn_missed(self, resolution: Resolution, who: Combatant) -> None:  # noqa: B027
        pass

    def round_ended(self, resolution: Resolution) -> None:  # noqa: B027
        pass

    def turn_began(self, resolution: Resolution, who: Combatant) -> None:  # noqa: B027
        pass

    def turn_ended(self, resolution: Resolution, who: Combatant) -> None:  # noqa: B027
        pass

    def encounter_ended(self, resolution: Resolution) -> None:  # noqa: B027
        pass
