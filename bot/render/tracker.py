"""The pinned tracker, and its private, complete form."""

from discord import ButtonStyle

from bot.render import roster
from bot.render.games import view_of
from bot.render.message import GM, PLAIN, PLAYER, Message, button, buttons, embed
from bot.render.text import DESCRIPTION_LIMIT, FIELD_LIMIT, escape, fit, length, pages
from bot.render.wording import PACES, clock_words
from bot.rules.encounter import legal_moves, order, position, projection
from bot.rules.encounter.game import Game
from bot.rules.model.requests import Join, Start
from bot.rules.model.state import Combatant, Encounter
from bot.rules.model.table_requests import ViewRecap, ViewTracker

_VIEWPOINTS = 6
_ALL_SLOTS = 60


def tracker(game: Game, encounter: Encounter) -> Message:
    encounter = projection.for_table(encounter)
    heading = _heading(game, encounter, gm=False)
    lines = heading + _roster(game, encounter, gm=False, full=True)
    crowded = length("\n".join(lines)) > DESCRIPTION_LIMIT
    if crowded:
        lines = heading + _roster(game, encounter, gm=False, full=False)
    drawn = embed(_title(encounter), lines, colour(encounter)).set_footer(text=_footer(game, encounter))
    if encounter.phase == "ended":
        return Message(embeds=[drawn])
    if positions := _positions(game, encounter, gm=False):
        drawn.add_field(name="Ranges", value=fit(positions, FIELD_LIMIT), inline=False)
    offered = [button("Join", Join(fight=encounter.id))]
    if encounter.phase == "gathering":
        offered.append(button("Start", Start(fight=encounter.id), ButtonStyle.primary))
    else:
        offered.append(button("Recap", ViewRecap(fight=encounter.id)))
    if crowded:
        offered.append(button("Full list", ViewTracker(fight=encounter.id)))
    offered.append(button("GM view", ViewTracker(as_gm=True, fight=encounter.id)))
    return Message(embeds=[drawn], buttons=offered)


def complete(game: Game, encounter: Encounter, request: ViewTracker) -> Message:
    gm = request.as_gm
    encounter = encounter if gm else projection.for_table(encounter)
    lines = _heading(game, encounter, gm, _ALL_SLOTS) + _roster(game, encounter, gm, full=True)
    if gm:
        lines += [
            f"{escape(c.name)}'s standing order: {escape(c.standing_order)}"
            for c in encounter.combatants
            if c.standing_order
        ]
    if positions := _positions(game, encounter, gm):
        lines += ["", "**Ranges**", *positions]
    parts = pages(lines, DESCRIPTION_LIMIT)
    page = request.page % len(parts)
    title = f"{_title(encounter)}{' · GM view' if gm else ''}"
    more = [button("Next page", ViewTracker(gm, page + 1, fight=encounter.id))] if len(parts) > 1 else []
    unseen = buttons(game.universe, legal_moves.unseen_choices(game, encounter)) if gm else []
    return Message(embeds=[embed(title, parts[page], colour(encounter))], buttons=more + unseen)


def colour(encounter: Encounter) -> int:
    return {"player": PLAYER, "gm": GM}.get(order.open_side(encounter), PLAIN)


def _title(encounter: Encounter) -> str:
    stage = {"gathering": "gathering", "running": f"Round {encounter.round}", "ended": "ended"}[encounter.phase]
    return f"{escape(encounter.name)} · {stage}"


def _footer(game: Game, encounter: Encounter) -> str:
    chosen, universe = encounter.options, game.universe
    notes = [game.title if universe.name == universe.extends else f"{universe.name} ({game.title})"]
    if chosen.pace != "live":
        notes.append(PACES[chosen.pace])
    if chosen.clock:
        notes.append(f"turn clock {'paused' if chosen.paused else clock_words(chosen.clock)}")
    if chosen.terrain:
        notes.append(f"terrain +{chosen.terrain}")
    legend = "▸ acting · ○ yet to act · ✓ has acted · " if encounter.phase == "running" else ""
    return legend + " · ".join(notes)


def _heading(game: Game, encounter: Encounter, gm: bool, slots: int = 12) -> list[str]:
    if encounter.phase == "ended":
        return []
    lines = [f"**This fight has moved to <#{encounter.moved_to}>.**"] * bool(encounter.moved_to)
    lines += view_of(game.universe).heading(encounter)
    if encounter.phase == "gathering":
        lines.append("Players `/init join`. The GM uses `/init add`, then `/init start`.")
    elif not encounter.window:
        lines.append("**Nobody is able to act. Waiting for the GM.**")
    if acting := encounter.acting:
        lines.append(f"**Acting:** {roster.names(acting, gm)}")
    if waiting := order.claimants(encounter):
        lines.append(
            f"**{'Player' if waiting[0].side == 'player' else 'GM'} slot open:** {roster.names(waiting, gm, 'or')}"
        )
    if encounter.deadline:
        lines.append(f"Time is up <t:{int(encounter.deadline)}:R>")
    if slots_line := roster.order_line(game, encounter, gm, slots):
        lines.append(slots_line)
    return lines


def _roster(game: Game, encounter: Encounter, gm: bool, full: bool) -> list[str]:
    lines = []
    seen = projection.visible(encounter, gm)
    for side, title in (("player", "Players"), ("gm", "Adversaries")):
        if members := [who for who in seen if who.side == side]:
            lines += ["", f"__{title}__"]
            lines += [
                f"{_mark(encounter, c)}**{escape(c.name)}** {roster.status(game, encounter, c, gm, full)}"
                for c in members
            ]
    return lines


def _mark(encounter: Encounter, who: Combatant) -> str:
    if encounter.phase != "running":
        return ""
    return "▸ " if who.turn else "○ " if order.yet_to_act(who) else "✓ " if who.acted else "– "


def _positions(game: Game, encounter: Encounter, gm: bool) -> list[str]:
    """Each engagement, then how far the adversaries are from each place where players stand."""
    if encounter.options.light:
        return []
    seen = projection.visible(encounter, gm)
    engagements = position.engagements(encounter, seen)
    group_of = {who.id: index for index, members in enumerate(engagements) for who in members}
    spots: dict[object, list[Combatant]] = {}
    for who in seen:
        if who.side == "player":
            corrected = tuple(position.corrections(encounter, who, seen).items())
            spots.setdefault((who.place, group_of.get(who.id), corrected), []).append(who)
    lines = [f"**{view_of(game.universe).engaged}:** {roster.names(members, gm, most=10)}" for members in engagements]
    for members in list(spots.values())[:_VIEWPOINTS]:
        first = members[0]
        near = {who.id for who in members + (engagements[group_of[first.id]] if first.id in group_of else [])}
        if others := [who for who in seen if who.id not in near]:
            lines.append(
                f"From **{roster.names(members, gm)}**: {roster.distances(game, encounter, first, others, gm)}"
            )
    return lines
