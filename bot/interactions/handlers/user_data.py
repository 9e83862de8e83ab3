"""/data and /pings."""

from bot.delivery.responder import Responder
from bot.interactions.app import App
from bot.play import data_export
from bot.play.saved_data import Origin
from bot.play.spool import spooled
from bot.render import saved_data as render
from bot.render.message import Message, Upload
from bot.rules.errors import Refusal
from bot.rules.model import saved_requests as r

PLAIN_EXPORT_BYTES = 10 << 20
"""Some users may upload 500 MB, which the host's temporary folder would have to hold."""


async def set_pings(app: App, responder: Responder, request: r.SetPings) -> None:
    await app.saved_data.change_player(responder.origin, lambda player: setattr(player, "quiet", not request.on))
    off = "Your pings are off. `/waiting` lists your turns."
    await responder.tell(render.notice("Your pings are on." if request.on else off))


async def export(app: App, responder: Responder, request: r.ExportData) -> None:
    origin, limit = responder.origin, responder.interaction.filesize_limit
    _require_permission(origin, request.scope)
    if request.scope == "me":
        parts = data_export.of_user(app.store, app.saved_data, app.channels, origin)
    else:
        parts = data_export.of_server(app.store, app.saved_data, origin)
    too_large = "That is more than Discord will take, even compressed. Ask the bot's host for a copy."
    async with spooled(parts, limit, too_large, compress_past=min(limit, PLAIN_EXPORT_BYTES)) as (data, zipped):
        file = Upload("data.json.gz" if zipped else "data.json", data)
        await responder.tell(Message("Everything that is stored.", files=[file]))


async def erase(app: App, responder: Responder, request: r.EraseData) -> None:
    origin = responder.origin
    _require_permission(origin, request.scope)
    if not request.sure:
        raise render.ask_to_erase(request)
    await app.eraser.erase(request.scope, origin.actor.id if request.scope == "me" else origin.guild_id, origin.prompt)
    await responder.tell(render.notice("Erased. Messages already in Discord stay, and so do the host's backups."))


def _require_permission(origin: Origin, scope: r.DataScope) -> None:
    if scope == "server" and not (origin.guild_id and origin.actor.manages_server):
        raise Refusal("A server's data takes the Manage Server permission, in that server.")
