"""What a step looks like to the table, or privately to one viewer, with the buttons that it earns."""

from dataclasses import replace

from discord import ButtonStyle

from bot.render.games import view_of
from bot.render.group_checks import call_message, roll_button
from bot.render.message import PLAIN, Button, Message, button, buttons
from bot.render.pools import Emojis
from bot.render.report import report
from bot.render.text import TITLE_LIMIT, shorten
from bot.rules.dice.pool import PoolRoll
from bot.rules.encounter import legal_moves
from bot.rules.encounter.game import Game
from bot.rules.encounter.projection import TABLE, Viewer, for_table, project, with_current_names
from bot.rules.model.events import Alarm, Amended, Asked, Called, Event, Nudged, Rolled, Triggered, Undone
from bot.rules.model.requests import EndTurn, Recover, Undo
from bot.rules.model.rulings import RollRevealed
from bot.rules.model.state import Encounter
from bot.rules.model.table_requests import ViewStep

PROMPT = "p"


def prompt_button(label: str, prompt: int, answer: object, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    return Button(label, f"{PROMPT}:{prompt}:{answer}", True, style)


def public(game: Game, state: Encounter | None, step: int, events: list[Event], emojis: Emojis) -> Message | None:
    """None if the table may see nothing of it."""
    seen = _seen(events, state, TABLE)
    if not seen:
        return None
    if isinstance(seen[0], Called):
        return call_message(game.universe, state, step, seen[0], events)
    state = state and for_table(state)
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
            message.buttons += [button("Recover Strain", Recover(step))] * (event is seen[-1])
        if isinstance(event, Nudged):
            message.ping(event.users)
            message.buttons.append(roll_button(event.call, f"Roll {event.skill}"))
        if isinstance(event, Triggered):
            message.ping(event.users)
        # An alarm that is delivered late, when the turn is over, must not wake anyone.
        if isinstance(event, Alarm) and state and event.window in (0, state.window):
            message.ping(event.users)
            if event.kind == "expired":
                message.buttons += buttons(game.universe, legal_moves.overdue_choices(event.window))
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
    seen = _seen(events, state, viewer)
    if not seen:
        return Message("Done.")
    message = _message(game, for_table(state) if state and not viewer.gm else state, step, seen, emojis)
    if any(isinstance(event, Rolled) and not event.result for event in seen):
        message.content += "\nRolled and saved. Only the GM can see the result."
    return message


def taken_back(message: Message, amended: bool) -> Message:
    """A roll's message once the roll no longer stands as it tells it."""
    for drawn in message.embeds[-1:]:
        drawn.colour = PLAIN
        drawn.remove_footer()
        if amended:
            drawn.set_footer(text="A later message has it as it stands.")
        if drawn.title:
            drawn.title = f"~~{shorten(drawn.title, TITLE_LIMIT - 4)}~~"
    return Message(f"**{'Amended' if amended else 'Undone'}.** ~~{message.content}~~", message.embeds)


def undo_button(state: Encounter, step: int) -> Button:
    return button("Undo", Undo(step=step, fight=state.id))


def _seen(events: list[Event], state: Encounter | None, viewer: Viewer) -> list[Event]:
    retold = events and isinstance(events[0], Amended | Undone | RollRevealed)
    return project(with_current_names(events, state) if retold else events, viewer)


def _message(game: Game, state: Encounter | None, step: int, events: list[Event], emojis: Emojis) -> Message:
    shown = {event.number for event in events if isinstance(event, Rolled) and event.result}
    standing = buttons(game.universe, game.reactions.choices(state, step)) if state else []
    for event in events:
        if isinstance(event, Triggered) and state and event.who and (who := state.combatant(event.who.id)):
            standing += buttons(game.universe, game.reactions.owed(who))
    if not state or not shown:
        return replace(report(game.universe, events, emojis), buttons=standing)
    choices, footer = view_of(game.universe).under_rolls(game, state, step, shown)
    offered = buttons(game.universe, choices)
    rollers = {e.who.id for e in events if isinstance(e, Rolled) and e.who and e.purpose in ("attack", "check")}
    offered += [
        button("End turn", EndTurn(who=who.id, turn=state.window), ButtonStyle.primary)
        for who in state.acting
        if who.id in rollers and step >= state.window_step
    ]
    return replace(report(game.universe, events, emojis, footer), buttons=offered + standing)
