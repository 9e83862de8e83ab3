"""The parts of /init that are no step of play: showing, exporting, importing and opening a thread."""

import asyncio
from contextlib import suppress
from typing import Final

import discord
from msgspec.structs import replace

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.files import encounter_file
from bot.interactions.dispatcher import Handler
from bot.play import universes
from bot.play.channels import PAST_FIGHTS, Fight
from bot.play.saved_data import Origin
from bot.render import record, tracker
from bot.render.message import Message, Upload
from bot.render.sheets import sheet_embed
from bot.render.tracker import ViewTracker
from bot.rules.encounter import control
from bot.rules.encounter.projection import TABLE, viewer
from bot.rules.encounter.transfer import Resume, is_copy
from bot.rules.engine import resolver
from bot.rules.errors import Refusal
from bot.rules.model.requests import Begin, Relocate, Request, Who
from bot.rules.model.state import Encounter
from bot.rules.words import matches
from bot.store.steps import Step
from cogs import suggest
from cogs.base import Topic

STORY_FILE_BYTES = 8_000_000
A_WEEK_IN_MINUTES: Final = 10080


class BeginInThread(Request, tag="BeginInThread"):
    begin: Begin


class ShowTracker(Request, tag="ShowTracker"):
    pass


class ViewSheet(Request, tag="ViewSheet"):
    who: Who = ""


class ExportEncounter(Request, tag="ExportEncounter"):
    pass


class ImportEncounter(Request, tag="ImportEncounter"):
    text: str


class TellStory(Request, tag="TellStory"):
    which: str = ""
    secrets: bool = False


class EncounterViews(Topic):
    def handlers(self) -> dict[type[Request], Handler]:
        return {
            BeginInThread: self._begin_in_thread,
            ShowTracker: self._show,
            ViewTracker: self._view,
            ViewSheet: self._sheet,
            ExportEncounter: self._export,
            ImportEncounter: self._import,
            TellStory: self._story,
        }

    async def _begin_in_thread(self, responder: Responder, request: BeginInThread) -> None:
        channel, origin = responder.interaction.channel, responder.origin
        if not isinstance(channel, discord.TextChannel):
            raise Refusal("A thread can only be opened in a text channel. Leave “thread” out to play right here.")
        if not responder.interaction.permissions.create_public_threads:
            raise Refusal("Opening a thread takes the Create Public Threads permission, which you lack here.")
        # Tried first, so that a mistake leaves no empty thread behind.
        game = (await self.bot.saved_data.universe(origin, request.begin.universe)).game
        rehearsed = resolver.resolve(
            game, None, request.begin, (await self.bot.service.rehearsal(origin, request)).context
        )
        assert rehearsed.state
        try:
            thread = await channel.create_thread(
                name=rehearsed.state.name,
                type=discord.ChannelType.public_thread,
                auto_archive_duration=A_WEEK_IN_MINUTES,
            )
        except discord.HTTPException as error:
            cause = "it lacks Create Public Threads here" if isinstance(error, discord.Forbidden) else error.text
            raise Refusal(f"The bot couldn't open a thread: {cause}. Open one yourself and begin there.") from None
        await self.bot.play_unprompted(replace(origin, channel_id=thread.id, parent_id=channel.id), request.begin)
        await responder.send(Message(f"The encounter is in {thread.mention}."))

    async def _show(self, responder: Responder, request: ShowTracker) -> None:
        origin, live_messages = responder.origin, self.bot.live_messages
        fight = await self.bot.channels.fight(origin.channel_id)
        state = fight.state
        await live_messages.post_tracker(fight, state, responder.send)
        if state.window:
            old = fight.record.message_ids.card if fight.record.message_ids.window == state.window else 0
            await live_messages.post_card(fight, state, responder.send, responder.interaction.followup, ping=False)
            await live_messages.delete(fight, old)
        self.bot.outbox.redraw(fight)

    async def _view(self, responder: Responder, request: ViewTracker) -> None:
        fight = await self.bot.channels.fight(responder.origin.channel_id)
        state = fight.state
        resolver.require_current(state, request)
        if request.as_gm and responder.origin.actor.id not in state.gms:
            raise Refusal("Only the GM can see that.")
        await responder.tell(tracker.complete(fight.game, state, request))

    async def _sheet(self, responder: Responder, request: ViewSheet) -> None:
        resolution = await self.bot.service.rehearsal(responder.origin, request)
        who = control.find(resolution, request.who, "who") if request.who else control.controlled(resolution, "")
        if who.side == "gm" and not resolution.is_gm:
            raise Refusal("Only the GM can read an adversary's sheet.")
        harm = replace(who.harm, afflictions=[], shots={})
        await responder.tell(Message(embeds=[sheet_embed(resolution.game, who.sheet, harm)]))

    async def _export(self, responder: Responder, request: ExportEncounter) -> None:
        fight = await self.bot.channels.fight(responder.origin.channel_id)
        state = fight.state
        if responder.origin.actor.id not in state.gms:
            raise Refusal("Only the GM can export the encounter.")
        file = Upload("encounter.json", await asyncio.to_thread(encounter_file.write_encounter, fight.game, state))
        await responder.tell(
            Message("The encounter as it stands, secrets included. `/init import` takes it up.", files=[file])
        )

    async def _import(self, responder: Responder, request: ImportEncounter) -> None:
        def read() -> tuple[universes.Ruleset, Encounter, list[int]]:
            universe, state, users = encounter_file.read_encounter(request.text)
            ruleset = universes.ruleset(universe)
            encounter_file.require_unedited_summary(request.text, ruleset.game, state)
            return ruleset, state, users

        ruleset, state, users = await asyncio.to_thread(read)
        origin, original = responder.origin, await self._original(responder, state)
        resume = Resume(state=state, original=original.state if original else None, users=users)
        applied = await self.bot.service.apply(origin, resume, ruleset)
        if original and not original.ended:
            there = Origin(origin.actor, original.record.guild_id, original.record.channel_id)
            # It may have been ended or replaced since it was read.
            with suppress(Refusal):
                await self.bot.play_unprompted(there, Relocate(origin.channel_id, fight=original.record.id))
        await self.bot.replier.give(applied, responder)

    async def _original(self, responder: Responder, imported: Encounter) -> Fight | None:
        found = await self.bot.store.encounters.get(imported.id) if 0 < imported.id < 2**63 else None
        fight = await self.bot.channels.open(found) if found else None
        return (
            fight if fight and responder.origin.actor.id in fight.state.gms and is_copy(imported, fight.state) else None
        )

    async def _story(self, responder: Responder, request: TellStory) -> None:
        origin = responder.origin
        fight = await self.bot.channels.fight(origin.channel_id)
        if request.which:
            past = suggest.fights_by_title(await self.bot.channels.past(origin.channel_id))
            named = [past[title] for title in matches(request.which, past, whole=True)]
            named = named or [fight for fight in past.values() if matches(request.which, [fight.state.name])]
            if not named:
                raise Refusal(f"None of this channel's last {PAST_FIGHTS} encounters is called “{request.which}”.")
            fight = named[0]
        state = fight.state
        seer = viewer(state, origin.actor.id) if request.secrets else TABLE
        if request.secrets and not seer.gm:
            raise Refusal("Only the GM can have the story with its secrets.")
        told: list[Step] = []
        while batch := await self.bot.store.steps.batch_of(origin.channel_id, state.id, told[-1].id if told else 0):
            told += batch
        text = await asyncio.to_thread(record.story, fight.game.universe, state.name, told, seer)
        if len(data := text.encode()) > STORY_FILE_BYTES:
            raise Refusal(f"That story is over {STORY_FILE_BYTES:,} bytes, which is more than Discord will take.")
        await responder.tell(Message("The story so far.", files=[Upload("story.md", data)]))


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(EncounterViews(bot))
