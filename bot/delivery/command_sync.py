"""Keeping Discord's list of the bot's commands up to date."""

import asyncio
import logging
from hashlib import sha256
from typing import Any

import discord
from discord.ext import commands
from msgspec import json

from bot.delivery.responder import SEND_ERRORS
from bot.store.errors import StoreError
from bot.store.store import Store

RETRY_SECONDS = (5, 30, 120, 600, 3600)
RECHECK_SECONDS = 600
GUILD_INSTALL, USER_INSTALL = 0, 1
OTHER_PEOPLES_DMS = 2
DAILY_CAP = 30034
_INSTALLS = {GUILD_INSTALL: "Guild Install", USER_INSTALL: "User Install"}
log = logging.getLogger(__name__)


async def keep_synced(client: commands.AutoShardedBot, store: Store) -> None:
    """Ends once Discord has every command in full, or has refused them for good."""
    failures, synced = 0, None
    while True:
        try:
            ticked = _ticked(await client.application_info())
            if ticked != synced:
                await _sync_if_changed(client, store, ticked)
                for install in _INSTALLS.keys() - ticked:
                    log.info(
                        "%s is not ticked on the application's Installation page, so no command is offered that way",
                        _INSTALLS[install],
                    )
        except (*SEND_ERRORS, StoreError) as error:
            if _is_final(error):
                log.error(
                    "Discord refused the list of commands, so some may be missing or out of date."
                    " It would refuse the same list again, so the next try is at the next start: %s",
                    error,
                )
                return
            wait = RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)]
            failures += 1
            log.warning("The commands could not be synced, and will be tried again in %d seconds: %s", wait, error)
        else:
            if ticked == _INSTALLS.keys():
                return
            # No event tells of a later tick.
            failures, synced, wait = 0, ticked, RECHECK_SECONDS
        await asyncio.sleep(wait)


def _is_final(error: Exception) -> bool:
    if not isinstance(error, discord.HTTPException):
        return False
    return error.status < 500 and error.status not in (408, 429) and error.code != DAILY_CAP


def _ticked(application: discord.AppInfo) -> set[int]:
    configs = {GUILD_INSTALL: application.guild_integration_config, USER_INSTALL: application.user_integration_config}
    # The field is optional, and without it nothing is known to be unsupported.
    return {install for install, config in configs.items() if config} or set(_INSTALLS)


def _narrowed(command: dict[str, Any], ticked: set[int]) -> dict[str, Any]:
    """Discord refuses the whole list if one command names a way to install that the application lacks."""
    installs = [install for install in command["integration_types"] if install in ticked]
    contexts = [context for context in command["contexts"] if context != OTHER_PEOPLES_DMS or USER_INSTALL in installs]
    return command | {"integration_types": installs, "contexts": contexts}


async def _sync_if_changed(client: commands.AutoShardedBot, store: Store, ticked: set[int]) -> None:
    tree, application = client.tree, client.application_id or 0
    narrowed = (_narrowed(command.to_dict(tree), ticked) for command in tree.get_commands())
    ours: list[Any] = [command for command in narrowed if command["integration_types"]]
    digest = sha256(json.encode([application, ours], order="sorted")).hexdigest()
    unchanged = digest == await store.documents.setting("commands")
    # Another program may have replaced the commands since, which their names would give away.
    if not unchanged or {c.name for c in await tree.fetch_commands()} != {c["name"] for c in ours}:
        await client.http.bulk_upsert_global_commands(application, ours)
        await store.documents.save_setting("commands", digest)
