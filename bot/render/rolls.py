"""One roll of any kind: what it was for, its verdict, and its working."""

from functools import singledispatch
from typing import NamedTuple

from bot.render import pools
from bot.render.message import BAD, GOOD, PLAIN
from bot.render.numbers import working
from bot.render.phrases import name, words
from bot.render.pools import Emojis
from bot.render.text import escape, length
from bot.rules.content.universe import Universe
from bot.rules.dice.pool import PoolRoll
from bot.rules.model.events import Rolled, Totals
from bot.rules.words import counted

_FACES_LIMIT = 2400
NUMBERS_LIMIT = 1500
_VERBS = {"attack": "attacks", "initiative": "rolls initiative", "check": "makes a check", "roll": "rolls"}


class Shown(NamedTuple):
    verdict: str
    colour: int
    dice: list[str]
    """The faces and what they come to."""
    working: list[str] = []
    hint: str = ""
    summary: str = ""
    """What follows the verdict when the roll has only one line."""
    entered: bool = False


def roller(roll: Rolled) -> str:
    return name(roll.who) if roll.who else roll.roller


def deed(roll: Rolled, what: str = "") -> str:
    """Plain text, such as Rana attacks Guard, or Rana rolls Athletics."""
    verb = f"rolls {what}{' on' if roll.target else ''}" if what else _VERBS[roll.purpose]
    secrecy = {"": "", "gm": " in secret", "blind": " blind"}[roll.secret]
    return f"{roller(roll)} {verb}{f' {name(roll.target)}' if roll.target else ''}{secrecy}"


def subject(universe: Universe, roll: Rolled) -> str:
    """Plain text, such as Rana attacks Guard · Pistol · Short."""
    return " · ".join([deed(roll), *details(universe, roll)])


def details(universe: Universe, roll: Rolled) -> list[str]:
    label = f"{roll.label}, {words(universe, roll.goal)}" if roll.goal else roll.label
    return list(filter(None, [label, roll.range]))


def show(universe: Universe, roll: Rolled, emojis: Emojis) -> Shown:
    return show_result(roll.result, universe, roll, emojis)


@singledispatch
def show_result(result: object, universe: Universe, roll: Rolled, emojis: Emojis) -> Shown:
    """A game with a kind of result of its own registers it here. This is for one that is withheld."""
    return Shown("", PLAIN, [])


def outcome(roll: Rolled, succeeded: bool) -> str:
    return (("MISS", "HIT") if roll.purpose == "attack" else ("FAILURE", "SUCCESS"))[succeeded]


@show_result.register
def _pool(result: PoolRoll, universe: Universe, roll: Rolled, emojis: Emojis) -> Shown:
    net, pool = result.net, result.pool
    entered, more = result.entered is not None, [f"**Pool** {escape(pools.pool_words(universe, pool))}"]
    more += [f"*{escape(note)}*" for note in pools.pool_notes(universe, pool)]
    if pool.simple:
        return Shown("INITIATIVE 0" if roll.purpose == "initiative" else outcome(roll, True), GOOD, [], more)
    faces = pools.faces(universe, result, emojis)
    if length(faces) > _FACES_LIMIT:
        faces = pools.faces(universe, result, {})
    if roll.purpose == "initiative":
        spendable = [f"**{pools.net_words(universe, net, emojis)}**"] * (len(pools.net_counts(net)) > 1)
        return Shown(f"INITIATIVE {max(0, net.successes)}", PLAIN, [faces, *spendable], more, entered=entered)
    exceptional = [
        universe.symbol_name(symbol).upper()
        for _, symbol in pools.net_counts(net)
        if symbol in ("breakthrough", "calamity")
    ]
    verdict = escape(" · ".join([outcome(roll, result.succeeded), *exceptional]))
    # In a fight the buttons say what the symbols can buy.
    hint = "" if roll.who else pools.hint(universe, net)
    dice = [faces, f"**{pools.net_words(universe, net, emojis)}**"]
    counts = pools.net_counts(net)[: 1 + bool(net.boons)]
    summary = ", ".join([counted(count, universe.symbol_name(symbol)) for count, symbol in counts])
    return Shown(verdict, GOOD if result.succeeded else BAD, dice, more, hint, summary=summary, entered=entered)


@show_result.register
def _totals(result: Totals, universe: Universe, roll: Rolled, emojis: Emojis) -> Shown:
    limit = NUMBERS_LIMIT // len(result.rolls)
    lines = [f"{working(each, limit)} = **{each.total}**" for each in result.rolls]
    totals = ", ".join(str(each.total) for each in result.rolls)
    more = ["Entered from real dice"] if result.entered else []
    return Shown(totals, PLAIN, lines, more, summary=result.rolls[0].expression[:60], entered=result.entered)


def brief(universe: Universe, roll: Rolled) -> str:
    """The whole roll on one line."""
    shown = show(universe, roll, {})
    parts = [f"`#{roll.number}` {escape(subject(universe, roll))}", shown.verdict and f"**{shown.verdict}**"]
    return " · ".join(filter(None, [*parts, escape(shown.summary)])) + " (entered)" * shown.entered
