"""The turn card: one public message for each opening of slots, edited in place."""

from discord import ButtonStyle

from bot.render import roster, tracker
from bot.render.lines import short_line
from bot.render.message import Message, button, buttons, embed
from bot.render.text import DESCRIPTION_LIMIT, escape, fit, length
from bot.rules.encounter import attacks, legal_moves, order
from bot.rules.encounter.game import Game
from bot.rules.encounter.projection import TABLE, for_table, project
from bot.rules.model.events import Event, RoundBegan, Said, Triggered, TurnBegan, TurnEnded
from bot.rules.model.reasons import Label
from bot.rules.model.state import Combatant, Encounter
from bot.rules.model.table_requests import ViewRecap
from bot.rules.words import listed

_ACTORS_SHOWN = 4
_PRIMARY = (Label("attack"), Label("end_turn"))


def card(game: Game, encounter: Encounter) -> Message:
    message = private(game, encounter)
    message.ping(order.awaited_users(for_table(encounter)))
    return message


def private(game: Game, encounter: Encounter, content: str = "") -> Message:
    """The card as a private message, which calls nobody."""
    encounter = for_table(encounter)
    acting, waiting = encounter.acting, order.claimants(encounter)
    lines = []
    for who in [who for who in acting or waiting[: len(waiting) == 1] if not who.concealed][:_ACTORS_SHOWN]:
        lines += _standing(game, encounter, who)
    if waiting and len(acting + waiting) > 1:
        lines.append(f"Who goes? {roster.names(waiting, False, 'or')}")
    lines += [
        f"**{escape(c.name)}**'s standing order: {escape(c.standing_order)}"
        for c in acting + waiting
        if c.standing_order
    ]
    if beaten := legal_moves.beaten_side(encounter):
        lines.append(f"**Every {'adversary' if beaten == 'gm' else 'player'} is down.**")
    if encounter.deadline:
        lines.append(f"Time is up <t:{int(encounter.deadline)}:R>, at <t:{int(encounter.deadline)}:f>")
    lines.append(roster.order_line(game, encounter, gm=False))
    now = fit(lines, DESCRIPTION_LIMIT // 2)
    told = _told(game, encounter)
    text = [fit(told, DESCRIPTION_LIMIT - length(now) - 2), "", now] if told else [now]
    choices = legal_moves.turn_choices(game, encounter)
    offered = [
        item._replace(style=ButtonStyle.primary) if choice.label in _PRIMARY else item
        for choice, item in zip(choices, buttons(game.universe, choices), strict=True)
    ]
    if encounter.options.pace != "live":
        offered.append(button("Recap", ViewRecap(fight=encounter.id)))
    return Message(content, [embed(_title(encounter), text, tracker.colour(encounter))], offered)


def closed(game: Game, encounter: Encounter, closing: list[Event]) -> Message:
    """What stays in the channel once the turn is over."""
    ended = [event.who.name for event in project(closing, TABLE) if isinstance(event, TurnEnded) and event.who]
    title = f"Round {encounter.round} · {escape(listed(dict.fromkeys(ended), most=3))}" if ended else _title(encounter)
    return Message(embeds=[embed(title, _told(game, encounter))])


def _title(encounter: Encounter) -> str:
    if acting := encounter.acting:
        return f"Round {encounter.round} · {roster.names(acting, False, most=3)}'s turn"
    slots = len(encounter.open_slots)
    if slots == 1 and len(waiting := order.claimants(encounter)) == 1 and not waiting[0].concealed:
        return f"Round {encounter.round} · {roster.names(waiting, False)} is up"
    side = "Player" if order.open_side(encounter) == "player" else "GM"
    return f"Round {encounter.round} · {f'{slots} player slots' if slots > 1 else f'{side} slot'}"


def _told(game: Game, encounter: Encounter) -> list[str]:
    events = [e for e in project(encounter.turn_log, TABLE) if not isinstance(e, TurnBegan | RoundBegan | Said)]
    return [short_line(game.universe, event, 500) for event in events if not isinstance(event, Triggered)]


def _standing(game: Game, encounter: Encounter, who: Combatant) -> list[str]:
    held = f" · {escape(who.held)}" if who.held and who.side == "player" else ""
    lines = [f"**{escape(who.name)}** {roster.status(game, encounter, who, gm=False)}{held}"]
    if not encounter.options.light:
        lines.append(escape(roster.turn_left(game, who)))
        if enemies := attacks.enemies(encounter, who, gm=False):
            lines.append(roster.distances(game, encounter, who, enemies, gm=False))
    return lines
