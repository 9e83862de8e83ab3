"""The buttons of /pool."""

from discord import ButtonStyle

from bot.render.message import Message, button
from bot.render.pools import dice_words
from bot.render.text import escape
from bot.rules.content.universe import Universe
from bot.rules.dice.pool import DICE, MAX_POOL
from bot.rules.model.requests import Roll
from bot.rules.model.table_requests import BuildPool

_LETTERS = dict(zip(DICE, "ygbrpk", strict=True))


def pool_builder(universe: Universe, counts: tuple[int, ...]) -> Message:
    dice = dict(zip(DICE, counts, strict=True))
    offered = [
        button(f"{sign} {universe.die_name(die)}", BuildPool(tuple((dice | {die: dice[die] + change}).values())))
        for sign, change in (("+", 1), ("−", -1))
        for die in DICE
        if dice[die] + change >= 0 and sum(counts) + change <= MAX_POOL
    ]
    if typed := " ".join(f"{count}{_LETTERS[die]}" for die, count in dice.items() if count):
        offered.append(button("Roll", Roll(typed), ButtonStyle.primary))
    return Message(f"**Pool:** {escape(dice_words(universe, dice)) or 'tap to add dice'}", buttons=offered)
