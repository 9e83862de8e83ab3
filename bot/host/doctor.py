"""`boonbane doctor`: the settings, the database, the token, and data that may no longer be needed."""

from collections.abc import Iterable
from pathlib import Path

import discord

from bot.delivery.responder import SEND_ERRORS
from bot.host.channel_trial import try_channel
from bot.host.report import Report, last_played
from bot.settings import TOKEN_REFUSED, Settings, SetupProblem
from bot.store import backups, holdings
from bot.store.errors import StoreError
from bot.store.lock import InUse, exclusive
from bot.store.migrate import require_known


async def examine(settings: Settings, channels: Iterable[int]) -> bool:
    """Whether all is well."""
    report, held = Report(), {}
    report.ok(f"The settings can be read. Data is kept in {settings.database}")
    try:
        held = _check_database(settings.database, report)
    except StoreError as error:
        report.problem(str(error))
    try:
        token = settings.usable_token
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        async with discord.Client(intents=discord.Intents.none()) as client:
            await client.login(token)
            report.ok(f"Discord accepts the token, for {client.user}.")
            if held:
                await _list_servers_left(client, held, report)
            for channel in channels:
                await try_channel(client, channel, report)
    except SetupProblem as problem:
        report.problem(problem.message)
    except discord.LoginFailure:
        report.problem(TOKEN_REFUSED)
    except SEND_ERRORS as error:
        report.problem(f"Discord can't be reached, so the token is unchecked: {error}")
    return report.well


def _check_database(path: Path, report: Report) -> dict[int, float | None]:
    """Returns the servers that it holds data for."""
    try:
        with exclusive(path):
            running = ""
    except InUse:
        running = " The bot is running on it."
    backups.require_not_lost(path)
    if not path.exists():
        report.ok("There is no database yet. Its folder can be written to, and the first run creates it.")
        return {}
    version = backups.inspect(path)
    require_known(version, path)
    dailies = backups.dailies(path)
    latest = f"The latest daily backup is {dailies[-1]}" if dailies else "There is no daily backup yet"
    report.ok(f"The database is sound, in format {version}.{running} {latest}.")
    return holdings.servers(path)


async def _list_servers_left(client: discord.Client, held: dict[int, float | None], report: Report) -> None:
    try:
        joined = {guild.id async for guild in client.fetch_guilds(limit=None, with_counts=False)}
    except SEND_ERRORS as error:
        report.problem(f"Discord did not list the bot's servers, so those that it has left are unknown: {error}")
        return
    if left := sorted(held.keys() - joined):
        lines = [f"\n          {id}, {last_played(held[id])}" for id in left]
        report.note(
            "Data is held for servers that the bot has left, or where it was only used through User Install."
            f" Delete one's with: boonbane forget --server ID{''.join(lines)}"
        )
    else:
        report.ok("The bot is still in every server that it holds data for.")
