"""/help and /doctor."""

import discord

from bot.delivery.responder import Responder
from bot.interactions.app import App
from bot.render.help import PERMISSIONS, diagnosis, help_page
from bot.rules.model.table_requests import CheckPermissions, ShowHelp


async def show(app: App, responder: Responder, request: ShowHelp) -> None:
    await responder.tell(help_page(request.topic))


async def check_permissions(app: App, responder: Responder, request: CheckPermissions) -> None:
    channel, granted = responder.interaction.channel, responder.interaction.app_permissions
    needless = "send_messages" if isinstance(channel, discord.Thread) else "send_messages_in_threads"
    missing = [name for name in PERMISSIONS if name != needless and not getattr(granted, name)]
    locked = isinstance(channel, discord.Thread) and channel.locked and not granted.manage_threads
    await responder.tell(diagnosis(missing, locked=locked))
