"""/character."""

from functools import partial

import discord
from msgspec.structs import asdict, replace

from bot.delivery.responder import Responder
from bot.files import doubts, sheet_files
from bot.interactions.app import App
from bot.play import heavy
from bot.play.saved_data import Origin
from bot.render import saved_data as render
from bot.render.message import Message, Upload
from bot.render.refusals import form
from bot.rules.content import sheet_parser
from bot.rules.content.statline import UnknownWord
from bot.rules.encounter.game import Game
from bot.rules.engine import saved_characters as rules
from bot.rules.errors import Refusal
from bot.rules.games import GAMES
from bot.rules.model import saved_requests as r
from bot.rules.model.questions import Choice, Question
from bot.rules.model.sheet import Character, Harm
from bot.rules.words import counted, pick


async def create(app: App, responder: Responder, request: r.CreateCharacter) -> None:
    names = await app.saved_data.universe_names(responder.origin)
    universe = pick(request.universe, names, "Universe") if request.universe else ""
    request = replace(request, universe=universe, portrait=sheet_parser.typed_portrait(request.portrait))
    kind = r.SaveSheet if request.name and request.has_details else r.OpenSheetForm
    await app.dispatcher.submit(responder, kind(**asdict(request)))


async def open_form(app: App, responder: Responder, request: r.OpenSheetForm) -> None:
    old, game = await _target(app, responder.origin, request)
    if old and not request.name:
        request = rules.as_typed(game, (await app.saved_data.with_game(responder.origin, old))[0])
    fields = render.form_fields(game, request)
    id = await app.dispatcher.form_id(responder, r.SaveSheet(request.id, request.universe, portrait=request.portrait))
    await responder.show_form(form("Character", id, *fields))


async def save(app: App, responder: Responder, request: r.SaveSheet) -> None:
    origin, interaction = responder.origin, responder.interaction
    old, game = await _target(app, origin, request)
    library = await app.saved_data.library(origin, game.universe.extends)
    try:
        typed = rules.typed_sheet(game, request, library)
        new = Character(interaction.id, game.universe.extends, typed, Harm(), game.universe.name, origin.guild_id)
        retype = partial(rules.retyped, game, typed=typed, library=library, is_new=not old)
        stored = await app.saved_data.save_character(origin, old or new, retype, is_new=not old)
    except Refusal as refusal:
        if interaction.type is not discord.InteractionType.modal_submit:
            raise
        # Discord has closed the form, so offer it again with what was typed. With no name it would be reset.
        again = r.OpenSheetForm(**asdict(replace(request, name=request.name or " ")))
        raise Question(refusal.message, [Choice("Back to the form", again)]) from None
    await _show(app, responder, stored, render.EDITED if old else render.CREATED)


async def edit(app: App, responder: Responder, request: r.EditCharacter) -> None:
    origin, saved_data = responder.origin, app.saved_data
    chosen = await _choose(app, origin, request.character)
    if not (request.has_details or request.name or request.roll or request.remove or request.universe):
        await open_form(app, responder, r.OpenSheetForm(chosen.id))
        return
    if request.universe:
        game = (await saved_data.universe(origin, request.universe)).game
        chosen = rules.moved(chosen, game.universe, origin.guild_id)
    else:
        game = (await saved_data.home_of(origin, chosen)).game
    library = await saved_data.library(origin, chosen.game)
    try:
        stored = await saved_data.save_character(origin, chosen, lambda old: rules.edited(game, old, request, library))
    except UnknownWord as unknown:
        hint = f" {chosen.sheet.name} follows {game.universe.name}; the universe option moves them."
        raise Refusal(unknown.message + hint) from None
    await _show(app, responder, stored, render.EDITED)


async def show(app: App, responder: Responder, request: r.ShowCharacter) -> None:
    await _show(app, responder, await _choose(app, responder.origin, request.name))


async def switch(app: App, responder: Responder, request: r.SwitchCharacter) -> None:
    origin = responder.origin
    chosen = await _choose(app, origin, request.name)
    await app.saved_data.change_player(origin, lambda player: player.play(chosen.id, origin.channel_id))
    await responder.tell(render.notice("You play **{}** here.", chosen.sheet.name))


async def delete(app: App, responder: Responder, request: r.DeleteCharacter) -> None:
    chosen = await _choose(app, responder.origin, request.name)
    if not request.sure:
        raise render.ask_to_delete(request, chosen.sheet.name)
    if chosen.sheet.name != request.name:
        raise Refusal(f"{request.name} is already gone.")
    await app.saved_data.delete_character(responder.origin, chosen.id)
    await responder.tell(render.deleted(request.name))


async def import_file(app: App, responder: Responder, request: r.ImportCharacters) -> None:
    origin, saved_data = responder.origin, app.saved_data
    saved = (await saved_data.player(origin)).characters
    games, default = await saved_data.games_for_sheets(origin, saved), await app.channels.game(origin)
    libraries = {game: await saved_data.library(origin, game) for game in GAMES}
    # Discord ids a millisecond apart differ by 2**22, so the ids just below this interaction's are free.
    first_id = responder.interaction.id - (1 << 21)
    incoming, doubt = await heavy.run(
        sheet_files.read_characters, request.text, games, default, libraries,
        first_id=first_id, saved=saved, reading=request.reading,
    )  # fmt: skip
    incoming = rules.with_servers(incoming, saved, await saved_data.universe_names(origin), origin.guild_id)
    if not request.sure:
        rules.merge(list(saved), incoming)  # A trial on a copy, so that too many are refused before the preview.
        names, existing = [c.sheet.name for c in incoming], [c.sheet.name for c in saved]
        notes = doubts.armor_notes([(c.sheet, games.get(c.universe, default)) for c in incoming])
        raise render.ask_to_import(request, "character", names, existing, doubt, notes)
    await saved_data.merge_characters(origin, incoming)
    await responder.tell(render.notice("Imported {}.", counted(len(incoming), "character")))


async def export(app: App, responder: Responder, request: r.ExportCharacters) -> None:
    origin, saved_data = responder.origin, app.saved_data
    chosen = (await saved_data.player(origin)).characters
    if request.name:
        chosen = [await _choose(app, origin, request.name)]
    data = await heavy.run(sheet_files.write_characters, [await saved_data.with_game(origin, one) for one in chosen])
    await responder.tell(Message(f"{counted(len(chosen), 'character')}.", files=[Upload("characters.csv", data)]))


async def _choose(app: App, origin: Origin, typed: str) -> Character:
    """The one named; or else the one played in this channel, one for its game, or any."""
    player = await app.saved_data.player(origin)
    if not player.characters:
        raise Refusal("You have no saved characters. Make one with:", "/character create")
    if typed:
        return rules.by_name(player.characters, typed)
    here = [c for c in player.characters if c.id == player.playing.get(origin.channel_id)]
    game = (await app.channels.game(origin)).universe.extends
    return (here or await app.saved_data.characters(origin, game) or player.characters)[0]


async def _target(app: App, origin: Origin, request: r.SaveSheet) -> tuple[Character | None, Game]:
    """The saved character that the sheet replaces, if any, and the game whose rules it follows."""
    if not request.id:
        return None, await app.channels.game(origin, request.universe)
    old = rules.by_id((await app.saved_data.player(origin)).characters, request.id)
    return old, (await app.saved_data.home_of(origin, old)).game


async def _show(app: App, responder: Responder, character: Character, content: str = "") -> None:
    character, game = await app.saved_data.with_game(responder.origin, character)
    saved = (await app.saved_data.player(responder.origin)).characters
    await responder.tell(render.character_message(game, character, saved, content))
