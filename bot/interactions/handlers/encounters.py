"""Commands about an encounter that are no step of play: showing, exporting, importing and opening a thread."""

from contextlib import suppress
from functools import partial
from typing import Final

import discord
from msgspec.structs import replace

from bot.delivery.responder import Responder
from bot.files import encounter_file
from bot.interactions.app import App
from bot.play import heavy, universes
from bot.play.channels import Fight
from bot.play.saved_data import Origin
from bot.render import tracker
from bot.render.conditions import condition_list
from bot.render.message import Message, Upload
from bot.render.sheets import sheet_embed
from bot.rules.encounter import control
from bot.rules.encounter.transfer import Resume, is_copy
from bot.rules.engine import resolver
from bot.rules.errors import Refusal
from bot.rules.model import table_requests as r
from bot.rules.model.requests import Relocate
from bot.rules.model.state import Encounter
from bot.rules.model.table_requests import ViewTracker

A_WEEK_IN_MINUTES: Final = 10080


async def begin_in_thread(app: App, responder: Responder, request: r.BeginInThread) -> None:
    channel, origin = responder.interaction.channel, responder.origin
    if not isinstance(channel, discord.TextChannel):
        raise Refusal("A thread can only be opened in a text channel. Leave “thread” out to play right here.")
    if not responder.interaction.permissions.create_public_threads:
        raise Refusal("Opening a thread takes the Create Public Threads permission, which you lack here.")
    # Tried first, so that a mistake leaves no empty thread behind.
    game = (await app.saved_data.universe(origin, request.begin.universe)).game
    rehearsed = resolver.resolve(game, None, request.begin, (await app.service.rehearsal(origin, request)).context)
    assert rehearsed.state
    try:
        thread = await channel.create_thread(
            name=rehearsed.state.name, type=discord.ChannelType.public_thread, auto_archive_duration=A_WEEK_IN_MINUTES
        )
    except discord.HTTPException as error:
        cause = "it lacks Create Public Threads here" if isinstance(error, discord.Forbidden) else error.text
        raise Refusal(f"The bot couldn't open a thread: {cause}. Open one yourself and begin there.") from None
    await app.play_unprompted(replace(origin, channel_id=thread.id, parent_id=channel.id, token=""), request.begin)
    await responder.send(Message(f"The encounter is in {thread.mention}."))


async def repost_tracker(app: App, responder: Responder, request: r.ShowTracker) -> None:
    origin, live_messages = responder.origin, app.live_messages
    fight = await app.channels.fight(origin.channel_id)
    state = fight.state
    post = partial(app.messages.answer, responder)
    await live_messages.post_tracker(fight, state, post)
    if state.window:
        old = fight.record.message_ids.card if fight.record.message_ids.window == state.window else 0
        await live_messages.post_card(fight, state, post, ping=False)
        await app.messages.delete(origin.channel_id, old)
    app.outbox.redraw(fight)


async def view_tracker(app: App, responder: Responder, request: ViewTracker) -> None:
    fight = await app.channels.fight(responder.origin.channel_id)
    state = fight.state
    resolver.require_current(state, request)
    if request.as_gm and responder.origin.actor.id not in state.gms:
        raise Refusal("Only the GM can see that.")
    await responder.tell(await heavy.run_if(heavy.is_large(state), tracker.complete, fight.game, state, request))


async def view_sheet(app: App, responder: Responder, request: r.ViewSheet) -> None:
    resolution = await app.service.rehearsal(responder.origin, request)
    who = control.find(resolution, request.who, "who") if request.who else control.controlled(resolution, "")
    if who.side == "gm" and not resolution.is_gm:
        raise Refusal("Only the GM can read an adversary's sheet.")
    harm = replace(who.harm, afflictions=[], shots={})
    await responder.tell(Message(embeds=[sheet_embed(resolution.game, who.sheet, harm)]))


async def list_conditions(app: App, responder: Responder, request: r.ListConditions) -> None:
    origin = responder.origin
    fight, game = (await app.channels.get(origin.channel_id)).live, await app.channels.game(origin)
    await responder.tell(condition_list(game.universe, fight.state if fight else None, origin.actor.id))


async def export(app: App, responder: Responder, request: r.ExportEncounter) -> None:
    fight = await app.channels.fight(responder.origin.channel_id)
    state = fight.state
    if responder.origin.actor.id not in state.gms:
        raise Refusal("Only the GM can export the encounter.")
    file = Upload("encounter.json", await heavy.run(encounter_file.write_encounter, fight.game, state))
    text = "The encounter as it stands, secrets included. `/init import` takes it up."
    await responder.tell(Message(text, files=[file]))


async def import_file(app: App, responder: Responder, request: r.ImportEncounter) -> None:
    def read() -> tuple[universes.Ruleset, Encounter, list[int]]:
        universe, state, users = encounter_file.read_encounter(request.text)
        ruleset = universes.ruleset(universe)
        encounter_file.require_unedited_summary(request.text, ruleset.game, state)
        return ruleset, state, users

    ruleset, state, users = await heavy.run(read)
    origin, original = responder.origin, await _original(app, responder, state)
    resume = Resume(state=state, original=original.state if original else None, users=users)
    applied = await app.service.apply(origin, resume, app.saved_data.shared(ruleset))
    if original and not original.ended:
        there = Origin(origin.actor, original.record.guild_id, original.record.channel_id)
        # It may have been ended or replaced since it was read.
        with suppress(Refusal):
            await app.play_unprompted(there, Relocate(origin.channel_id, fight=original.record.id))
    await app.replier.give(applied, responder)


async def _original(app: App, responder: Responder, imported: Encounter) -> Fight | None:
    """The encounter that the file was exported from, if it is stored here and the importer is its GM."""
    found = await app.store.encounters.get(imported.id) if 0 < imported.id < 2**63 else None
    fight = await app.channels.open(found) if found else None
    return fight if fight and responder.origin.actor.id in fight.state.gms and is_copy(imported, fight.state) else None
