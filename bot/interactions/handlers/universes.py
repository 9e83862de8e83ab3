"""/universe."""

from bot.delivery.responder import Responder
from bot.files.universe_file import deleted_from_copy, read_universe
from bot.interactions.app import App
from bot.play import heavy
from bot.play.universes import built_in
from bot.render import saved_data as render
from bot.rules.content.server_universes import set_default
from bot.rules.errors import Refusal
from bot.rules.model import saved_requests as r
from bot.rules.words import fold, pick


async def show(app: App, responder: Responder, request: r.ShowUniverse) -> None:
    origin = responder.origin
    universe = (await app.channels.game(origin, request.name)).universe
    names, for_gm = await app.saved_data.universe_names(origin), await app.saved_data.runs_games(origin)
    await responder.tell(render.universe_summary(universe, names, for_gm=for_gm))


async def use(app: App, responder: Responder, request: r.UseUniverse) -> None:
    await _require_gm(app, responder, "Choosing a Universe")
    origin, scope = responder.origin, request.scope
    name = pick(request.name, await app.saved_data.universe_names(origin), "Universe")
    await app.saved_data.change_server(origin, lambda s: set_default(s, name, origin.channel_id, scope))
    await responder.send(render.notice("This {} now plays **{}**. Encounters under way keep their own.", scope, name))


async def delete(app: App, responder: Responder, request: r.DeleteUniverse) -> None:
    await _require_gm(app, responder, "Deleting a Universe")
    if not request.sure:
        own = (await app.saved_data.server(responder.origin)).universes
        raise render.ask_to_delete(request, pick(request.name, own, "Universe of this server's own"))
    await app.saved_data.delete_universe(responder.origin, request.name)
    await responder.tell(render.deleted(request.name))


async def import_file(app: App, responder: Responder, request: r.ImportUniverse) -> None:
    await _require_gm(app, responder, "Importing a Universe")
    origin, saved_data, text = responder.origin, app.saved_data, request.text
    missing = [] if request.inherit else await heavy.run(deleted_from_copy, text)
    new = await heavy.run(read_universe, text, missing if request.sure else [])
    names = await saved_data.universe_names(origin)
    name = next((known for known in names if fold(known) == fold(new.name)), new.name)
    old = (await saved_data.universe(origin, name)).game.universe if name in names else new
    if not request.sure:
        notes = await heavy.run(render.universe_notes, text, old, new)
        doubt = await heavy.run(render.ask_about_missing, text, missing) if missing else None
        raise render.ask_to_import(request, "Universe", [new.name], names, doubt, notes)
    await saved_data.save_universe(origin, old, new.model_copy(update={"name": name}))
    await responder.tell(render.notice("Imported **{}**. `/universe use` makes it the default.", name))


async def export(app: App, responder: Responder, request: r.ExportUniverse) -> None:
    ruleset = await app.saved_data.universe(responder.origin, request.name)
    if ruleset not in built_in().values():
        await _require_gm(app, responder, "Exporting the server's own Universes")
    await responder.tell(await heavy.run(render.universe_file, ruleset.game.universe))


async def set_gm_role(app: App, responder: Responder, request: r.SetGmRole) -> None:
    if not responder.origin.actor.manages_server:
        raise Refusal("Naming the GM role takes the Manage Server permission.")
    await app.saved_data.change_server(responder.origin, lambda server: setattr(server, "gm_role", request.role))
    template = "The GM role is {}." if request.role else "This server has no GM role."
    await responder.tell(render.notice(template, request.name))


async def _require_gm(app: App, responder: Responder, doing: str) -> None:
    if not await app.saved_data.runs_games(responder.origin):
        raise Refusal(f"{doing} takes Manage Server, or the GM role that /universe role names.")
