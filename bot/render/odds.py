"""Odds in words, with a chart."""

from contextlib import suppress
from itertools import accumulate

from msgspec.structs import replace

from bot.render import pools, rolls
from bot.render.games import view_of
from bot.render.lines import TRACKS
from bot.render.message import PLAYER, Message, Upload, embed
from bot.render.phrases import words
from bot.render.text import FIELD_LIMIT, escape, fit, shorten
from bot.rules.content.universe import Symbol, Universe
from bot.rules.dice.numeric_odds import MAX_WORK_WHILE_TYPING, NumericOdds, cut_offs
from bot.rules.dice.pool import DIFFICULTIES, Part, Pool, PoolRoll, build
from bot.rules.dice.pool_odds import PoolOdds, Spread
from bot.rules.dice.tree import Node, write
from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import AttackOdds
from bot.rules.errors import Refusal
from bot.rules.model.events import Rolled
from bot.rules.words import counted, signed

# Pillow is loaded only by a bot that is asked for odds.
lazy from bot.render import chart

MOST_DICE_WHILE_TYPING = 30
_NEGLIGIBLE = 0.0005
_MOST_BARS = 60
_MOST_ROWS = 20
_ALT_TEXT_LIMIT = 1024


def percent(chance: float) -> str:
    """Never rounds to certain or impossible."""
    text = f"{chance:.1%}"
    return ">99.9%" if text == "100.0%" and chance < 1 else "<0.1%" if text == "0.0%" and chance > 0 else text


def dice_odds(game: Game, rolled: Rolled) -> Message:
    if isinstance(rolled.result, PoolRoll):
        return _pool(game.for_pools.universe, rolled.result.pool)
    return _numbers(_tree(rolled))


def while_typing(game: Game, rolled: Rolled) -> str:
    """One short line of plain text, within a much smaller work limit."""
    if isinstance(rolled.result, PoolRoll):
        universe, pool = game.for_pools.universe, rolled.result.pool
        dice = pools.dice_words(universe, pool.dice) or "Simple"
        if pool.size > MOST_DICE_WHILE_TYPING:
            return f"{dice} · too many for odds here"
        return f"{dice} · {percent(PoolOdds(pool, universe.faces).success)} success"
    tree = _tree(rolled)
    with suppress(Refusal):
        return f"{write(tree)} · average {NumericOdds(MAX_WORK_WHILE_TYPING).spread(tree).mean:.1f}"
    return f"{write(tree)} · too many for odds here"


def attack_message(game: Game, rolled: Rolled, odds: AttackOdds) -> Message:
    universe, view = game.universe, view_of(game.universe)
    assert rolled.result
    lines = [view.attack_dice(universe, rolled.result)]
    figures = {
        f"Expected {TRACKS[game.harm.track].unit}s, counting misses": None
        if odds.damage is None
        else f"{odds.damage:.2f}",
        view.critical: None if odds.critical is None else percent(odds.critical),
        "Drops the target": None if odds.drop is None else percent(odds.drop),
    }
    lines += [f"{name}: **{figure}**" for name, figure in figures.items() if figure] + [
        escape(words(universe, odds.note))
    ]
    title = "Odds" if odds.hit is None else f"{percent(odds.hit)} to hit"
    return Message(embeds=[embed(title, lines, PLAYER, rolls.subject(universe, rolled))])


def _tree(rolled: Rolled) -> Node:
    if not rolled.result or not (tree := rolled.result.tree):
        raise Refusal("The odds of that kind of roll can't be worked out.")
    return tree


def _pool(universe: Universe, pool: Pool) -> Message:
    odds = PoolOdds(pool, universe.faces)
    success = odds.success
    lines = [escape(pools.pool_words(universe, pool))]
    if pool.simple:
        return Message(embeds=[embed(f"{percent(success)} to succeed", lines, PLAYER)])
    name = universe.symbol_name
    lines.append(
        escape(f"{name('breakthrough')} {percent(odds.breakthrough)} · {name('calamity')} {percent(odds.calamity)}")
    )
    changes = {f"One more {universe.die_name('boon')} Die": Part(add={"boon": 1}), "One upgrade": Part(upgrade=1)}
    for change, part in changes.items():
        with suppress(Refusal):
            after = PoolOdds(build([*pool.parts, part], bool(pool.converted)), universe.faces).success
            lines.append(f"{escape(change)}: **{percent(after)}** ({(after - success) * 100:+.1f})")
    drawn = embed(f"{percent(success)} to succeed", lines, PLAYER)
    against = [
        f"{level} {percent(PoolOdds(_against(pool, n), universe.faces).success)}"
        for level, n in DIFFICULTIES.items()
        if n
    ]
    drawn.add_field(name="Against each difficulty", value=" · ".join(against), inline=False)
    sides: list[tuple[Spread, Symbol, Symbol]] = [(odds.successes, "success", "failure"), (odds.boons, "boon", "bane")]
    for spread, good, bad in sides:
        rows = [
            escape(f"{counted(abs(value), name(bad if value < 0 else good))}: {percent(chance)}")
            for value, chance in reversed(_likely(spread))
        ]
        rest = ["Any other: under 0.05% each"] * (len(rows) < len(spread.weights))
        drawn.add_field(
            name=shorten(escape(f"Net {counted(2, name(good))[2:]}"), 100), value=fit(rows + rest, FIELD_LIMIT)
        )

    def panel(title: str, spread: Spread, zero: str) -> chart.Panel:
        bars = [
            chart.Bar(signed(v).replace("−", "-") if v else "0", p, chart.GOOD if v > 0 else chart.BAD if v else zero)
            for v, p in _likely(spread)
        ]
        return chart.Panel(title, bars)

    panels = [
        panel("Net Successes, % (+1 or more succeeds)", sides[0][0], chart.BAD),
        panel("Net Boons (+) or Banes (-), %", sides[1][0], chart.PLAIN),
    ]
    return _with_chart(Message(embeds=[drawn]), panels)


def _against(pool: Pool, level: int) -> Pool:
    """The same pool at another difficulty, keeping as many of its upgrades as fit."""
    crisis = min(level, pool.dice.get("crisis", 0))
    return replace(pool, dice=pool.dice | {"crisis": crisis, "trial": level - crisis})


def _likely(spread: Spread) -> list[tuple[int, float]]:
    chances = [(value, weight / spread.total) for value, weight in sorted(spread.weights.items())]
    return [(value, chance) for value, chance in chances if chance >= _NEGLIGIBLE]


def _numbers(tree: Node) -> Message:
    spread = NumericOdds().spread(tree)
    values = sorted(spread.weights)
    lines = [f"From {values[0]} to {values[-1]}."]
    lines += [
        f"Each exploding d{sides} is followed for {counted(n, 'extra roll')}." for sides, n in cut_offs(tree).items()
    ]
    above = list(accumulate(spread.weights[value] for value in reversed(values)))[::-1]
    at_least = [weight / spread.total for weight in above]
    # The tails of a wide spread would only flatten the chart.
    body = [
        i
        for i in range(len(values))
        if len(values) <= _MOST_ROWS * 2
        or _NEGLIGIBLE <= at_least[i] <= 1 - _NEGLIGIBLE
        or (i == 0 and at_least[1] < 1 - _NEGLIGIBLE)
    ]
    body = list(range(max(0, body[0] - 1), body[-1] + 1)) if body else list(range(len(values)))
    rows = [
        f"**{values[i]}**: {percent(spread.weights[values[i]] / spread.total)} · {percent(at_least[i])}"
        for i in body[:: -(-len(body) // _MOST_ROWS)]
    ]
    drawn = embed(f"Average {spread.mean:.2f}", lines, PLAYER, write(tree))
    drawn.add_field(name="Exactly · at least", value=fit(rows, FIELD_LIMIT))
    low, high = values[body[0]], values[body[-1]]
    width = -(-(high - low + 1) // _MOST_BARS)
    bins = dict.fromkeys(range(low, high + 1, width), 0)
    for index in body:
        bins[values[index] - (values[index] - low) % width] += spread.weights[values[index]]
    title = "Chance of each total, %" if width == 1 else f"Chance of totals in groups of {width}, %"
    return _with_chart(
        Message(embeds=[drawn]),
        [chart.Panel(title, [chart.Bar(str(v), w / spread.total, chart.PLAIN) for v, w in bins.items()])],
    )


def _with_chart(message: Message, panels: list[chart.Panel]) -> Message:
    room = _ALT_TEXT_LIMIT // len(panels) - 1
    alt_text = [
        shorten(
            f"Bar chart. {panel.title}: {', '.join(f'{bar.label} is {bar.chance * 100:.1f}' for bar in panel.bars)}.",
            room,
        )
        for panel in panels
    ]
    message.files = [Upload("odds.png", chart.draw(panels), " ".join(alt_text))]
    message.embeds[0].set_image(url="attachment://odds.png")
    return message
