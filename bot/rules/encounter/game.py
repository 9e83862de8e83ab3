"""A game: its parts, its kinds of state, and what tells it apart from the other games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

from bot.rules.content.sheet_parser import SheetParser
from bot.rules.content.statline import UnknownWord
from bot.rules.content.universe import Cost, Universe
from bot.rules.dice.vocabulary import Vocabulary
from bot.rules.encounter.parts import Attacks, Checks, Distance, HarmRules, Reactions, Turns
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Foreign, Refusal
from bot.rules.facts import Fact
from bot.rules.model.requests import Act, Request
from bot.rules.model.state import Combatant, Encounter, Options, PlainEncounter, Turn
from bot.rules.words import fold

Notation = Literal["modifiers", "difficulty", "result", "range"]


class StateKinds(NamedTuple):
    """The subclasses in which a game keeps its own fields."""

    encounter: type[Encounter] = PlainEncounter
    options: type[Options] = Options
    combatant: type[Combatant] = Combatant
    turn: type[Turn] = Turn


@dataclass(frozen=True)
class Action:
    """Something that /act can do."""

    label: str
    """Its name, which can be typed."""
    cost: Cost
    run: Callable[[Resolution, Combatant, Act, Fact | None], None]
    """Takes who acts, the request, and how it was paid for if not in the usual way."""
    obstacle: Callable[[Encounter, Combatant], Fact | None] = lambda encounter, who: None
    major: bool = False
    in_turn: bool = True
    able: Callable[[Encounter, Combatant], bool] = lambda encounter, who: not who.down
    """Out of turn, whom the GM may mean."""


class Game:
    title: ClassVar[str]
    state: ClassVar[StateKinds] = StateKinds()
    options: ClassVar[tuple[str, ...]] = ()
    """The options of shared commands that it takes. One that only other games list is refused."""
    sections: ClassVar[tuple[str, ...]] = ()
    """Likewise for the sections of a Universe file."""
    notation: ClassVar[Mapping[Notation, Callable[[str], str]]] = {}
    """For other games' refusals: what to call a text that is written in this game's way, or nothing if it is not."""
    handlers: ClassVar[Mapping[type[Request], Callable[[Resolution, Any], None]]] = {}
    """For requests that only some games have."""
    spend_names: ClassVar[tuple[str, ...]] = ()

    parser: SheetParser
    checks: Checks
    distance: Distance
    harm: HarmRules
    attacks: Attacks
    actions: dict[str, Action]
    """By key. It must have "weapon", for changing weapons."""

    def __init__(self, universe: Universe, others: Sequence[Game] = ()) -> None:
        self.universe = universe
        self.others = others
        self.turns = Turns(self)
        self.reactions = Reactions(self)

    @staticmethod
    def table_problems(universe: Universe) -> list[str]:
        """What is wrong with a Universe's tables, such that no game can be made from it."""
        return []

    def turn_of(self, who: Combatant) -> Turn:
        """Theirs, or what it would be if it began now."""
        return who.turn or self.state.turn(slot=0)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        universe = self.universe
        skills = {name: name for name in [*universe.characteristics, *universe.skills]}
        symbols = {str(symbol): name for symbol, name in universe.symbol_names.items()}
        return Vocabulary(universe.former_skills | skills, universe.dice_names, symbols)

    @cached_property
    def for_pools(self) -> Game:
        """Symbol dice can be rolled anywhere, so a game without them borrows those of the first that has some."""
        return next(game for game in (self, *self.others) if game.universe.faces)

    @cached_property
    def own_words(self) -> set[str]:
        words = [*self.actions, *self.parser.stats.known, *self.parser.weapon_words, *self.distance.suggestions]
        return set(map(fold, words))

    @cached_property
    def _others_options(self) -> dict[str, Game]:
        return {name: game for game in reversed(self.others) for name in game.options if name not in self.options}

    def foreign(self, what: str, owners: Iterable[Game]) -> Refusal:
        owner = next((game.title for game in owners), "another game")
        return Foreign(f"{what} belongs to {owner}, and this channel is playing {self.title}.")

    def refuse_foreign_options(self, request: Request) -> None:
        for name, owner in self._others_options.items():
            if getattr(request, name, None):
                raise self.foreign(f"The “{name}” option", [owner])

    def refuse_foreign_notation(self, kind: Notation, text: str) -> None:
        own = self.notation.get(kind)
        for game in self.others:
            if (theirs := game.notation.get(kind)) and theirs is not own and (what := theirs(text)):
                raise self.foreign(what, [game])

    def refuse_foreign_word(self, word: str) -> None:
        for game in self.others:
            if fold(word) in game.own_words and not any(own.startswith(fold(word)) for own in self.own_words):
                raise self.foreign(f"“{word}”", [game])

    def explained(self, refusal: Refusal) -> Refusal:
        """The refusal, unless the word it stumbled on is another game's."""
        if isinstance(refusal, UnknownWord):
            self.refuse_foreign_word(refusal.word)
        return refusal
