"""A roll request: the check, the results so far, and who is missing."""

from discord import ButtonStyle

from bot.render import rolls
from bot.render.message import GM, Message, button, embed
from bot.render.text import escape
from bot.rules.events import Called, Event, Rolled
from bot.rules.requests import Check
from bot.rules.universe import Universe


def call_message(universe: Universe, step: int, called: Called, seen: list[Event]) -> Message:
    """Takes the projected events of its answers. A later roll by the same user is the GM's amendment."""
    answers = {event.answers: event for event in seen if isinstance(event, Rolled)}
    waited_for = zip(called.players, called.users, strict=False)
    missing = list(dict.fromkeys(user for player, user in waited_for if player not in answers))
    title = " · ".join(filter(None, [called.skill, called.difficulty, called.modifiers]))
    lines = [escape(called.label)] * bool(called.label) + [rolls.brief(universe, roll) for roll in answers.values()]
    secrecy = {"": "", "gm": " secret", "blind": " blind"}[called.secret]
    message = Message(embeds=[embed(escape(title), lines, GM, f"{called.by} asks for a{secrecy} check")], pings=missing)
    if missing or not called.players:
        message.buttons = [button("Roll", Check("", call=step), ButtonStyle.primary)]
    if called.players:
        message.content = (
            f"Waiting for {' '.join(f'<@{user}>' for user in missing)}" if missing else "Everyone has rolled."
        )
    return message
