"""/character: a player's saved sheets."""

import asyncio
from collections.abc import Callable

import discord
from discord import app_commands
from msgspec.structs import asdict, replace

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.files import doubts, sheet_files
from bot.interactions.dispatcher import Handler
from bot.render.message import Message, Upload, button
from bot.render.refusals import form, text_field
from bot.render.sheets import assumed, sheet_embed
from bot.render.text import escape
from bot.rules.content import sheet_parser
from bot.rules.content.statline import UnknownWord
from bot.rules.content.universe import MAX_LINE, MAX_NOTES, MAX_STAT_LINE, Entry
from bot.rules.encounter.game import Game
from bot.rules.engine import characters
from bot.rules.engine.characters import MAX_CHARACTERS
from bot.rules.errors import Refusal
from bot.rules.games import GAMES
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Request
from bot.rules.model.sheet import Character, Harm, Sheet
from bot.rules.words import MAX_NAME, counted, fold, listed, pick
from bot.store.documents import Player
from cogs import suggest
from cogs.base import Topic, describe, preview

_WHICH = "Which character; by default the one you play here"
_EXTRAS = {"portrait": "A link to a picture", "notes": "Anything you want to keep with the sheet"}


class SaveSheet(Request, tag="SaveSheet"):
    """A whole sheet: a new one, or the form's version of the one with this id."""

    id: int = 0
    universe: str = ""
    name: str = ""
    stats: str = ""
    weapons: str = ""
    armor: str = ""
    notes: str = ""
    portrait: str = ""


class OpenSheetForm(SaveSheet, tag="OpenSheetForm"):
    pass


class DeleteCharacter(Request, tag="DeleteCharacter"):
    name: str
    sure: bool = False


class ImportCharacters(Request, tag="ImportCharacters"):
    text: str
    sure: bool = False
    reading: str = ""


class Characters(Topic):
    character = app_commands.Group(name="character", description="Your saved characters")

    def handlers(self) -> dict[type[Request], Handler]:
        return {
            SaveSheet: self._save,
            OpenSheetForm: self._form,
            DeleteCharacter: self._delete,
            ImportCharacters: self._import,
        }

    @character.command()
    @describe("stats", "weapon", "armor", name="The character's name", universe="By default this channel's", **_EXTRAS)
    @app_commands.autocomplete(universe=suggest.universes, weapon=suggest.listed_weapons, armor=suggest.armor)
    async def create(
        self, interaction: discord.Interaction, name: str = "", stats: str = "", weapon: str = "", armor: str = "",
        universe: str = "", portrait: str = "", notes: str = "",
    ) -> None:  # fmt: skip
        """Save a character from a stat line or, with no options, a form"""

        async def work(responder: Responder) -> None:
            names = await self.bot.saved_data.universe_names(responder.origin)
            chosen = pick(universe, names, "Universe") if universe else ""
            kind = SaveSheet if name and (stats or weapon or armor or portrait or notes) else OpenSheetForm
            request = kind(0, chosen, name, stats, weapon, armor, notes, sheet_parser.portrait(portrait))
            await self.bot.dispatcher.submit(responder, request)

        await self.bot.dispatcher.handle(interaction, work)

    @character.command()
    @describe(character=_WHICH)
    @app_commands.autocomplete(character=suggest.characters)
    async def show(self, interaction: discord.Interaction, character: str = "") -> None:
        """Read a character's sheet"""

        async def work(responder: Responder) -> None:
            await self._show(responder, await self._chosen(responder, character))

        await self.bot.dispatcher.handle(interaction, work)

    @character.command()
    @describe(
        "stats", "weapon", "armor", character=_WHICH, name="A new name", **_EXTRAS,
        roll="A roll to save, such as: Snipe: ranged hard +1 boon",
        universe="Move the sheet to another Universe of the same game",
        remove="A weapon, armor, stat or saved roll to drop",
    )  # fmt: skip
    @app_commands.autocomplete(
        character=suggest.characters, weapon=suggest.listed_weapons, armor=suggest.armor, universe=suggest.universes
    )
    async def edit(
        self, interaction: discord.Interaction, character: str = "", stats: str = "", weapon: str = "", armor: str = "",
        name: str = "", portrait: str = "", notes: str = "", roll: str = "", remove: str = "", universe: str = "",
    ) -> None:  # fmt: skip
        """Change part of a sheet or, with no options, all of it in a form"""

        async def work(responder: Responder) -> None:
            chosen = await self._chosen(responder, character)
            if not any((stats, weapon, armor, name, portrait, notes, roll, remove, universe)):
                await self._form(responder, OpenSheetForm(chosen.id))
                return
            saved_data = self.bot.saved_data
            game = (
                await (
                    saved_data.universe(responder.origin, universe)
                    if universe
                    else saved_data.home_of(responder.origin, chosen)
                )
            ).game
            if game.universe.extends != chosen.game:
                raise Refusal(
                    f"{chosen.sheet.name} belongs to the other game, so needs a new sheet for {game.universe.name}."
                )
            library = await self.bot.saved_data.library(responder.origin, chosen.game)

            def edited(sheet: Sheet) -> Sheet:
                sheet = game.parser.adopted(characters.without(sheet, remove) if remove else sheet, library.glossaries)
                sheet = game.parser.typed_over(sheet, stats, sheet_parser.weapon_lines(weapon), armor, library)
                return replace(
                    characters.with_rolls(game, sheet, characters.read_rolls(roll)),
                    name=sheet_parser.clean_name(name or sheet.name),
                    portrait=sheet_parser.portrait(portrait) or sheet.portrait,
                    notes=sheet_parser.notes(notes) or sheet.notes,
                )

            try:
                moved = replace(chosen, universe=game.universe.name, server=responder.origin.guild_id)
                await self._store(responder, moved if universe else chosen, edited)
            except UnknownWord as unknown:
                hint = f" {chosen.sheet.name} follows {game.universe.name}; the universe option moves them."
                raise Refusal(unknown.message + hint) from None

        await self.bot.dispatcher.handle(interaction, work)

    @character.command()
    @describe(character="Whom you play in this channel")
    @app_commands.autocomplete(character=suggest.characters)
    async def switch(self, interaction: discord.Interaction, character: str) -> None:
        """Choose which character you play in this channel"""

        async def work(responder: Responder) -> None:
            chosen, origin = await self._chosen(responder, character), responder.origin
            await self.bot.saved_data.change(
                Player, origin.actor.id, lambda player: player.play(chosen.id, origin.channel_id)
            )
            await responder.tell(Message(f"You play **{escape(chosen.sheet.name)}** here."))

        await self.bot.dispatcher.handle(interaction, work)

    @character.command()
    @describe(character="Whom to delete")
    @app_commands.autocomplete(character=suggest.characters)
    async def delete(self, interaction: discord.Interaction, character: str) -> None:
        """Delete a character, after asking"""
        await self.run(interaction, DeleteCharacter(character))

    @character.command(name="import")
    @describe(file="A CSV file with a row for each character")
    async def import_file(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        """Add or replace characters from a spreadsheet, after a preview"""
        await self.run_with_file(interaction, file, ImportCharacters)

    @character.command()
    @describe(character="One character; by default all of yours")
    @app_commands.autocomplete(character=suggest.characters)
    async def export(self, interaction: discord.Interaction, character: str = "") -> None:
        """Get your characters as a spreadsheet"""

        async def work(responder: Responder) -> None:
            chosen = (
                [await self._chosen(responder, character)] if character else (await self._player(responder)).characters
            )
            saved = [await self._at_home(responder, one) for one in chosen]
            file = Upload("characters.csv", sheet_files.write_characters(saved))
            await responder.tell(Message(f"{counted(len(saved), 'character')}.", files=[file]))

        await self.bot.dispatcher.handle(interaction, work)

    async def _player(self, responder: Responder) -> Player:
        return await self.bot.saved_data.read(Player, responder.origin.actor.id)

    async def _chosen(self, responder: Responder, typed: str | int) -> Character:
        player, origin = await self._player(responder), responder.origin
        if isinstance(typed, int):
            return _by_id(player, typed)
        if not player.characters:
            raise Refusal("You have no saved characters. Make one with:", "/character create")
        by_name = {character.sheet.name: character for character in player.characters}
        if typed:
            return by_name[pick(typed, by_name, "character of yours")]
        here = [c for c in player.characters if c.id == player.playing.get(origin.channel_id)]
        game = (await self.bot.channels.game(origin)).universe.extends
        return (here or await self.bot.saved_data.characters(origin, game) or player.characters)[0]

    async def _at_home(self, responder: Responder, character: Character) -> tuple[Character, Game]:
        """The character in the words of their Universe as it now is, and its game."""
        game = (await self.bot.saved_data.home_of(responder.origin, character)).game
        glossaries = (await self.bot.saved_data.library(responder.origin, character.game)).glossaries
        return replace(character, sheet=game.parser.adopted(character.sheet, glossaries)), game

    async def _game(self, responder: Responder, request: SaveSheet) -> Game:
        if request.id:
            return (await self.bot.saved_data.home_of(responder.origin, await self._chosen(responder, request.id))).game
        return await self.bot.channels.game(responder.origin, request.universe)

    async def _show(self, responder: Responder, character: Character, content: str = "") -> None:
        character, game = await self._at_home(responder, character)
        others = [other.sheet.name for other in (await self._player(responder)).characters if other.id != character.id]
        drawn = sheet_embed(game, character.sheet, character.harm)
        drawn.set_footer(text=game.universe.name + (f" · You also have {listed(others)}" if others else ""))
        content += assumed(game, character.sheet) if content else ""
        if foreign := game.parser.inert_words(character.sheet):
            content += f" {escape(game.universe.name)} has no {escape(listed(foreign, 'or'))}, so that has no effect."
        await responder.tell(Message(content.strip(), [drawn], [button("Edit", OpenSheetForm(character.id))]))

    async def _form(self, responder: Responder, request: SaveSheet) -> None:
        game = await self._game(responder, request)
        if request.id and not request.name:
            sheet = (await self._at_home(responder, await self._chosen(responder, request.id)))[0].sheet
            entry = game.parser.entry(game.parser.readable(sheet)[0])
            request = SaveSheet(
                request.id, "", sheet.name, entry.stats, "\n".join(entry.weapons), entry.armor, entry.notes
            )
        lines = game.parser
        fields = [
            text_field("name", "Name", MAX_NAME, value=request.name),
            text_field("stats", "Stats", MAX_STAT_LINE, False, lines.stats.example, request.stats),
            text_field("weapons", "Weapons, one on each line", 4000, False, lines.weapon_example, request.weapons),
            text_field("armor", "Armor", MAX_LINE, False, lines.armor_stats.example, request.armor),
            text_field("notes", "Notes", MAX_NOTES, False, value=request.notes),
        ]
        id = await self.bot.dispatcher.form_id(
            responder, SaveSheet(request.id, request.universe, portrait=request.portrait)
        )
        await responder.show_form(form("Character", id, *fields))

    async def _save(self, responder: Responder, request: SaveSheet) -> None:
        game = await self._game(responder, request)
        universe = game.universe
        library = await self.bot.saved_data.library(responder.origin, universe.extends)

        def whole(old: Sheet) -> Sheet:
            """The form has no field for some of a sheet, and no words for what only another Universe knows."""
            old = game.parser.adopted(old, library.glossaries)
            sheet = sheet_parser.rejoined(new, game.parser.readable(old)[1], old)
            game.parser.refuse_doubts(old if request.id else Sheet(""), sheet)
            return replace(sheet, portrait=old.portrait, rolls=old.rolls)

        try:
            entry = Entry.model_construct(
                stats=request.stats, weapons=sheet_parser.weapon_lines(request.weapons), armor=request.armor,
                notes=request.notes, portrait=request.portrait,
            )  # fmt: skip
            new = characters.make(game, request.name, entry, library)
            fresh = Character(
                responder.interaction.id, universe.extends, new, Harm(), universe.name, responder.origin.guild_id
            )
            await self._store(
                responder, await self._chosen(responder, request.id) if request.id else fresh, whole, not request.id
            )
        except Refusal as refusal:
            if responder.interaction.type is not discord.InteractionType.modal_submit:
                raise
            # Discord has closed the form, and with it all that was typed.
            again = OpenSheetForm(**asdict(replace(request, name=request.name or " ")))
            raise Question(refusal.message, [Choice("Back to the form", again)]) from None

    async def _store(
        self, responder: Responder, character: Character, edit: Callable[[Sheet], Sheet], new: bool = False
    ) -> None:
        def change(player: Player) -> Character:
            if new:
                _require_room(len(player.characters) + 1)
                player.characters.append(character)
                player.play(character.id, responder.origin.channel_id)
            stored = _by_id(player, character.id)
            stored.sheet, stored.universe, stored.server = edit(stored.sheet), character.universe, character.server
            if sum(fold(other.sheet.name) == fold(stored.sheet.name) for other in player.characters) > 1:
                raise Refusal(
                    f"You already have a character called {stored.sheet.name}. To change them:", "/character edit"
                )
            return stored

        stored = await self.bot.saved_data.change(Player, responder.origin.actor.id, change, responder.origin.prompt)
        later = (
            " `/init join` brings them into a fight."
            if new
            else " Fights under way keep the sheet they were joined with."
        )
        await self._show(responder, stored, f"Saved.{later}")

    async def _delete(self, responder: Responder, request: DeleteCharacter) -> None:
        chosen = await self._chosen(responder, request.name)
        if not request.sure:
            sure = DeleteCharacter(chosen.sheet.name, True)
            raise Question(f"Delete {chosen.sheet.name} for good?", [Choice("Delete", sure)])
        if chosen.sheet.name != request.name:
            raise Refusal(f"{request.name} is already gone.")

        def change(player: Player) -> None:
            player.characters = [character for character in player.characters if character.id != chosen.id]
            player.playing = {channel: id for channel, id in player.playing.items() if id != chosen.id}

        await self.bot.saved_data.change(Player, responder.origin.actor.id, change, responder.origin.prompt)
        await responder.tell(Message(f"{escape(chosen.sheet.name)} is deleted."))

    async def _import(self, responder: Responder, request: ImportCharacters) -> None:
        origin, saved_data = responder.origin, self.bot.saved_data
        mine = (await self._player(responder)).characters
        games = await saved_data.games_for_sheets(origin, mine)
        libraries = {game: await saved_data.library(origin, game) for game in GAMES}
        default = await self.bot.channels.game(origin)
        # Snowflakes a millisecond apart differ by millions, so ids counted down from one can't collide.
        first_id = responder.interaction.id - (1 << 21)
        incoming, doubt = await asyncio.to_thread(
            sheet_files.read_characters, request.text, games, default, libraries, first_id, mine, request.reading
        )
        homes = {character.universe: character.server for character in mine}
        here = await saved_data.universe_names(origin)
        for character in incoming:
            away = 0 if character.universe in here else homes.get(character.universe, 0)
            character.server = character.server or away or origin.guild_id
        names = [character.sheet.name for character in incoming]

        def change(player: Player) -> None:
            saved = {fold(character.sheet.name): character for character in player.characters}
            saved |= {fold(character.sheet.name): character for character in incoming}
            _require_room(len(saved))
            player.characters = list(saved.values())

        if not request.sure:
            player = replace(await self._player(responder))
            existing = [character.sheet.name for character in player.characters]
            change(player)
            notes = doubts.armor_notes([(c.sheet, games.get(c.universe, default)) for c in incoming])
            raise preview("character", names, existing, request, doubt, notes)
        await saved_data.change(Player, origin.actor.id, change, origin.prompt)
        await responder.tell(Message(f"Imported {counted(len(names), 'character')}."))


def _by_id(player: Player, id: int) -> Character:
    for character in player.characters:
        if character.id == id:
            return character
    raise Refusal("That character has been deleted.")


def _require_room(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise Refusal(f"You can keep at most {MAX_CHARACTERS} characters.")


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Characters(bot))
