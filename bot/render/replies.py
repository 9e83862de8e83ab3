"""What a step looks like to the table, or privately to one viewer, with the buttons that it earns."""

from typing import Literal

from discord import ButtonStyle

from bot.render.calls import call_message
from bot.render.message import Button, Message, button, buttons
from bot.render.pools import Emojis
from bot.render.report import report
from bot.rules.dice.pool import PoolRoll
from bot.rules.encounter.projection import TABLE, Viewer, project
from bot.rules.encounter.state import Encounter, OpenRoll
from bot.rules.events import Alarm, Asked, Called, Event, Rolled
from bot.rules.exodus.purchases import SYMBOL
from bot.rules.game import Game
from bot.rules.requests import EndTurn, Overdue, Recover, Request, Spend, Undo
from bot.rules.words import counted

PROMPT = "p"
MOST_SPEND_PICKERS = 20


class ViewStep(Request):
    step: int


def prompt_button(label: str, prompt: int, answer: object, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    return Button(label, f"{PROMPT}:{prompt}:{answer}", True, style)


def public(game: Game, state: Encounter | None, step: int, events: list[Event], emojis: Emojis) -> Message | None:
    """None if the table may see nothing of it."""
    seen = project(events, TABLE)
    if not seen:
        return None
    if isinstance(seen[0], Called):
        return call_message(game.universe, step, seen[0], seen[1:])
    message = _message(game, state, step, seen, emojis)
    if any(isinstance(event, Rolled) and not event.result for event in seen):
        message.buttons.append(button("View", ViewStep(step)))
    for event in seen:
        if (
            isinstance(event, Rolled)
            and event.character
            and isinstance(event.result, PoolRoll)
            and event.result.net.boons > 0
        ):
            message.buttons.append(button("Recover Strain", Recover(step)))
        # An alarm that is delivered late, when the turn is over, must not wake anyone.
        if isinstance(event, Alarm) and state and event.window in (0, state.window):
            message.ping(event.users)
            ways: dict[str, Literal["skip", "act", "wait"]] = {"Skip": "skip", "Act for them": "act", "Wait": "wait"}
            if event.kind == "expired":
                message.buttons += [button(label, Overdue(do, turn=event.window)) for label, do in ways.items()]
        if isinstance(event, Asked) and state:
            message.ping(state.gms)
            message.buttons += [
                prompt_button("Allow", event.prompt, "allow", ButtonStyle.success),
                prompt_button("Deny", event.prompt, "deny", ButtonStyle.danger),
            ]
    return message


def private(
    game: Game, state: Encounter | None, step: int, events: list[Event], emojis: Emojis, viewer: Viewer
) -> Message:
    seen = project(events, viewer)
    message = _message(game, state, step, seen, emojis)
    if any(isinstance(event, Rolled) and not event.result for event in seen):
        message.content = "Rolled and saved. Only the GM can see the result."
    return message if message.embeds else Message("Done.")


def undo_button(state: Encounter, step: int) -> Button:
    return button("Undo", Undo(step=step, fight=state.id))


def _message(game: Game, state: Encounter | None, step: int, events: list[Event], emojis: Emojis) -> Message:
    shown = {event.number for event in events if isinstance(event, Rolled) and event.result}
    standing = buttons(game.standing_choices(state, step)) if state else []
    if not state or not shown:
        return Message(embeds=report(game.universe, events, emojis), buttons=standing)
    open_rolls = [roll for roll in state.rolls if roll.step == step and roll.number in shown and _balance(game, roll)]
    offered: list[Button] = []
    footer = ""
    if len(shown) > 1:
        offered = [
            button(f"#{roll.number}: {_balance(game, roll)}", Spend(roll=roll.number, fight=state.id))
            for roll in open_rolls[:MOST_SPEND_PICKERS]
        ]
    elif open_rolls:
        offered, footer = (
            buttons(game.spend_choices(state, open_rolls[0])),
            f"To spend: {_balance(game, open_rolls[0])}",
        )
    rollers = {e.who.id for e in events if isinstance(e, Rolled) and e.who and e.purpose in ("attack", "check")}
    offered += [
        button("End turn", EndTurn(who=who.id, turn=state.window), ButtonStyle.primary)
        for who in state.acting
        if who.id in rollers and step >= state.window_step
    ]
    return Message(embeds=report(game.universe, events, emojis, footer), buttons=offered + standing)


def _balance(game: Game, roll: OpenRoll) -> str:
    counts = [(getattr(roll, currency), symbol) for currency, symbol in SYMBOL.items()]
    return ", ".join(counted(count, game.universe.symbol_name(symbol)) for count, symbol in counts if count)
