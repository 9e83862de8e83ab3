"""/data: exporting and erasing what is stored about a user or a server."""

import asyncio
import gzip

import discord
from discord import app_commands
from msgspec import Raw, json
from msgspec.structs import asdict, replace

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.interactions.dispatcher import Handler
from bot.play.saved_data import Origin
from bot.render.message import Message, Upload
from bot.rules.encounter.projection import Viewer, project
from bot.rules.errors import Refusal
from bot.rules.model.events import Event
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Request
from bot.store.documents import Player, Server
from bot.store.erasure import Scope
from bot.store.steps import Step
from cogs.base import Topic, describe

_SCOPE = "Your own data or, with Manage Server, this server's"
_WARNINGS = {
    "me": "Erase your characters, settings and rolls everywhere, for good? Your characters in fights stay, blank.",
    "server": "Erase this server's encounters, rolls, Universes and library, for good? Players keep their characters.",
}


class EraseData(Request, tag="EraseData"):
    scope: Scope
    sure: bool = False


class Data(Topic):
    data = app_commands.Group(
        name="data",
        description="What the bot stores about you or this server",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
    )

    def handlers(self) -> dict[type[Request], Handler]:
        return {EraseData: self._erase}

    @data.command()
    @describe(scope=_SCOPE)
    async def export(self, interaction: discord.Interaction, scope: Scope = "me") -> None:
        """Get everything that is stored, as JSON"""
        await self.bot.dispatcher.handle(interaction, lambda responder: self._export(responder, scope))

    @data.command()
    @describe(scope=_SCOPE)
    async def erase(self, interaction: discord.Interaction, scope: Scope = "me") -> None:
        """Erase everything that is stored, after asking"""
        await self.run(interaction, EraseData(scope))

    async def _export(self, responder: Responder, scope: Scope) -> None:
        _require_right(responder, scope)
        document = await (
            self._of_user(responder.origin) if scope == "me" else self._of_server(responder.origin.guild_id)
        )
        await responder.tell(Message("Everything that is stored.", files=[await self._file(responder, document)]))

    async def _of_user(self, origin: Origin) -> dict[str, object]:
        store, user = self.bot.store, origin.actor.id
        fights, told = [], []
        theirs: dict[int, set[int]] = {}
        viewers = {0: Viewer(user)}
        async for after, up_to in store.steps.id_ranges():
            for id, channel in await store.erasure.encounters_of_user(user, after, up_to):
                viewers[id] = await self.bot.channels.viewer(origin, id)
                combatants = await store.export.combatants_of(id, user)
                fights.append({"id": id, "channel_id": channel, "gm": viewers[id].gm, "characters": combatants})
                theirs |= {id: {who.id for who in combatants}} if combatants else {}
            found = await store.steps.around_user(user, list(theirs), after, up_to)
            typed = await store.export.typed([step for step in found if step.user_id == user])
            for step in found:
                # A blind roll is the GM's secret, even from whoever rolled it.
                seen = project(step.events, viewers.get(step.encounter_id, viewers[0]))
                if step.user_id != user:
                    seen = [event for event in seen if _concerns(event, user, theirs.get(step.encounter_id, set()))]
                if seen or step.user_id == user:
                    told.append(_told(replace(step, events=seen), typed))
        return {
            "user": user,
            "saved": await self.bot.saved_data.read(Player, user),
            "harm": await store.ledger.of_user(user),
            "encounters": fights,
            "unanswered": await store.export.prompts_of(user),
            "steps": told,
        }

    async def _of_server(self, guild: int) -> dict[str, object]:
        store, server = self.bot.store, await self.bot.saved_data.read(Server, guild)
        records = [await store.encounters.get(id) for id, _ in await store.erasure.encounters_of_server(guild)]
        digests = {*server.universes.values(), *server.retired.values(), *server.replaced}
        digests |= {record.universe for record in records if record}
        told = []
        async for after, up_to in self.bot.store.steps.id_ranges():
            found = await store.steps.of_server(guild, after, up_to)
            typed = await store.export.typed(found)
            told += [_told(step, typed) for step in found]
        return {
            "server": guild,
            "saved": server,
            "universes": {digest: Raw((await self.bot.saved_data.ruleset(digest)).data) for digest in digests},
            "encounters": [
                {"channel_id": r.channel_id, "universe": r.universe, "state": Raw(r.state)} for r in records if r
            ],
            "steps": told,
        }

    async def _file(self, responder: Responder, document: dict[str, object]) -> Upload:
        data, limit = json.encode(document), responder.interaction.filesize_limit
        file = (
            Upload("data.json", data)
            if len(data) <= limit
            else Upload("data.json.gz", await asyncio.to_thread(gzip.compress, data))
        )
        if len(file.data) > limit:
            raise Refusal("That is more than Discord will take, even compressed. Ask the bot's host for a copy.")
        return file

    async def _erase(self, responder: Responder, request: EraseData) -> None:
        _require_right(responder, request.scope)
        if not request.sure:
            raise Question(_WARNINGS[request.scope], [Choice("Erase", replace(request, sure=True))])
        origin = responder.origin
        await self.bot.eraser.erase(
            request.scope, origin.actor.id if request.scope == "me" else origin.guild_id, origin.prompt
        )
        await responder.tell(Message("Erased. Messages already in Discord stay, and so do the host's backups."))


def _concerns(event: Event, user: int, combatants: set[int]) -> bool:
    return (event.who is not None and event.who.id in combatants) or str(user).encode() in json.encode(event)


def _told(step: Step, typed: dict[int, Raw]) -> dict[str, object]:
    return asdict(step) | {"typed": typed.get(step.id)}


def _require_right(responder: Responder, scope: Scope) -> None:
    if scope == "server" and not (responder.origin.guild_id and responder.origin.actor.manages_server):
        raise Refusal("A server's data takes the Manage Server permission, in that server.")


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Data(bot))
