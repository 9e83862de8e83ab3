"""The messages of /recap, /waiting and /log."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from bot.render import record, roster
from bot.render.group_checks import roll_button
from bot.render.message import Button, Message, button, buttons, embed
from bot.render.phrases import joined
from bot.render.replies import prompt_button
from bot.render.text import DESCRIPTION_LIMIT, FIELD_LIMIT, escape, fit, pages, shorten
from bot.rules.content.universe import Universe
from bot.rules.encounter import legal_moves, order
from bot.rules.encounter.game import Game
from bot.rules.encounter.projection import Viewer
from bot.rules.model.events import Called, Reason
from bot.rules.model.requests import Spend
from bot.rules.model.state import Encounter
from bot.rules.model.table_requests import ViewLog, ViewRecap
from bot.rules.narrative.state import open_rolls_of
from bot.rules.words import counted


class Todo(NamedTuple):
    """Something that the user can act on, and the buttons that do it."""

    lines: list[str]
    buttons: list[Button]


def roll_request(step_id: int, step: record.Told, called: Called) -> Todo:
    return Todo([f"**Roll request:** {_check(step, called)}"], [roll_button(step_id, f"Roll {called.skill}")])


def ruling_request(universe: Universe, prompt_id: int, name: str, reasons: list[Reason]) -> Todo:
    line = f"**{escape(name)} asks you to allow:** {shorten(escape(joined(universe, reasons)), 120)}"
    return Todo([line], [prompt_button(f"{way.title()} {name}", prompt_id, way) for way in ("allow", "deny")])


def current_turn(game: Game, state: Encounter, user: int, mine: set[int]) -> Todo:
    if state.phase != "running":
        return Todo(["The fight hasn't started." if state.phase == "gathering" else "The encounter has ended."], [])
    gm, awaited = user in state.gms, order.awaited(state)
    lines = [
        f"**{escape(who.name)}** {roster.status(game, state, who, gm)}"
        for who in state.combatants
        if who.id in mine and who.owner
    ]
    spendable = [
        roll
        for roll in open_rolls_of(state)
        if roll.roller in mine and roll.balance and roll.is_open_to(Viewer(user, gm))
    ]
    offered = [button(f"Spend roll #{r.number}", Spend(roll=r.number, fight=state.id)) for r in spendable[-5:]]
    if gm:
        offered += buttons(game.universe, legal_moves.unseen_choices(game, state))
    if gm and order.is_overdue(state):
        lines.append("**Time is up.** Skip, act for them, or wait?")
        offered += buttons(game.universe, legal_moves.overdue_choices(state.window))
    if up := [who for who in awaited if who.id in mine]:
        lines.insert(0, f"**It is your turn.** {escape(roster.turn_left(game, up[0]))}")
        return Todo(lines, buttons(game.universe, legal_moves.turn_choices(game, state)) + offered)
    lines.insert(0, f"Waiting for {roster.names(awaited, gm, 'or') or 'the GM'}.")
    return Todo(lines, buttons(game.universe, game.reactions.choices(state)) + offered)


def recap(fight_id: int, missed: list[str], todos: list[Todo], page: int) -> Message:
    parts, now = pages(missed, DESCRIPTION_LIMIT), _joined(todos)
    page %= len(parts)
    title = "Since your last turn" + (f" · {page + 1} of {len(parts)}" if len(parts) > 1 else "")
    drawn = embed(title, parts[page] or ["Nothing has happened."])
    more = [button("Next page", ViewRecap(page + 1, fight=fight_id))] if len(parts) > 1 else []
    return Message(embeds=[drawn.add_field(name="Now", value=fit(now.lines, FIELD_LIMIT))], buttons=more + now.buttons)


def recap_without_fight(todos: list[Todo]) -> Message:
    now = _joined(todos)
    return Message(embeds=[embed("Waiting on you", now.lines)], buttons=now.buttons)


def waiting(fights: list[tuple[int, Encounter]], rolls: list[tuple[record.Told, Called]]) -> Message:
    lines = []
    for channel_id, state in fights:
        due = f" · time is up <t:{int(state.deadline)}:R>" if state.deadline else ""
        lines.append(f"<#{channel_id}> **{escape(state.name)}** · Round {state.round}{due}")
    lines += [f"<#{step.channel_id}> Roll {_check(step, called)}" for step, called in rolls]
    return Message(embeds=[embed("Waiting on you", lines or ["No fight in this server needs you."])])


def log_page(lines: list[str], request: ViewLog, more_before: int) -> Message:
    """`more_before` is the id of the oldest step in these lines, or 0 if none can be older."""
    parts = pages(lines, DESCRIPTION_LIMIT)
    page = min(request.page, len(parts) - 1)
    following = replace(request, page=page + 1) if page + 1 < len(parts) else ViewLog(request.user, more_before)
    older = [button("Older", following)] if page + 1 < len(parts) or more_before else []
    return Message(embeds=[embed("Rolls", parts[page] or ["None."])], buttons=older)


def fight_titles(fights: Iterable[Encounter]) -> list[str]:
    """A different title for each, by which /init story is asked for it."""
    titles: list[str] = []
    for state in fights:
        title = f"{shorten(state.name, 70)}, {counted(state.round, 'round')}"
        titles.append(f"{title} (#{state.id})" if title in titles else title)
    return titles


def _check(step: record.Told, called: Called) -> str:
    return f"**{escape(' · '.join(filter(None, [called.skill, called.difficulty])))}**{record.link(step)}"


def _joined(todos: list[Todo]) -> Todo:
    return Todo([line for todo in todos for line in todo.lines], [each for todo in todos for each in todo.buttons])
