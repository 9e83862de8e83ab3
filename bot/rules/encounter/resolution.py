"""One request while it is resolved: the state being changed, who asked, the dice, and the events so far."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from bot.rules.dice.result import Result
from bot.rules.dice.source import Dice
from bot.rules.errors import Refusal
from bot.rules.facts import AnyOf, Fact
from bot.rules.model.events import Did, Event, Purpose, Reason, Ref, Rolled, Ruled, Secrecy
from bot.rules.model.questions import Choice, Objection, Question
from bot.rules.model.reasons import Cause, Obstacle
from bot.rules.model.requests import Request
from bot.rules.model.rulings import Decided, Decision, Overruled
from bot.rules.model.sheet import Character, Library, Sheet
from bot.rules.model.state import Combatant, Encounter

if TYPE_CHECKING:
    from bot.rules.encounter.game import Game


class Actor(Struct, frozen=True, omit_defaults=True):
    id: int
    name: str
    manages_server: bool = False


class Waiver(Struct, frozen=True):
    """A GM's leave to go ahead despite these objections, and no others."""

    gm: Actor
    reasons: list[str | AnyOf[Fact]]
    """Format 1 stored sentences, which can't be compared with facts, so each of those lifts any one objection."""


class Tape(Struct, omit_defaults=True):
    """What a step took from outside the encounter, so that it can be worked out again with a forgotten die added."""

    draws: dict[str, list[int]] = {}
    """Dice, by roll and kind."""
    extras: dict[int, str] = {}
    """The dice that a GM has since added, by roll."""
    own_extras: dict[int, str] = {}
    """Those that the roller has."""
    numbers: list[int] = []
    attackers: dict[int, list[int]] = {}
    """For several who attacked in one step: each one's rolls."""
    lapsed: dict[str, tuple[int, int]] = {}
    """By roll and symbol: how many lapsed unspent, and how many of those recovered Strain."""
    characters: list[Character] = []
    library: Library | None = None


class Context(Struct):
    actor: Actor
    dice: Dice
    step: int
    """Higher than that of every step before, in any channel."""
    now: float = 0
    last_roll: int = 0
    waiver: Waiver | None = None
    retake: Tape | None = None
    """Set when a step is played again: what it took the first time."""
    characters: list[Character] = []
    """The actor's saved characters for this game, the one they play here first."""
    library: Library = field(default_factory=Library)
    other_characters: list[Character] = []
    """Those for other games."""
    other_adversaries: list[str] = []
    """The names of stat blocks that another game or Universe has."""
    highest_roll: int = 0
    """For a retake, which may need a roll number that it didn't have the first time."""
    unopposed: bool = False
    """For a retake that must stand, whatever the rules would now object."""
    asking: list[int] = []
    """The players who are waiting for the GM to allow something."""


class OtherGame(Refusal):
    """The only character who can be meant belongs to another game."""

    def __init__(self, character: Character, playing: str) -> None:
        self.cause = f"{character.sheet.name} is a character of another game, and this channel is playing {playing}."
        super().__init__(f"{self.cause} Make a character for it with:", "/character create")
        self.character = character


class Resolution:
    def __init__(self, game: Game, state: Encounter | None, request: Request, context: Context) -> None:
        self.game = game
        self.universe = game.universe
        self.state = self._original = state
        self.request = request
        self.context = context
        self.actor = context.actor
        self.events: list[Event] = []
        self.last_roll = context.last_roll
        retake = context.retake
        self.tape = Tape(extras=retake.extras, own_extras=retake.own_extras) if retake else Tape()
        self.unseen: Ref | None = None
        """A concealed combatant whom the request names or is about, so that its options must stay private."""
        self.about = 0
        """The step whose roll is spent or whose request is answered, or the post that is rolled."""
        self.numbers_ahead = list(retake.numbers) if retake else []
        """The numbers, and so the dice, that the coming rolls had the first time."""
        self.rehearsing = context.unopposed
        """Set when the caller only asks what would happen, so that the rules object to nothing."""
        self._objections: list[Fact] = []
        self._waived: list[Fact] = []
        self._ways_round: list[Choice] = []

    def own_the_state(self) -> None:
        """Swaps the state that was passed in for a copy that may be changed."""
        if self.fight and self.state is self._original:
            self.state = self.fight.copy()

    @property
    def fight(self) -> Encounter | None:
        """The encounter under way here, if there is one."""
        return self.state if self.state and self.state.phase != "ended" else None

    @property
    def encounter(self) -> Encounter:
        if not (fight := self.fight):
            raise Refusal("There is no encounter here. A GM begins one with:", "/init begin")
        return fight

    @property
    def is_gm(self) -> bool:
        return bool(self.state and self.actor.id in self.state.gms)

    def require_gm(self, to_do: str) -> None:
        if self.actor.id not in self.encounter.gms:
            raise Refusal(f"Only the GM can {to_do}.")

    def new_id(self) -> int:
        return self.encounter.issue_id(self.context.step)

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def rolled(
        self, result: Result, purpose: Purpose = "roll", who: Combatant | None = None, *, label: str = "",
        roller: str = "", target: Combatant | None = None, range: str = "", notes: Iterable[Reason] = (),
        secret: Secrecy = "",
    ) -> Rolled:  # fmt: skip
        """Tells of the roll that next_roll began. The roller is a sheet's name, for when there is no combatant."""
        event = Rolled(
            self.last_roll, self.actor.id, result, purpose, label=label, target=target.ref if target else None,
            range=range, notes=list(notes), secret=secret, roller="" if who else roller or self.actor.name,
            who=who.ref if who else None,
        )  # fmt: skip
        self.emit(event)
        return event

    def did(self, who: Combatant, event: Did, *others: Combatant) -> None:
        event.who, event.others = who.ref, [other.ref for other in others]
        self.emit(event)

    def ruled(self, event: Ruled, who: Combatant | None = None) -> None:
        event.user, event.by, event.who = self.actor.id, self.actor.name, who.ref if who else None
        self.emit(event)

    def decided(self, kind: Decision, who: Combatant | None = None, text: str = "", named: int = 0) -> None:
        self.ruled(Decided(kind, text, named=named), who)

    def question(self, message: str, option: str, answers: Iterable[tuple[str | Fact, object]]) -> Question:
        choices = [Choice(label, replace(self.request, **{option: value})) for label, value in answers]
        return Question(message, choices, option)

    def which(self, message: str, option: str, names: Iterable[str]) -> Question:
        return self.question(message, option, [(name, name) for name in names])

    def forbid(self, reason: Fact | None, way_round: Choice | None = None) -> None:
        """Notes that the rules forbid this, and carries on so that the GM hears every objection at once."""
        waiver = self.context.waiver
        if not reason or reason in self._objections or reason in self._waived:
            return
        if waiver and (reason in waiver.reasons or self._has_spare(waiver)):
            self._waived.append(reason)
            self.emit(Overruled(reason, user=waiver.gm.id, by=waiver.gm.name))
        elif not self.rehearsing:
            self._objections.append(reason)
            if way_round:
                self._ways_round.append(way_round)

    def _has_spare(self, waiver: Waiver) -> bool:
        unnamed = sum(isinstance(reason, str) for reason in waiver.reasons)
        return unnamed > sum(reason not in waiver.reasons for reason in self._waived)

    def raise_objections(self) -> None:
        if self._objections:
            raise Objection([*self._waived, *self._objections], self._ways_round)

    def sheet_of(self, character: Character) -> Sheet:
        """A saved character's sheet, in this Universe's words."""
        self.tape.characters.append(replace(character, sheet=replace(character.sheet, notes="")))
        glossaries = sorted(self.context.library.glossaries, key=lambda glossary: glossary.name != character.universe)
        return self.game.parser.adopted(character.sheet, glossaries)

    def next_roll(self) -> int:
        if self.numbers_ahead:
            self.last_roll = self.numbers_ahead.pop(0)
        else:
            self.last_roll = max(self.last_roll, self.context.highest_roll, *self.tape.numbers) + 1
        self.tape.numbers.append(self.last_roll)
        return self.last_roll

    @property
    def forgotten_dice(self) -> list[tuple[Reason, str]]:
        """The reason and text of what has since been added to the current roll."""
        if not self.context.retake:
            return []
        added = {Cause("amended_by_gm"): self.tape.extras, Cause("amended_by_roller"): self.tape.own_extras}
        return [(reason, extras[self.last_roll]) for reason, extras in added.items() if self.last_roll in extras]

    def roll(self, count: int, sides: int, kind: str) -> list[int]:
        """Makes this the request's Dice. It records each face, and never rolls for a request that will be refused."""
        self.raise_objections()
        key = f"{self.last_roll}:{kind}"
        drawn = self.tape.draws.setdefault(key, [])
        retake = self.context.retake
        kept = retake.draws.get(key, [])[len(drawn) : len(drawn) + count] if retake else []
        numbers = kept + self.context.dice.roll(count - len(kept), sides, kind) if len(kept) < count else kept
        drawn += numbers
        return numbers

    def allow_entered(self, result: object) -> None:
        fight = self.fight
        if result and fight and not self.is_gm and not fight.options.player_results:
            self.forbid(Obstacle("entered_dice"))
