"""/data: exporting and erasing what is stored about a user or a server."""

import asyncio
import gzip
from collections.abc import AsyncIterator
from typing import Literal

import discord
from discord import app_commands
from msgspec import Raw, json
from msgspec.structs import replace

from bot.call import Call
from bot.client import Boonbane
from bot.desk import Handler
from bot.render.message import Message, Upload
from bot.rules.encounter.projection import Viewer, project
from bot.rules.errors import Refusal
from bot.rules.questions import Choice, Question
from bot.rules.requests import Request
from bot.store import encounters, erasure, prompts, steps
from bot.store.documents import Player, Server
from bot.store.steps import Step
from cogs.base import Topic, describe

Scope = Literal["me", "server"]
STRETCH = 2000
_SCOPE = "Your own data or, with Manage Server, this server's"
_WARNINGS = {
    "me": "Erase your characters, settings and rolls everywhere, for good? Your characters in fights stay, nameless.",
    "server": "Erase this server's encounters, rolls, Universes and library, for good? Players keep their characters.",
}


class EraseData(Request):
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
        await self.bot.desk.attend(interaction, lambda call: self._export(call, scope))

    @data.command()
    @describe(scope=_SCOPE)
    async def erase(self, interaction: discord.Interaction, scope: Scope = "me") -> None:
        """Erase everything that is stored, after asking"""
        await self.run(interaction, EraseData(scope))

    async def _stretches(self) -> AsyncIterator[tuple[int, int]]:
        after = 0
        while up_to := await self.bot.database.run(steps.stretch_end, after, STRETCH):
            yield after, up_to
            after = up_to

    async def _export(self, call: Call, scope: Scope) -> None:
        _require_right(call, scope)
        origin, run = call.origin, self.bot.database.run
        user, guild = (origin.actor.id, 0) if scope == "me" else (0, origin.guild_id)
        found: list[Step] = []
        async for after, up_to in self._stretches():
            found += await run(steps.of_user_or_server, user, guild, after, up_to)
        document: dict[str, object]
        if scope == "me":
            # A blind roll is the GM's secret, even from whoever rolled it.
            viewers = {id: await self.viewer_of(call, id) for id in {step.encounter_id for step in found} if id}
            found = [replace(s, events=project(s.events, viewers.get(s.encounter_id, Viewer(user)))) for s in found]
            document = {"user": user, "saved": await self.bot.shelf.read(Player, user)}
        else:
            server = await self.bot.shelf.read(Server, guild)
            records = [await run(encounters.get, id) for id, _ in await run(erasure.encounters_of_server, guild)]
            digests = {*server.universes.values(), *(record.universe for record in records if record)}
            document = {
                "server": guild,
                "saved": server,
                "universes": {digest: Raw((await self.bot.shelf.edition(digest)).data) for digest in digests},
                "encounters": [
                    {"channel_id": r.channel_id, "universe": r.universe, "state": Raw(r.state)} for r in records if r
                ],
            }
        await call.tell(
            Message("Everything that is stored.", files=[await self._file(call, document | {"steps": found})])
        )

    async def _file(self, call: Call, document: dict[str, object]) -> Upload:
        data, limit = json.encode(document), call.interaction.filesize_limit
        file = (
            Upload("data.json", data)
            if len(data) <= limit
            else Upload("data.json.gz", await asyncio.to_thread(gzip.compress, data))
        )
        if len(file.data) > limit:
            raise Refusal("That is more than Discord will take, even compressed. Ask the bot's host for a copy.")
        return file

    async def _erase(self, call: Call, request: EraseData) -> None:
        _require_right(call, request.scope)
        if not request.sure:
            raise Question(_WARNINGS[request.scope], [Choice("Erase", replace(request, sure=True))])
        await self.bot.database.run(prompts.use, call.origin.prompt)
        await (
            self._erase_user(call.origin.actor.id)
            if request.scope == "me"
            else self._erase_server(call.origin.guild_id)
        )
        await call.tell(Message("Erased. Messages already in Discord stay, and so do the host's backups."))

    async def _erase_user(self, user: int) -> None:
        run, tables = self.bot.database.run, self.bot.tables
        await run(erasure.drop_user, user)
        self.bot.shelf.forget(Player, user)
        characters: dict[int, set[int]] = {}
        async for after, up_to in self._stretches():
            for id, channel in await run(erasure.encounters_of_user, user, after, up_to):
                async with tables.lock(channel):
                    characters[id] = await run(erasure.leave_encounter, id, user)
                    tables.forget(channel)
            await run(erasure.leave_steps, user, after, up_to, characters)

    async def _erase_server(self, guild: int) -> None:
        run, tables = self.bot.database.run, self.bot.tables
        for id, channel in await run(erasure.encounters_of_server, guild):
            async with tables.lock(channel):
                await run(erasure.drop_encounter, id)
                tables.forget(channel)
        async for after, up_to in self._stretches():
            for channel in await run(erasure.drop_steps, guild, after, up_to):
                tables.forget(channel)
        await run(erasure.drop_server, guild)
        self.bot.shelf.forget(Server, guild)


def _require_right(call: Call, scope: Scope) -> None:
    if scope == "server" and not (call.origin.guild_id and call.origin.actor.manages_server):
        raise Refusal("A server's data takes the Manage Server permission, in that server.")


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Data(bot))
