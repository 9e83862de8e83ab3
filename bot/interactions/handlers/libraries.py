"""/adversary and /weapon."""

from bot.delivery.responder import Responder
from bot.files import doubts, sheet_files
from bot.interactions.app import App
from bot.play import heavy
from bot.render import saved_data as render
from bot.render.saved_data import NOUN
from bot.rules.content.sheet_parser import weapon_lines
from bot.rules.encounter.game import Game
from bot.rules.engine import libraries as rules
from bot.rules.engine.saved_characters import typed_sheet
from bot.rules.model import saved_requests as r
from bot.rules.model.sheet import Library, Sheet
from bot.rules.words import pick


async def save_adversary(app: App, responder: Responder, request: r.SaveAdversary) -> None:
    game, library = await _load(app, responder, request.universe)
    sheet = typed_sheet(game, request, library)
    game.parser.refuse_doubts(Sheet(""), sheet)
    replaced = bool(rules.namesakes(library, "adversaries", [sheet]))
    shared = await app.saved_data.save_to_library(responder.origin, game.universe.extends, "adversaries", [sheet])
    await responder.tell(render.saved_adversary(game, sheet, shared=shared, replaced=replaced))


async def save_weapons(app: App, responder: Responder, request: r.SaveWeapons) -> None:
    game, library = await _load(app, responder, request.universe)
    weapons = game.parser.edited(Sheet(""), "", weapon_lines(request.weapons), "", library).weapons
    shared = await app.saved_data.save_to_library(responder.origin, game.universe.extends, "weapons", weapons)
    await responder.tell(render.saved_weapons(game, weapons, shared=shared))


async def show(app: App, responder: Responder, request: r.ShowLibrary) -> None:
    draw = render.weapons if request.kind == "weapons" else render.adversaries
    await responder.tell(draw(*await _load(app, responder, request.universe), request.name))


async def delete(app: App, responder: Responder, request: r.DeleteFromLibrary) -> None:
    game, library = await _load(app, responder, request.universe)
    origin, key, kind = responder.origin, game.universe.extends, request.kind
    name = request.name if request.sure else pick(request.name, rules.entries(library, kind), f"saved {NOUN[kind]}")
    shared = await app.saved_data.require_deletable(origin, key, kind, name)
    if not request.sure:
        raise render.ask_to_delete(request, name)
    await app.saved_data.change_library(origin, key, lambda saved: rules.remove(saved, kind, [name]), shared=shared)
    await responder.tell(render.deleted(name))


async def import_file(app: App, responder: Responder, request: r.ImportToLibrary) -> None:
    game, library = await _load(app, responder, request.universe)
    kind, text = request.kind, request.text
    items: rules.Items
    if kind == "weapons":
        items, doubt = await heavy.run(sheet_files.read_weapons, text, game, request.reading)
    else:
        items, doubt = await heavy.run(sheet_files.read_adversaries, text, game, library, request.reading)
    if not request.sure:
        names = [item.name for item in items]
        notes = await heavy.run(doubts.armor_notes, [(item, game) for item in items if isinstance(item, Sheet)])
        raise await heavy.run(
            render.ask_to_import, request, NOUN[kind], names, rules.entries(library, kind), doubt, notes
        )
    shared = await app.saved_data.save_to_library(responder.origin, game.universe.extends, kind, items)
    await responder.tell(render.library_imported(kind, len(items), shared=shared))


async def export(app: App, responder: Responder, request: r.ExportLibrary) -> None:
    game, library = await _load(app, responder, request.universe)
    items = await heavy.run(rules.exportable, game, library, request.kind)
    write = sheet_files.write_weapons if request.kind == "weapons" else sheet_files.write_adversaries
    data, left_out = await heavy.run(write, items, game), len(rules.entries(library, request.kind)) - len(items)
    await responder.tell(render.library_file(request.kind, data, len(items), left_out))


async def _load(app: App, responder: Responder, universe: str) -> tuple[Game, Library]:
    game = await app.channels.game(responder.origin, universe)
    return game, await app.saved_data.library(responder.origin, game.universe.extends)
