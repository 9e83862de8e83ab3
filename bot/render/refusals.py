"""Refusals, which are always private, and the taps that answer them."""

import discord
from discord import ButtonStyle

from bot.render.message import ROW_BUTTONS, ROWS, Message, Upload
from bot.render.phrases import joined, words
from bot.render.replies import PROMPT, prompt_button
from bot.render.text import code, escape, length, shorten
from bot.rules.content.universe import Universe
from bot.rules.errors import Problems, Refusal, Unclear
from bot.rules.model.questions import Blocked, Objection, Question
from bot.rules.words import MAX_LABEL

MOST_BUTTONS = ROWS * ROW_BUTTONS
_CONTENT_LIMIT = 1700


def refusal(error: Refusal) -> Message:
    content = shorten(escape(error.message), _CONTENT_LIMIT)
    if error.example:
        content += f"\n{'' if error.message.endswith(':') else 'For example: '}{code(shorten(error.example, 250))}"
    if isinstance(error, Unclear):
        content += "".join(f"\n{escape(label)}: {code(shorten(text, 100))}" for label, text in error.readings)
    message = Message(shorten(content, 2000))
    if isinstance(error, Problems) and length(escape(error.message)) > _CONTENT_LIMIT:
        message.files = [Upload("problems.txt", error.message.encode())]
    return message


def in_words(universe: Universe, error: Refusal) -> Refusal:
    """The refusal with the facts that it holds, if any, as its message."""
    if isinstance(error, Blocked | Objection):
        return Refusal(joined(universe, error.reasons))
    return error


def with_choices(universe: Universe, error: Refusal, prompt: int, is_gm: bool) -> Message:
    message = refusal(in_words(universe, error))
    if isinstance(error, Question | Objection):
        message.buttons = [
            prompt_button(words(universe, choice.label), prompt, index)._replace(
                major=len(error.choices) <= MOST_BUTTONS
            )
            for index, choice in enumerate(error.choices)
        ]
    if isinstance(error, Objection):
        label, answer = ("Do it anyway", "force") if is_gm else ("Ask the GM", "ask")
        message.buttons.append(prompt_button(label, prompt, answer, ButtonStyle.primary))
    return message


def form(title: str, id: str, *fields: discord.ui.Label[discord.ui.Modal]) -> discord.ui.Modal:
    """A form that discord.py keeps no record of, so that it can be submitted after a restart."""
    modal = discord.ui.Modal(title=shorten(title, 45), custom_id=id)
    for field in fields:
        modal.add_item(field)
    modal.stop()
    return modal


def text_field(
    name: str, label: str, limit: int = MAX_LABEL, required: bool = True, example: str = "", value: str = ""
) -> discord.ui.Label[discord.ui.Modal]:
    if length(value) > limit:
        raise Refusal(f"{label}: a form holds {limit} characters, and this is longer. Use the command's options.")
    style = discord.TextStyle.paragraph if limit > 100 else discord.TextStyle.short
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id=name,
        style=style,
        max_length=limit,
        required=required,
        placeholder=example or None,
        default=value or None,
    )
    return discord.ui.Label(text=label, component=box)


def words_form(title: str, prompt: int, field: str) -> discord.ui.Modal:
    return form(title, f"{PROMPT}:{prompt}:form", text_field(field, "In your own words"))
