"""Running the bot against real Discord, with advice when it can't."""

import asyncio
import gc
import logging
import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import click
import discord

from bot.client import Boonbane, Tuning
from bot.delivery.responder import SEND_ERRORS
from bot.host import maintenance
from bot.play.randomness import SystemDice
from bot.settings import TOKEN_REFUSED, Settings, SetupProblem
from bot.store import backups, unfinished
from bot.store.lock import exclusive

BAD_TOKEN_CLOSE = 4004
GC_THRESHOLDS = (10_000, 3, 5)
SPARE_LOGINS = 50
log = logging.getLogger(__name__)


class RedactingFormatter(logging.Formatter):
    """Keeps the bot's token, and those of interactions, out of the log, tracebacks included."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = re.compile(rf"{re.escape(token)}|(?<=[0-9]/)[\w-]{{60,}}")

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.sub("[token]", super().format(record))


async def serve(settings: Settings) -> None:
    token = settings.usable_token
    discord.utils.setup_logging(formatter=RedactingFormatter(token), level=logging.INFO)
    try:
        with exclusive(settings.database):
            _require_writable(settings.database)
            backups.remove_unfinished(settings.database)
            await _run_until_stopped(Boonbane(settings.database, SystemDice(), Tuning()), token, settings)
    except discord.LoginFailure:
        raise SetupProblem(TOKEN_REFUSED) from None
    except discord.ConnectionClosed as error:
        if error.code == BAD_TOKEN_CLOSE:
            raise SetupProblem(TOKEN_REFUSED) from None
        raise click.ClickException(f"Discord closed the connection: {error}") from None
    except (*SEND_ERRORS, discord.GatewayNotFound) as error:
        raise click.ClickException(f"Discord can't be reached: {error}") from None


def _require_writable(database: Path) -> None:
    """SQLite would open such a file for reading only, or fail in the same words as when the trouble is passing."""
    if database.is_dir():
        raise SetupProblem(f"{database} is a folder. BOONBANE_DATABASE must name a file.")
    # A read-only disk has already failed the lock, and may pass.
    for file in unfinished.with_companions(database.resolve()):
        if file.exists() and not os.access(file, os.R_OK | os.W_OK):
            raise SetupProblem(f"The bot's account may not write to {file}. Check the file's owner and permissions.")


async def _run_until_stopped(bot: Boonbane, token: str, settings: Settings) -> None:
    stop = asyncio.Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(name, stop.set)
    async with bot:
        await bot.store.open()
        bot.start_in_background(maintenance.back_up_daily(settings.database, settings.backups))
        bot.start_in_background(maintenance.watch(bot.store))
        tasks = [asyncio.create_task(_connect(bot, token)), asyncio.create_task(stop.wait())]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    log.info("Stopped cleanly")


async def _connect(bot: Boonbane, token: str) -> None:
    await bot.login(token)
    click.echo(f"Data is kept in {bot.store.path}\nInvite the bot to a server: {bot.invite_link}")
    shards, _, logins = await bot.http.get_bot_gateway()
    if logins["remaining"] < shards + SPARE_LOGINS:
        # Whatever is restarting the bot, Discord must never get to reset its token.
        seconds = logins["reset_after"] / 1000
        log.error("Today's logins are nearly used up, so the bot waits %d minutes for more", seconds // 60)
        await asyncio.sleep(seconds)
    # Each step decodes hundreds of short-lived objects, which by default sets off collections of everything else.
    gc.collect()
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    await bot.connect()
