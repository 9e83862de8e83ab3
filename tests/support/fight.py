"""A fight on the pure rules, with no store and no Discord."""

import pytest

from bot.play.universes import built_in
from bot.rules.dice.pool import Difficulty
from bot.rules.encounter import legal_moves, position
from bot.rules.encounter.resolution import Actor, Context, Resolution, Waiver
from bot.rules.engine.resolver import resolve
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.events import Rolled
from bot.rules.model.questions import Objection, Question
from bot.rules.model.sheet import Library
from tests.support.dice import LoadedDice

GM, RANA, KAEL = Actor(1, "GM"), Actor(2, "Rana"), Actor(3, "Kael")
PISTOL = "Pistol damage 5 crit 3 range medium"
RIFLE = "Rifle damage 6 crit 4 range long"
RANA_STATS = "might 2 agility 3 ranged 1 wounds 12 strain 10"
KAEL_STATS = "might 3 agility 2 unarmed 1 wounds 14 strain 10"
RAIDER_STATS = "might 2 agility 2 wounds 8 strain 8"


class Events(list):
    """What one step emitted."""

    def all(self, kind):
        return [event for event in self if isinstance(event, kind)]

    def one(self, kind):
        (event,) = self.all(kind)
        return event

    @property
    def roll(self):
        return self.all(Rolled)[0]

    @property
    def pool(self):
        return self.roll.result.pool.dice

    @property
    def added(self):
        """Each reason and its dice, in order, after the roller's own and any named difficulty."""
        parts = self.roll.result.pool.parts[1:]
        return [(part.reason, part.add) for part in parts if not isinstance(part.reason, Difficulty)]


class Fight:
    """A channel with no encounter yet. `fight["Rana"]` is a combatant as it stands now."""

    def __init__(self, universe="exodus"):
        self.game = built_in()[universe].game if isinstance(universe, str) else universe
        self.dice = LoadedDice()
        self.state = None
        self.step = self.last_roll = self.now = 0
        self.characters, self.library = {}, Library()

    def __getitem__(self, name):
        return next(who for who in self.state.combatants if who.name == name)

    def do(self, actor, *requests, waiver=None):
        """Plays requests that must all be accepted, and returns the events of the last."""
        for request in requests:
            context = Context(
                actor, self.dice, self.step + 1, now=self.now, last_roll=self.last_roll, waiver=waiver,
                characters=self.characters.get(actor.id, []), library=self.library,
            )  # fmt: skip
            outcome = resolve(self.game, self.state, request, context)
            self.state, self.last_roll, self.step = outcome.state, outcome.last_roll, context.step
        return Events(outcome.events)

    def refused(self, actor, request, kind=Refusal):
        before = self.state and self.state.copy()
        with pytest.raises(kind) as caught:
            self.do(actor, request)
        assert self.state == before
        return caught.value

    def objections(self, actor, request):
        """The facts for which the rules say no, where a GM could overrule them."""
        return self.refused(actor, request, Objection).reasons

    def overruled(self, actor, request):
        return self.do(actor, request, waiver=Waiver(GM, self.objections(actor, request)))

    def choices(self, actor, request):
        """The requests that the rules offer in answer to one that lacks something."""
        return [choice.request for choice in self.refused(actor, request, Question).choices]

    def rehearsal(self, actor, request):
        """A resolution in which nothing is kept or objected to, as /odds uses."""
        characters = self.characters.get(actor.id, [])
        context = Context(actor, LoadedDice(), self.step + 1, characters=characters, library=self.library)
        resolution = Resolution(self.game, self.state and self.state.copy(), request, context)
        resolution.rehearsing = True
        return resolution

    @property
    def offered(self):
        """The requests behind the turn card's buttons."""
        return [choice.request for choice in legal_moves.turn_choices(self.game, self.state)]

    def conditions(self, name):
        return [condition.name for condition in self[name].conditions]

    def range(self, name, other):
        return self.game.distance.name(position.distance(self.state, self[name], self[other]))

    def next_round(self):
        round = self.state.round
        while self.state.round == round:
            self.do(GM, r.EndTurn())


def exodus(*, rana=RANA_STATS, weapon=PISTOL, raider=RAIDER_STATS, gun=RIFLE, universe="exodus", **begin):
    """Started, with slots in the chapter's order: player, GM, player, GM. Rana and Kael face Raider 1 and Raider 2."""
    fight = Fight(universe)
    fight.do(
        GM,
        r.Begin(**begin),
        r.Add("Rana", rana, weapon, player=RANA.id, result="3 success"),
        r.Add("Kael", KAEL_STATS, player=KAEL.id, result="1 success"),
        r.Add("Raider 1", raider, gun, result="2 success"),
        r.Add("Raider 2", raider, gun, result="1 success"),
        r.Start(),
    )
    return fight


def shot(result="blank", **more):
    """Rana's attack on Raider 1 with entered symbols, which the GM must make."""
    return r.Attack("Rana", target="Raider 1", result=result, **more)
