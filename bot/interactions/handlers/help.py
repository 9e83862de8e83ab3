"""/help and /doctor."""

import discord

from bot.delivery.responder import SEND_ERRORS, Responder
from bot.interactions.app import App
from bot.render.help import NOT_IN_THREAD, PERMISSIONS, SHUT_OUT, UNCHECKED, diagnosis, help_page
from bot.rules.model.table_requests import CheckPermissions, ShowHelp


async def show(app: App, responder: Responder, request: ShowHelp) -> None:
    await responder.tell(help_page(request.topic))


async def check_permissions(app: App, responder: Responder, request: CheckPermissions) -> None:
    channel, granted = responder.interaction.channel, responder.interaction.app_permissions
    thread = channel if isinstance(channel, discord.Thread) else None
    needless = {"send_messages" if thread else "send_messages_in_threads"}
    if not isinstance(channel, discord.TextChannel):
        needless.add("create_public_threads")
    missing = [name for name in PERMISSIONS if name not in needless and not getattr(granted, name)]
    barrier = await _probe(app, responder, thread) if granted.view_channel else ""
    locked = bool(thread and thread.locked and not granted.manage_threads)
    await responder.tell(diagnosis(missing, barrier, locked=locked))


async def _probe(app: App, responder: Responder, thread: discord.Thread | None) -> str:
    """An interaction's permissions say nothing of whether the bot is in a private thread, so only trying tells."""
    try:
        await app.messages.reach(responder.origin.channel_id)
    except discord.Forbidden:
        return NOT_IN_THREAD if thread and thread.is_private() else SHUT_OUT
    except SEND_ERRORS:
        return UNCHECKED
    return ""
