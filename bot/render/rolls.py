"""One roll of any kind: what it was for, its verdict, and its working."""

from typing import NamedTuple

from bot.render import pools
from bot.render.message import BAD, GOOD, PLAIN
from bot.render.numbers import working
from bot.render.pools import Emojis
from bot.render.text import escape, length, sum_of
from bot.rules.content.universe import Universe
from bot.rules.dice.pool import PoolRoll
from bot.rules.model.events import D20Roll, Rolled, Totals
from bot.rules.words import counted

_FACES_LIMIT = 2400
_NUMBERS_LIMIT = 1500


class Shown(NamedTuple):
    verdict: str
    colour: int
    dice: list[str]
    """The faces and what they come to."""
    working: list[str] = []
    hint: str = ""


def subject(roll: Rolled) -> str:
    """Plain text, such as Rana attacks Guard · Pistol · Short."""
    name = roll.who.name if roll.who else roll.roller
    verb = {"attack": "attacks", "initiative": "rolls initiative", "check": "makes a check", "roll": "rolls"}[
        roll.purpose
    ]
    secrecy = {"": "", "gm": " in secret", "blind": " blind"}[roll.secret]
    target = f" {roll.target.name}" if roll.target else ""
    return " · ".join(filter(None, [f"{name} {verb}{target}{secrecy}", roll.label, roll.range]))


def show(universe: Universe, roll: Rolled, emojis: Emojis) -> Shown:
    match roll.result:
        case PoolRoll():
            return _pool(universe, roll, roll.result, emojis)
        case Totals():
            return _totals(roll.result)
        case D20Roll():
            return _d20(roll, roll.result)
    return Shown("", PLAIN, [])


def _outcome(roll: Rolled, succeeded: bool) -> str:
    return (("MISS", "HIT") if roll.purpose == "attack" else ("FAILURE", "SUCCESS"))[succeeded]


def _pool(universe: Universe, roll: Rolled, result: PoolRoll, emojis: Emojis) -> Shown:
    net, pool = result.net, result.pool
    words = [f"**Pool** {escape(pools.pool_words(universe, pool))}"]
    words += [f"*{escape(note)}*" for note in pools.pool_notes(universe, pool)]
    if pool.simple:
        return Shown("INITIATIVE 0" if roll.purpose == "initiative" else _outcome(roll, True), GOOD, [], words)
    faces = pools.faces(universe, result, emojis)
    if length(faces) > _FACES_LIMIT:
        faces = pools.faces(universe, result, {})
    if roll.purpose == "initiative":
        spendable = [f"**{pools.net_words(universe, net, emojis)}**"] * (len(pools.net_counts(net)) > 1)
        return Shown(f"INITIATIVE {max(0, net.successes)}", PLAIN, [faces, *spendable], words)
    exceptional = [
        universe.symbol_name(symbol).upper()
        for _, symbol in pools.net_counts(net)
        if symbol in ("breakthrough", "calamity")
    ]
    verdict = escape(" · ".join([_outcome(roll, result.succeeded), *exceptional]))
    # In a fight the buttons say what the symbols can buy.
    hint = "" if roll.who else pools.hint(universe, net)
    dice = [faces, f"**{pools.net_words(universe, net, emojis)}**"]
    return Shown(verdict, GOOD if result.succeeded else BAD, dice, words, hint)


def _totals(result: Totals) -> Shown:
    limit = _NUMBERS_LIMIT // len(result.rolls)
    lines = [f"{working(roll, limit)} = **{roll.total}**" for roll in result.rolls]
    totals = ", ".join(str(roll.total) for roll in result.rolls)
    return Shown(totals, PLAIN, lines, ["Entered from real dice"] if result.entered else [])


def _d20(roll: Rolled, result: D20Roll) -> Shown:
    kept = result.faces.index(result.natural)
    faces = ", ".join(str(face) if index == kept else f"~~{face}~~" for index, face in enumerate(result.faces))
    modifiers = sum_of(result.terms)
    joint = "" if not modifiers else " " if modifiers.startswith("−") else " + "
    against = "" if result.target is None else f" against {'AC ' if roll.purpose == 'attack' else ''}{result.target}"
    lines = [f"d20 ({faces}{', entered' if result.entered else ''}){joint}{modifiers} = **{result.total}**{against}"]
    edges = [f"{'Advantage' if edge.amount > 0 else 'Disadvantage'} ({escape(edge.reason)})" for edge in result.edges]
    cancelled = ": they cancel" if len({edge.amount for edge in result.edges}) > 1 else ""
    words = [", ".join(edges) + cancelled] if edges else []
    if result.damage:
        rolls = " and ".join(working(damage, _NUMBERS_LIMIT // 4) for damage in result.damage)
        words.append(f"**Damage** {rolls} = {max(0, sum(damage.total for damage in result.damage))}")
    verdict = f"INITIATIVE {result.total}" if roll.purpose == "initiative" else str(result.total)
    if result.succeeded is not None:
        verdict = _outcome(roll, result.succeeded) + ("" if roll.purpose == "attack" else f" · {verdict}")
    if roll.purpose == "attack" and result.natural in (1, 20):
        verdict += f" · NATURAL {result.natural}"
    return Shown(verdict, PLAIN if result.succeeded is None else GOOD if result.succeeded else BAD, lines, words)


def brief(universe: Universe, roll: Rolled) -> str:
    """The whole roll on one line."""
    shown = show(universe, roll, {})
    words = [f"`#{roll.number}` {escape(subject(roll))}"]
    if shown.verdict:
        words.append(f"**{shown.verdict}**")
    if isinstance(roll.result, PoolRoll) and roll.purpose != "initiative" and not roll.result.pool.simple:
        counts = pools.net_counts(roll.result.net)[: 1 + bool(roll.result.net.boons)]
        words.append(escape(", ".join(counted(count, universe.symbol_name(symbol)) for count, symbol in counts)))
    elif isinstance(roll.result, Totals):
        words.append(escape(roll.result.rolls[0].expression[:60]))
    elif isinstance(roll.result, D20Roll) and roll.purpose == "attack":
        words.append(f"{roll.result.total} to hit")
    entered = roll.result is not None and roll.result.entered not in (None, False)
    return " · ".join(words) + (" (entered)" if entered else "")
