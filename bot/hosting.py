"""Running the bot against real Discord, with advice when it can't."""

import asyncio
import logging
import signal
from contextlib import suppress

import click
import discord
from pydantic import ValidationError

from bot.call import SEND_ERRORS
from bot.client import Boonbane, Tuning
from bot.randomness import SystemDice
from bot.settings import Settings
from bot.store.errors import StoreError

WHERE_TOKENS_ARE = (
    "Open https://discord.com/developers/applications, choose your application, then Bot, then Reset Token."
    " Put it in a file called .env in this folder, as DISCORD_TOKEN=..."
)
TOKEN_MISSING = f"DISCORD_TOKEN is not set. {WHERE_TOKENS_ARE} To try the bot without one: boonbane playground"
TOKEN_REFUSED = f"Discord refused DISCORD_TOKEN. {WHERE_TOKENS_ARE}"
BAD_TOKEN_CLOSE = 4004


class SetupProblem(click.ClickException):
    """Restarting won't cure it, which a service manager can tell from the exit code."""

    exit_code = 78


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = [f"BOONBANE_{str(item['loc'][0]).upper()}: {item['msg']}" for item in error.errors()]
        raise SetupProblem("\n".join(problems)) from None
    except UnicodeDecodeError:
        raise SetupProblem(".env is not UTF-8 text. Save it again as UTF-8.") from None


def token_of(settings: Settings) -> str:
    token = settings.token.get_secret_value().strip().removeprefix("Bot ")
    if not token:
        raise SetupProblem(TOKEN_MISSING)
    if not token.isascii() or len(token.split()) > 1:
        raise SetupProblem(f"DISCORD_TOKEN has spaces or other characters that no token has. {WHERE_TOKENS_ARE}")
    return token


async def serve(settings: Settings) -> None:
    token = token_of(settings)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    discord.utils.setup_logging(level=logging.INFO)
    bot = Boonbane(settings.database, SystemDice(), Tuning())
    stop = asyncio.Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(name, stop.set)
    try:
        async with bot:
            await bot.database.open()
            tasks = [asyncio.create_task(_connect(bot, token)), asyncio.create_task(stop.wait())]
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
    except discord.LoginFailure:
        raise SetupProblem(TOKEN_REFUSED) from None
    except discord.ConnectionClosed as error:
        raise (
            SetupProblem(TOKEN_REFUSED) if error.code == BAD_TOKEN_CLOSE else click.ClickException(str(error))
        ) from None
    except StoreError as error:
        raise SetupProblem(str(error)) from None
    except (*SEND_ERRORS, discord.GatewayNotFound) as error:
        raise click.ClickException(f"Discord can't be reached: {error}") from None


async def _connect(bot: Boonbane, token: str) -> None:
    await bot.login(token)
    click.echo(f"Data is kept in {bot.database.path}\nInvite the bot to a server: {bot.invite_link}")
    await bot.connect()
