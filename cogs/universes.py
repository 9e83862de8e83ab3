"""/universe: a server's own settings for the games."""

import asyncio
import re
from typing import Literal

import discord
from discord import app_commands

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.files.doubts import Doubt
from bot.files.universe_file import contents, deleted_from_copy, kept_anyway, read_universe, write_universe
from bot.interactions.dispatcher import Handler
from bot.play import universes
from bot.render.message import Message, Upload, embed
from bot.render.text import escape, shorten
from bot.rules.content.universe import Universe
from bot.rules.errors import Problems, Refusal
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Request
from bot.rules.words import fold, listed, pick
from bot.store.documents import Server
from cogs import suggest
from cogs.base import Topic, describe, preview

MAX_UNIVERSES = 25
MAX_RETIRED = 100
MAX_DEFAULTS = 1000
_LISTS = ("adversaries", "characters", "weapons", "armor")
_SECTION_LIMIT = 380


class ImportUniverse(Request, tag="ImportUniverse"):
    text: str
    sure: bool = False
    inherit: bool = False
    """Keep the game's things that a copy of it lacks."""


class DeleteUniverse(Request, tag="DeleteUniverse"):
    name: str
    sure: bool = False


class Universes(Topic):
    universe = app_commands.Group(name="universe", description="Settings that extend the games")

    def handlers(self) -> dict[type[Request], Handler]:
        return {ImportUniverse: self._import, DeleteUniverse: self._delete}

    @universe.command(name="import")
    @describe(file="A TOML file; /universe export gives one to start from")
    async def import_file(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        """Add or replace one of this server's Universes, after a preview"""
        await self.run_with_file(interaction, file, ImportUniverse)

    @universe.command()
    @describe(name="By default this channel's")
    @app_commands.autocomplete(name=suggest.universes)
    async def export(self, interaction: discord.Interaction, name: str = "") -> None:
        """Get a Universe as a TOML file"""

        async def work(responder: Responder) -> None:
            ruleset = await self.bot.saved_data.universe(responder.origin, name)
            if ruleset not in universes.built_in().values():
                await self._require_gm(responder, "Exporting the server's own Universes")
            universe = ruleset.game.universe
            stem = re.sub(r"[^a-z0-9]+", "-", universe.name.lower()).strip("-") or "universe"
            file = Upload(f"{stem}.toml", (await asyncio.to_thread(write_universe, universe)).encode())
            await responder.tell(Message(f"**{escape(universe.name)}**", files=[file]))

        await self.bot.dispatcher.handle(interaction, work)

    @universe.command()
    @describe(name="By default this channel's")
    @app_commands.autocomplete(name=suggest.universes)
    async def show(self, interaction: discord.Interaction, name: str = "") -> None:
        """See what a Universe holds, and which ones this server has"""

        async def work(responder: Responder) -> None:
            origin, saved_data = responder.origin, self.bot.saved_data
            universe = (await self.bot.channels.game(origin, name)).universe
            sections = contents(universe)
            if not await saved_data.runs_games(origin):
                sections.pop("Adversaries", None)
            lines = [
                f"**{title}** {shorten(escape(', '.join(names)), _SECTION_LIMIT)}" for title, names in sections.items()
            ]
            drawn = embed(escape(universe.name), [escape(universe.description), *lines])
            drawn.set_footer(text=f"Universes here: {listed(await saved_data.universe_names(origin), most=30)}")
            await responder.tell(Message(embeds=[drawn]))

        await self.bot.dispatcher.handle(interaction, work)

    @universe.command()
    @describe(name="Which Universe", scope="Where it is the default; a channel's threads follow it")
    @app_commands.autocomplete(name=suggest.universes)
    async def use(
        self, interaction: discord.Interaction, name: str, scope: Literal["channel", "server"] = "channel"
    ) -> None:
        """Make a Universe the default for new encounters and for rolls"""

        async def work(responder: Responder) -> None:
            await self._require_gm(responder, "Choosing a Universe")
            origin = responder.origin
            chosen = pick(name, await self.bot.saved_data.universe_names(origin), "Universe")

            def change(server: Server) -> None:
                server.defaults[origin.channel_id if scope == "channel" else 0] = chosen
                if len(server.defaults) > MAX_DEFAULTS:
                    raise Refusal(f"At most {MAX_DEFAULTS} channels can have a Universe of their own.")
                if scope == "server":
                    server.defaults.pop(origin.channel_id, None)

            await self.bot.saved_data.change(Server, origin.guild_id, change)
            await responder.send(
                Message(f"This {scope} now plays **{escape(chosen)}**. Encounters under way keep their own.")
            )

        await self.bot.dispatcher.handle(interaction, work)

    @universe.command()
    @describe(name="Which of this server's Universes")
    @app_commands.autocomplete(name=suggest.universes)
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        """Delete one of this server's Universes, after asking"""
        await self.run(interaction, DeleteUniverse(name))

    @universe.command()
    @describe(role="Its members may change Universes and share saved adversaries; leave it out for none")
    async def role(self, interaction: discord.Interaction, role: discord.Role | None = None) -> None:
        """With Manage Server: name this server's GM role"""

        async def work(responder: Responder) -> None:
            if not responder.origin.actor.manages_server:
                raise Refusal("Naming the GM role takes the Manage Server permission.")
            await self.bot.saved_data.change(
                Server, responder.origin.guild_id, lambda s: setattr(s, "gm_role", role.id if role else 0)
            )
            await responder.tell(
                Message(f"The GM role is {escape(role.name)}." if role else "This server has no GM role.")
            )

        await self.bot.dispatcher.handle(interaction, work)

    async def _require_gm(self, responder: Responder, doing: str) -> None:
        if not await self.bot.saved_data.runs_games(responder.origin):
            raise Refusal(f"{doing} takes Manage Server, or the GM role that /universe role names.")

    async def _import(self, responder: Responder, request: ImportUniverse) -> None:
        await self._require_gm(responder, "Importing a Universe")
        origin, saved_data = responder.origin, self.bot.saved_data
        deleted = [] if request.inherit else await asyncio.to_thread(deleted_from_copy, request.text)
        universe = await asyncio.to_thread(read_universe, request.text, deleted if request.sure else [])
        names = await saved_data.universe_names(origin)
        name = next((known for known in names if fold(known) == fold(universe.name)), universe.name)
        old = (await saved_data.universe(origin, name)).game.universe if name in names else universe
        if not request.sure:
            notes = [
                f"“{new}” was {was} and becomes {universe.own_name(new)}, so saved ranks in it change their skill."
                for was, new in old.former_skills.items()
                if new in universe.skills and universe.own_name(new) != was
            ]
            if kept := await asyncio.to_thread(kept_anyway, request.text, universe.extends):
                notes.insert(0, f"The game's own characteristics always stay, so it keeps {listed(kept)}.")
            doubt = await asyncio.to_thread(_about_deleted, request.text, deleted) if deleted else None
            raise preview("Universe", [universe.name], names, request, doubt, notes)
        same_words = (old.rename, old.skills, old.bands) == (universe.rename, universe.skills, universe.bands)
        outdated = [] if same_words else [_rules_only(old)]
        ruleset = await asyncio.to_thread(universes.ruleset, universe.model_copy(update={"name": name}))

        def change(server: Server) -> None:
            server.universes[name] = ruleset.digest
            earlier = [*filter(None, [server.retired.pop(name, "")]), *(rules.digest for rules in outdated)]
            server.replaced = list(dict.fromkeys([*server.replaced, *earlier]))[-MAX_RETIRED:]
            if len(server.universes) > MAX_UNIVERSES:
                raise Refusal(f"A server holds at most {MAX_UNIVERSES} Universes of its own.")

        await saved_data.change(Server, origin.guild_id, change, origin.prompt, ruleset, *outdated)
        await responder.tell(Message(f"Imported **{escape(name)}**. `/universe use` makes it the default."))

    async def _delete(self, responder: Responder, request: DeleteUniverse) -> None:
        await self._require_gm(responder, "Deleting a Universe")
        origin, saved_data = responder.origin, self.bot.saved_data
        own = (await saved_data.read(Server, origin.guild_id)).universes
        if not request.sure:
            name = pick(request.name, own, "Universe of this server's own")
            raise Question(
                f"Delete {name}? Encounters under way keep it, and sheets that were made in it keep its rules.",
                [Choice("Delete", DeleteUniverse(name, True))],
            )
        if request.name not in own:
            raise Refusal(f"{request.name} is already gone.")
        rules = _rules_only((await saved_data.ruleset(own[request.name])).game.universe)

        def change(server: Server) -> None:
            server.universes.pop(request.name, None)
            server.retired = dict(list(server.retired.items())[1 - MAX_RETIRED :]) | {request.name: rules.digest}
            server.defaults = {channel: name for channel, name in server.defaults.items() if name != request.name}

        await saved_data.change(Server, origin.guild_id, change, origin.prompt, rules)
        await responder.tell(Message(f"{escape(request.name)} is deleted."))


def _about_deleted(text: str, deleted: list[str]) -> Doubt:
    lacks, inherit = f"This copy of the game lacks {listed(deleted)}.", ("Import with the game's", {"inherit": True})
    try:
        read_universe(text, deleted)
    except Problems as needed:
        return Doubt(f"{lacks} That can't be left out while the file refers to it: {needed.problems[0]}", [inherit])
    return Doubt(f"{lacks} Leave that out, or take it from the game?", [("Import without", {}), inherit])


def _rules_only(universe: Universe) -> universes.Ruleset:
    return universes.ruleset(universe.model_copy(update={"description": ""} | {key: {} for key in _LISTS}))


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Universes(bot))
