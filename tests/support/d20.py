"""A fight in the d20 game, on the pure rules."""

from bot.rules.encounter.resolution import Actor
from bot.rules.model import requests as r
from tests.support.fight import GM, KAEL, RANA, Fight

DAN, EVE = Actor(4, "Dan"), Actor(5, "Eve")
RANA_STATS = "erpon strength +1 dexterity +3 stealth +5 ac 14 hp 20"
SHOOT = r.Attack(target="Thug 1")


def d20(*, rana=RANA_STATS, weapon="Blaster Rifle blaster damage 1d10", thug="Club melee damage 1d6", **begin):
    """Started: Rana, then Kael, then Thug 1 and Thug 2, who are 10 m away."""
    fight = Fight("d20")
    fight.do(
        GM,
        r.Begin(**begin),
        r.Add("Rana", rana, weapon, player=RANA.id, result="18"),
        r.Add("Kael", "pithik strength +2 ac 12 hp 20", "Axe damage 1d8+1", player=KAEL.id, result="15"),
        r.Add("Thug", "pithik ac 13 hp 30", thug, count=2, result="7"),
        r.Start(),
    )
    return fight


def engaged(**options):
    """With Rana and Kael both within 2 m of Thug 1."""
    fight = d20(**options)
    fight.do(GM, r.Edit("Rana", range="2", to="Thug 1"), r.Edit("Kael", range="2", to="Thug 1"))
    return fight


def hp(fight, name="Thug 1"):
    (gauge,) = fight.game.harm.gauges(fight[name].sheet, fight[name].harm)
    return gauge.value


def acting(fight):
    return [who.name for who in fight.state.acting]


def kinds(reasons):
    return [reason.kind for reason in reasons]
