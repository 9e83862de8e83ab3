"""Starting the playground, in a browser or from a script."""

import errno
import logging
import webbrowser
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import discord
import simcord
from simcord.backend.cdn import CDN_BASE

from bot.client import Boonbane
from bot.delivery import emojis
from bot.files.text import read_text
from bot.play.randomness import SeededDice, SystemDice
from bot.playground.script import Player, ScriptError
from bot.playground.server import SimulatedServer, new_bot
from bot.rules.dice.source import Dice
from bot.store.lock import exclusive

READY = "# play"
"""The line of a sample script at which the browser takes over."""


def sample(name: str) -> Path:
    scripts = {path.stem: path for path in Path(str(files("data") / "scripts")).glob("*.txt")}
    if name not in scripts:
        raise click.ClickException(f"There is no sample called “{name}”. Choose from: {', '.join(sorted(scripts))}.")
    return scripts[name]


@asynccontextmanager
async def open_server(database: Path | None, dice: Dice) -> AsyncIterator[SimulatedServer]:
    logging.basicConfig(level=logging.WARNING)
    with TemporaryDirectory() as folder, exclusive(path := database or Path(folder) / "playground.db"):
        bots = [new_bot(path, dice)]

        def another() -> Boonbane:
            bots.append(new_bot(path, dice))
            return bots[-1]

        try:
            async with simcord.run(bots[0]) as env:
                server = SimulatedServer(env, another)
                await env.settle()
                yield server
        except ScriptError as error:
            raise click.ClickException(str(error)) from None
        finally:
            await bots[-1].store.close()


async def play(script: Path, database: Path | None, seed: int) -> None:
    text = read_text(script)
    async with open_server(database, SeededDice(seed)) as server:
        await server.catch_up()
        await Player(server, script.parent).play(text, click.echo)


async def serve(fight: str, database: Path | None, seed: int | None, port: int, browser: bool) -> None:
    setup = "" if fight == "none" else sample(fight).read_text("utf-8").partition(READY)[0]
    async with open_server(database, SystemDice() if seed is None else SeededDice(seed)) as server:
        await Player(server, Path.cwd()).play("GM: /init show" if await server.catch_up() else setup, lambda line: None)
        pictures = emojis.art()
        assets = {
            f"{CDN_BASE}/emojis/{discord.PartialEmoji.from_str(emoji).id}.png": (f"{name}.png", pictures[name])
            for name, emoji in server.bot.art.items()
        }
        viewers = list(server.members.values())
        preview = server.env.preview(server.channel, viewers=viewers, layout="channel", assets=assets, port=port)
        async with AsyncExitStack() as stack:
            try:
                page = await stack.enter_async_context(preview)
            except simcord.SetupError as error:
                if not isinstance(cause := error.__cause__, OSError):
                    raise
                state = "is in use" if cause.errno == errno.EADDRINUSE else f"can't be opened ({cause.strerror})"
                raise click.ClickException(
                    f"Port {port} {state}. Choose another, or leave --port out to take any free one."
                ) from None
            click.echo(
                f"The playground is at {page.url}\nSwitch between GM, Rana and Kael on the page. Ctrl+C stops it."
            )
            if browser:
                webbrowser.open(page.url)
            await page.wait_closed()
