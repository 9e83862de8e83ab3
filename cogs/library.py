"""/adversary and /weapon: what GMs save to use again."""

import asyncio
from collections.abc import Callable
from typing import Any, Literal

import discord
from discord import app_commands

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.files import doubts, sheet_files
from bot.interactions.dispatcher import Handler
from bot.render.message import Message, Upload, embed
from bot.render.sheets import assumed, sheet_embed
from bot.render.text import escape
from bot.rules.content.sheet_parser import weapon_lines
from bot.rules.content.statline import stats_line
from bot.rules.content.universe import MAX_ENTRIES, Entry
from bot.rules.encounter.game import Game
from bot.rules.engine import characters
from bot.rules.errors import Refusal
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Request
from bot.rules.model.sheet import Harm, Library, Sheet, Weapon
from bot.rules.words import counted, fold, pick
from bot.store.documents import Player, Server
from cogs import suggest
from cogs.base import Topic, describe, preview

Kind = Literal["adversaries", "weapons"]
_NOUN: dict[Kind, str] = {"adversaries": "adversary", "weapons": "weapon"}
_UNIVERSE = "Whose rules it follows; by default this channel's"


class ImportToLibrary(Request, tag="ImportToLibrary"):
    kind: Kind
    universe: str
    text: str
    sure: bool = False
    reading: str = ""


class DeleteFromLibrary(Request, tag="DeleteFromLibrary"):
    kind: Kind
    universe: str
    name: str
    sure: bool = False


class Libraries(Topic):
    adversary = app_commands.Group(name="adversary", description="Saved stat blocks, private from players")
    weapon = app_commands.Group(name="weapon", description="Saved weapons")

    def handlers(self) -> dict[type[Request], Handler]:
        return {ImportToLibrary: self._import, DeleteFromLibrary: self._delete}

    @adversary.command(name="save")
    @describe(
        "stats", "weapon", "armor", name="What /init add will call it", notes="For your eyes only", universe=_UNIVERSE
    )
    @app_commands.autocomplete(weapon=suggest.listed_weapons, armor=suggest.armor, universe=suggest.universes)
    async def save_adversary(
        self, interaction: discord.Interaction, name: str, stats: str = "", weapon: str = "", armor: str = "",
        notes: str = "", universe: str = "",
    ) -> None:  # fmt: skip
        """Save a stat block, or replace the one of that name"""

        async def work(responder: Responder) -> None:
            game, library = await self._open(responder, universe)
            entry = Entry.model_construct(stats=stats, weapons=weapon_lines(weapon), armor=armor, notes=notes)
            sheet = characters.make(game, name, entry, library)
            game.parser.refuse_doubts(Sheet(""), sheet)
            where = await self._put(responder, game, "adversaries", [sheet])
            where += ", in place of the one of that name" * (fold(sheet.name) in map(fold, library.adversaries))
            await responder.tell(Message(f"Saved {where}.{assumed(game, sheet)}", [sheet_embed(game, sheet, Harm())]))

        await self.bot.dispatcher.handle(interaction, work)

    @weapon.command(name="save")
    @describe(weapon="Such as: Pistol damage 5 crit 3 range medium; several with ;", universe=_UNIVERSE)
    @app_commands.autocomplete(universe=suggest.universes)
    async def save_weapon(self, interaction: discord.Interaction, weapon: str, universe: str = "") -> None:
        """Save a weapon, so that its name is enough"""

        async def work(responder: Responder) -> None:
            game, library = await self._open(responder, universe)
            weapons = game.parser.edited(Sheet(""), "", weapon_lines(weapon), "", library).weapons
            where = await self._put(responder, game, "weapons", weapons)
            await responder.tell(
                Message(f"Saved {where}.", [embed(lines=[escape(game.parser.weapon_line(w)) for w in weapons])])
            )

        await self.bot.dispatcher.handle(interaction, work)

    @adversary.command(name="show")
    @describe(name="One stat block; by default a list of them all", universe=_UNIVERSE)
    @app_commands.autocomplete(name=suggest.saved_adversaries, universe=suggest.universes)
    async def show_adversary(self, interaction: discord.Interaction, name: str = "", universe: str = "") -> None:
        """Read saved stat blocks"""

        async def work(responder: Responder) -> None:
            game, library = await self._open(responder, universe)
            listed, saved = game.universe.adversaries, library.adversaries
            stats = {n: entry.stats for n, entry in listed.items()} | {n: stats_line(s) for n, s in saved.items()}
            if name:
                found = pick(name, stats, "adversary")
                drawn = sheet_embed(game, saved.get(found) or game.parser.sheet(found, listed[found], library), Harm())
            else:
                drawn = embed(
                    "Adversaries",
                    [f"**{escape(n)}** {escape(line)}" for n, line in stats.items()] or ["None that you may see."],
                )
            await responder.tell(Message(embeds=[drawn]))

        await self.bot.dispatcher.handle(interaction, work)

    @weapon.command(name="show")
    @describe(name="One weapon; by default all of them", universe=_UNIVERSE)
    @app_commands.autocomplete(name=suggest.listed_weapons, universe=suggest.universes)
    async def show_weapon(self, interaction: discord.Interaction, name: str = "", universe: str = "") -> None:
        """Read the saved weapons and the Universe's"""

        async def work(responder: Responder) -> None:
            game, library = await self._open(responder, universe)
            lines = game.universe.weapons | {n: game.parser.weapon_stats(w) for n, w in library.weapons.items()}
            shown = [f"**{escape(n)}** {escape(lines[n])}" for n in ([pick(name, lines, "weapon")] if name else lines)]
            await responder.tell(Message(embeds=[embed("Weapons", shown or ["None yet."])]))

        await self.bot.dispatcher.handle(interaction, work)

    @adversary.command(name="delete")
    @describe(name="Which stat block", universe=_UNIVERSE)
    @app_commands.autocomplete(name=suggest.saved_adversaries, universe=suggest.universes)
    async def delete_adversary(self, interaction: discord.Interaction, name: str, universe: str = "") -> None:
        """Delete a saved stat block, after asking"""
        await self.run(interaction, DeleteFromLibrary("adversaries", universe, name))

    @weapon.command(name="delete")
    @describe(name="Which weapon", universe=_UNIVERSE)
    @app_commands.autocomplete(name=suggest.saved_weapons, universe=suggest.universes)
    async def delete_weapon(self, interaction: discord.Interaction, name: str, universe: str = "") -> None:
        """Delete a saved weapon, after asking"""
        await self.run(interaction, DeleteFromLibrary("weapons", universe, name))

    @adversary.command(name="import")
    @describe(file="A CSV file with a row for each adversary", universe=_UNIVERSE)
    @app_commands.autocomplete(universe=suggest.universes)
    async def import_adversaries(
        self, interaction: discord.Interaction, file: discord.Attachment, universe: str = ""
    ) -> None:
        """Add or replace stat blocks from a spreadsheet, after a preview"""
        await self.run_with_file(interaction, file, lambda text: ImportToLibrary("adversaries", universe, text))

    @weapon.command(name="import")
    @describe(file="A CSV file with a row for each weapon", universe=_UNIVERSE)
    @app_commands.autocomplete(universe=suggest.universes)
    async def import_weapons(
        self, interaction: discord.Interaction, file: discord.Attachment, universe: str = ""
    ) -> None:
        """Add or replace weapons from a spreadsheet, after a preview"""
        await self.run_with_file(interaction, file, lambda text: ImportToLibrary("weapons", universe, text))

    @adversary.command(name="export")
    @describe(universe=_UNIVERSE)
    @app_commands.autocomplete(universe=suggest.universes)
    async def export_adversaries(self, interaction: discord.Interaction, universe: str = "") -> None:
        """Get the saved stat blocks as a spreadsheet"""
        await self.bot.dispatcher.handle(
            interaction, lambda responder: self._export(responder, universe, "adversaries")
        )

    @weapon.command(name="export")
    @describe(universe=_UNIVERSE)
    @app_commands.autocomplete(universe=suggest.universes)
    async def export_weapons(self, interaction: discord.Interaction, universe: str = "") -> None:
        """Get the saved weapons as a spreadsheet"""
        await self.bot.dispatcher.handle(interaction, lambda responder: self._export(responder, universe, "weapons"))

    async def _open(self, responder: Responder, universe: str) -> tuple[Game, Library]:
        game = await self.bot.channels.game(responder.origin, universe)
        return game, await self.bot.saved_data.library(responder.origin, game.universe.extends)

    async def _change(
        self, responder: Responder, game: Game, kind: Kind, edit: Callable[[dict[str, Any]], object], shared: bool
    ) -> None:
        def change(document: Player | Server) -> None:
            saved = getattr(document.libraries.setdefault(game.universe.extends, Library()), kind)
            edit(saved)
            if len(saved) > MAX_ENTRIES:
                raise Refusal(f"A library holds at most {MAX_ENTRIES} {kind} for each game.")

        origin = responder.origin
        if shared:
            await self.bot.saved_data.change(Server, origin.guild_id, change, origin.prompt)
        else:
            await self.bot.saved_data.change(Player, origin.actor.id, change, origin.prompt)

    async def _put(self, responder: Responder, game: Game, kind: Kind, items: list[Sheet] | list[Weapon]) -> str:
        """Saves to the server's library for its GMs, and to their own for anyone else. Says which."""

        replaced = {fold(item.name) for item in items}

        def drop(saved: dict[str, Any]) -> None:
            for name in [name for name in saved if fold(name) in replaced]:
                del saved[name]

        def put(saved: dict[str, Any]) -> None:
            drop(saved)
            saved.update({item.name: item for item in items})

        origin, saved_data, key = responder.origin, self.bot.saved_data, game.universe.extends
        shared = await saved_data.runs_games(origin)
        await self._change(responder, game, kind, put, shared)
        own = (await saved_data.read(Player, origin.actor.id)).libraries.get(key, Library())
        if shared and replaced & set(map(fold, getattr(own, kind))):
            # Their own of that name would come first, and hide the one that replaces it.
            await saved_data.change(Player, origin.actor.id, lambda player: drop(getattr(player.libraries[key], kind)))
        return (
            "for this server"
            if shared
            else "for you alone, since the server's library takes Manage Server or its GM role"
        )

    async def _import(self, responder: Responder, request: ImportToLibrary) -> None:
        game, library = await self._open(responder, request.universe)
        items: list[Sheet] | list[Weapon]
        if request.kind == "weapons":
            items, doubt = await asyncio.to_thread(sheet_files.read_weapons, request.text, game, request.reading)
        else:
            read = sheet_files.read_adversaries
            items, doubt = await asyncio.to_thread(read, request.text, game, library, request.reading)
        if not request.sure:
            names = [item.name for item in items]
            notes = doubts.armor_notes([(item, game) for item in items if isinstance(item, Sheet)])
            raise preview(_NOUN[request.kind], names, getattr(library, request.kind), request, doubt, notes)
        where = await self._put(responder, game, request.kind, items)
        await responder.tell(Message(f"Imported {counted(len(items), _NOUN[request.kind])} {where}."))

    async def _export(self, responder: Responder, universe: str, kind: Kind) -> None:
        game, library = await self._open(responder, universe)
        write: Any = sheet_files.write_weapons if kind == "weapons" else sheet_files.write_adversaries
        everything = [
            item if kind == "adversaries" else Sheet("", weapons=[item]) for item in getattr(library, kind).values()
        ]
        adopted = [game.parser.adopted(sheet, library.glossaries) for sheet in everything]
        # What needs another Universe's words could not be imported under this one's.
        whole = [sheet for sheet in adopted if game.parser.readable(sheet)[0] == sheet]
        saved = whole if kind == "adversaries" else [sheet.weapons[0] for sheet in whole]
        others = len(everything) - len(saved)
        rest = f" {others} more follow another Universe; name it to export them." if others else ""
        file = Upload(f"{kind}.csv", await asyncio.to_thread(write, saved, game))
        await responder.tell(Message(f"{counted(len(saved), _NOUN[kind])}.{rest}", files=[file]))

    async def _delete(self, responder: Responder, request: DeleteFromLibrary) -> None:
        game, library = await self._open(responder, request.universe)
        kind, origin, saved_data = request.kind, responder.origin, self.bot.saved_data
        name = request.name if request.sure else pick(request.name, getattr(library, kind), f"saved {_NOUN[kind]}")
        own = (await saved_data.read(Player, origin.actor.id)).libraries.get(game.universe.extends, Library())
        shared = name not in getattr(own, kind)
        if shared and not await saved_data.runs_games(origin):
            raise Refusal("Changing the server's library takes Manage Server or its GM role.")
        if not request.sure:
            raise Question(
                f"Delete {name} for good?", [Choice("Delete", DeleteFromLibrary(kind, request.universe, name, True))]
            )
        await self._change(responder, game, kind, lambda saved: saved.pop(name, None), shared)
        await responder.tell(Message(f"{escape(name)} is deleted."))


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Libraries(bot))
