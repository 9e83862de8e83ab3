"""Fights for the tests of play by post and of concealment, in either game."""

from bot.rules.encounter import clock, order
from bot.rules.model import requests as r
from tests.support.d20 import DAN
from tests.support.fight import GM, KAEL, RANA, Fight, exodus

HOUR = 3600


def initiative(game, rank):
    return str(rank) if game == "d20" else f"{rank} success"


def party(game="exodus", ranks=(4, 3, 2, 1), **begin):
    """Started: Rana, Kael, a wolf and Dan, in that order unless the ranks say otherwise."""
    fight = Fight(game)
    fight.do(GM, r.Begin(**begin))
    players = {"Rana": RANA.id, "Kael": KAEL.id, "Wolf": 0, "Dan": DAN.id}
    for (name, player), rank in zip(players.items(), ranks, strict=True):
        fight.do(GM, r.Add(name, player=player, result=initiative(game, rank)))
    fight.do(GM, r.Start())
    return fight


def with_wyrm(result="blank", **add):
    """The Exodus fight and a concealed Wyrm, whose slot is the last unless the result says otherwise."""
    fight = exodus()
    fight.do(GM, r.Add("Wyrm", concealed=True, result=result, **add))
    return fight


def awaited(fight):
    """The ids of the users whom the open turn waits for."""
    return order.awaited_users(fight.state)


def ring(fight):
    """Moves time on to the turn clock's next alarm, and returns its events."""
    fight.now = clock.due_at(fight.state)
    return fight.do(clock.THE_CLOCK, r.Tick())
