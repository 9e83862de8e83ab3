"""A roll request: the check, the results so far, and who is missing."""

from discord import ButtonStyle

from bot.render.lines import line
from bot.render.message import GM, Button, Message, button, embed
from bot.render.text import as_headline, escape, shorten
from bot.rules.content.universe import Universe
from bot.rules.encounter.projection import TABLE, project
from bot.rules.engine import group_checks
from bot.rules.model.events import Called, Did, Event, Rolled
from bot.rules.model.requests import Check, CloseCall
from bot.rules.model.state import Encounter

_ASKING_LIMIT = 70


def roll_button(call: int, label: str = "Roll") -> Button:
    return button(label, Check("", call=call), ButtonStyle.primary)


def call_message(
    universe: Universe, state: Encounter | None, step: int, called: Called, events: list[Event]
) -> Message:
    """Takes the events of the request and of its answers."""
    answers = {e.answers: e for e in project(events, TABLE) if isinstance(e, Rolled | Did) and e.answers}
    unanswered, closed = group_checks.missing(events), group_checks.is_closed(events)
    missing = group_checks.answerers(called, unanswered, state)
    title = " · ".join(filter(None, [called.skill, called.difficulty, called.modifiers]))
    lines = [escape(called.label)] * bool(called.label) + [line(universe, answer) for answer in answers.values()]
    secrecy = {"": "", "gm": " secret", "blind": " blind"}[called.secret]
    asks = f"{called.by} asks for a{secrecy} check: {title}"
    short = shorten(asks, _ASKING_LIMIT)
    message = Message(as_headline(escape(short)), [embed(escape(title) * (short != asks), lines, GM)], pings=missing)
    if missing or not (called.players or closed):
        message.buttons = [roll_button(step), button("GM: close", CloseCall(step))]
    if closed:
        message.content += " · Closed."
    elif unanswered and not missing:
        message.content += " · Whoever has not rolled has left this fight."
    elif called.players:
        waiting = " ".join(f"<@{user}>" for user in missing)
        message.content += f" · Waiting for {waiting}" if missing else " · Everyone has rolled."
    return message
