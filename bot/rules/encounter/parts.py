"""The parts that a game is made of. A game overrides what is abstract, and whatever else differs."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from bot.rules.content.universe import Cost
from bot.rules.dice.pool import Part
from bot.rules.facts import Fact
from bot.rules.model.effects import Effect
from bot.rules.model.events import Gauge, Reason, Rolled, Secrecy
from bot.rules.model.questions import Choice
from bot.rules.model.reasons import Obstacle
from bot.rules.model.requests import Adjust, Attack, Edit, Entering, Move, Pay
from bot.rules.model.sheet import Harm, Sheet, Weapon
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.words import matches

if TYPE_CHECKING:
    from bot.rules.encounter.game import Game
    from bot.rules.encounter.resolution import Resolution

Modifier = tuple[Reason, str]
"""Why, and dice in the game's own notation."""


class Attempt(Struct, kw_only=True):
    """A check for a game to roll."""

    sheet: Sheet
    who: Combatant | None
    skill: str
    characteristic: str = ""
    difficulty: str = ""
    modifiers: list[Modifier] = []
    result: str = ""
    """What was read off real dice."""
    label: str = ""
    secret: Secrecy = ""
    escape: bool = False
    fixed: str = ""
    """An action's own dice or target number, which a stated difficulty replaces."""
    parts: list[Part] = []
    """Symbol dice that were typed beside the skill's name."""
    free: bool = False
    """It costs no Action."""
    binding: bool = False
    """The rules or the GM set its difficulty, so a player may not ease it."""
    target: Combatant | None = None
    afflictions: list[str] = []
    """The conditions on a saved sheet, outside a fight."""


class Strike(Struct):
    """An attack whose maker, target and weapon are settled."""

    who: Combatant
    turn: Turn
    target: Combatant
    weapon: Weapon


class AttackOdds(Struct):
    """A figure is None if it can't be known, or may not be."""

    hit: float | None
    damage: float | None
    critical: float | None
    drop: float | None
    note: Fact | None = None


class GamePart(ABC):  # noqa: B024
    def __init__(self, game: Game) -> None:
        self.game = game
        self.universe = game.universe


class Checks(GamePart):
    difficulties: ClassVar[tuple[str, ...]]
    """What to suggest for a difficulty."""

    @abstractmethod
    def initiative(self, resolution: Resolution, group: list[Combatant], request: Entering) -> list[int]:
        """Rolls a rank for each of those who enter together. The highest goes first."""

    @abstractmethod
    def roll(self, resolution: Resolution, attempt: Attempt) -> bool | None:
        """Emits the roll, and says whether it succeeded if that can be known."""

    @abstractmethod
    def validate_dice(self, text: str) -> None:
        """Refuses text that is not a difficulty or modifiers of this game."""

    @abstractmethod
    def validate_difficulty(self, text: str) -> None:
        """Refuses text that is not a difficulty of this game."""

    def typed(self, text: str, skills: list[str]) -> tuple[str, str] | None:
        """A skill and its modifiers, if /roll's text is a check that pool text can't express."""
        return None

    def refuse_foreign_skill(self, attempt: Attempt) -> None:
        """One that the sheet has made its own is not foreign."""
        if not matches(attempt.skill, attempt.sheet.links):
            self.game.refuse_foreign_word(attempt.skill)


class Turns(GamePart):
    """What a turn can be spent on. By default, one Action."""

    costs: ClassVar[tuple[Cost, ...]] = ("free", "action")

    def obstacle(self, who: Combatant, turn: Turn, cost: Cost) -> Fact | None:
        """Why they can't pay this now."""
        if cost != "action":
            return None
        if turn.action:
            return Obstacle("action_used", who.mention)
        rules = self.universe.conditions
        names = [c.name for c in who.conditions if c.name in rules and rules[c.name].no_action and not c.fresh]
        return Obstacle("no_action", who.mention, names[0]) if names else None

    def pay(self, resolution: Resolution, who: Combatant, turn: Turn, cost: Cost, how: Pay = "") -> Fact | None:
        """Spends part of the turn. Returns how, if that was not the usual way."""
        if not resolution.encounter.options.light:
            resolution.forbid(self.obstacle(who, turn, cost))
        turn.action |= cost == "action"
        return None

    def choices(self, encounter: Encounter, up: list[Combatant]) -> list[Choice]:
        """The game's own buttons on the turn card, given who is acting or may claim the slot."""
        return []

    def began(self, resolution: Resolution, who: Combatant) -> None:
        pass

    def ended(self, resolution: Resolution, who: Combatant) -> None:
        pass

    def missed(self, resolution: Resolution, who: Combatant) -> None:
        pass

    def round_ended(self, resolution: Resolution) -> None:
        pass

    def encounter_ended(self, resolution: Resolution) -> None:
        pass


class Reactions(GamePart):
    """What can be done out of turn. By default, nothing."""

    def choices(self, encounter: Encounter, since_step: int = 0, gm: bool = False) -> list[Choice]:
        """All that is open, or only what has become possible since a step."""
        return []

    def waiting(self, encounter: Encounter) -> list[Combatant]:
        """Those who have something to do."""
        return []

    def owed(self, who: Combatant) -> list[Choice]:
        """How they can carry out an action that they must take."""
        return []

    def use_action(self, resolution: Resolution, who: Combatant) -> bool:
        """Whether the rules give them this Action although it is not their turn; if so, it is used up."""
        return False


class Distance(GamePart):
    """A distance is a gap on the encounter's line, or position.ENGAGED."""

    engaged_gap: ClassVar[float] = 0
    """How far apart on the line two combatants stand when one engages the other."""
    at_start: ClassVar[float] = 0
    suggestions: list[str]

    @abstractmethod
    def name(self, distance: float) -> str:
        """As it is typed. Distances with one name are the same to the rules."""

    @abstractmethod
    def read(self, text: str) -> float: ...

    @abstractmethod
    def reaches(self, weapon: Weapon, distance: float) -> bool: ...

    @abstractmethod
    def may_move(self, who: Combatant, turn: Turn) -> bool: ...

    @abstractmethod
    def may_close(self, encounter: Encounter, who: Combatant, turn: Turn, distance: float, free: bool = False) -> bool:
        """Whether they could engage someone this far away and still attack; if free, at no cost but the turn."""

    @abstractmethod
    def move(self, resolution: Resolution, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None: ...

    @abstractmethod
    def advance(self, resolution: Resolution, strike: Strike) -> None:
        """Spends the turn, and nothing more, on getting within reach."""


class HarmRules(GamePart):
    track: ClassVar[str]
    """What Harm.wounds counts, as a key of TRACKS in render/lines.py."""
    option: ClassVar[str] = "wounds"
    """The option of /damage and /heal that changes it: wounds or hp."""

    @abstractmethod
    def gauges(self, sheet: Sheet, harm: Harm) -> list[Gauge]:
        """That of the track first."""

    @abstractmethod
    def is_down(self, who: Combatant) -> bool: ...

    @abstractmethod
    def adjust(self, resolution: Resolution, who: Combatant, request: Adjust) -> None:
        """Carries out /damage or /heal."""

    def limit(self, who: Combatant, wounds: int) -> int:
        """How many of these count."""
        return wounds

    def exported(self, who: Combatant) -> dict[str, object]:
        """Their keys in the summary of /init export."""
        return {gauge.track: gauge.value for gauge in self.gauges(who.sheet, who.harm)}

    def assumptions(self, sheet: Sheet) -> list[Fact]:
        """What the sheet leaves unstated that a fight will need."""
        return []

    def strain(self, resolution: Resolution, who: Combatant, amount: int, cause: Reason, willing: bool = False) -> None:
        """A negative amount recovers it."""
        raise self.game.foreign("Strain", (game for game in self.game.others if "strain" in game.options))


class Attacks(GamePart):
    @abstractmethod
    def resolve(self, resolution: Resolution, strike: Strike, request: Attack) -> None:
        """Checks the range, pays the Action, rolls and deals the harm."""

    @abstractmethod
    def practise(self, resolution: Resolution, sheet: Sheet, weapon: Weapon, request: Attack) -> None:
        """An attack outside an encounter, on nobody in particular."""

    @abstractmethod
    def odds(self, rolled: Rolled, strike: Strike, defended: bool) -> AttackOdds:
        """Takes a rehearsed roll, and whether the viewer knows the target's defenses."""

    def weapon_effects(self, weapon: Weapon) -> list[Effect]:
        return []

    def defense_effects(self, target: Combatant) -> list[Effect]:
        return []

    def obstacle(self, encounter: Encounter, who: Combatant, weapon: Weapon) -> Fact | None:
        """Why the weapon can't be used now."""
        return None

    def edit(self, who: Combatant, request: Edit) -> None:
        """Carries out those options of /init edit that only this game has."""
        for name in ("cover", "ammo"):
            if getattr(request, name) is not None:
                raise self.game.foreign(f"The “{name}” option", (g for g in self.game.others if name in g.options))

    def ending_with_fight(self, who: Combatant) -> list[Fact]:
        """The states of their weapons that don't outlast it."""
        return []
