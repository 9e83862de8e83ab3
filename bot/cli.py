"""The boonbane command."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

import click
lazy from discord import AppCommandType

from bot.rules.errors import Refusal
from bot.settings import Settings, SetupProblem, load_settings
from bot.store import backups
from bot.store.errors import StoreError, Unusable
lazy from bot.client import Boonbane, Tuning
lazy from bot.files.text import read_text
lazy from bot.files.universe_file import contents, deleted_from_copy, json_schema, read_universe
lazy from bot.host import maintenance
lazy from bot.host.doctor import examine
lazy from bot.host.forget import forget as forget_data
lazy from bot.host.run import serve
lazy from bot.play.randomness import SystemDice
lazy from bot.render.reference import reference as command_reference

# Erasure finds an ID as text, so a shorter number would match other people's data.
_DISCORD_ID = click.IntRange(10**15, 2**63 - 1)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Unusable as error:
            raise SetupProblem(str(error)) from None
        except (StoreError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None


@click.group(cls=_Commands)
@click.version_option(package_name="boonbane")
def main() -> None:
    """A Discord bot for narrative dice and d20 fights."""


def _private_settings() -> Settings:
    # The database and its backups hold every game's secrets, so other accounts may not read them.
    os.umask(0o077)
    settings = load_settings()
    click.get_current_context().with_resource(backups.keeping_owner(settings.database))
    return settings


@main.command()
def run() -> None:
    """Connect to Discord, with DISCORD_TOKEN from the environment or .env."""
    asyncio.run(serve(_private_settings()))


@main.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def backup(file: Path | None) -> None:
    """Copy the database, even while the bot runs."""
    database = _private_settings().database
    named = backups.new_path(database, "manual")
    destination = named if not file else file / named.name if file.is_dir() else file
    click.echo(f"Backed up to {backups.take(database, destination)}")


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the database with a backup. It changes nothing while the bot runs."""
    kept = maintenance.restore(file, _private_settings().database)
    click.echo(f"Restored {file}." + (f" The data that it replaced is in {kept}" if kept else ""))


@main.command()
@click.option(
    "--channel",
    "channels",
    type=click.IntRange(1, 2**63 - 1),
    metavar="ID",
    multiple=True,
    help="Also send, edit, pin, upload and open a thread there, then clean up. May be repeated.",
)
def doctor(channels: tuple[int, ...]) -> None:
    """Check the settings, the database and the token, and list servers that the bot has left."""
    raise SystemExit(0 if asyncio.run(examine(_private_settings(), channels)) else 1)


@main.command()
@click.option("--server", type=_DISCORD_ID, metavar="ID", help="Erase this server's encounters, steps and library.")
@click.option("--user", type=_DISCORD_ID, metavar="ID", help="Erase this user's saved data, and blank their steps.")
@click.option("--yes", is_flag=True, help="Don't ask first.")
def forget(server: int | None, user: int | None, yes: bool) -> None:
    """Show what is stored about a server or a user, ask, and erase it. It changes nothing while the bot runs."""
    if not (id := server or user) or (server and user):
        raise click.UsageError("Give either --server ID or --user ID.")
    forget_data(
        _private_settings().database,
        "server" if server else "me",
        id,
        lambda: yes or click.confirm("Erase it? This can't be undone", abort=True),
    )


@main.command()
def reference() -> None:
    """Print the reference of Discord commands, as Markdown."""
    bot = Boonbane(Path(), SystemDice(), Tuning())
    asyncio.run(bot.add_commands())
    menus = bot.tree.walk_commands(type=AppCommandType.message)
    click.echo(command_reference(bot.tree.walk_commands(), menus), nl=False)


@main.command()
@click.option(
    "--script", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Play this file and print it."
)
@click.option("--sample", help="Play a script that ships with the bot and print it, such as “exodus”.")
@click.option("--fight", default="exodus", show_default=True, help="The fight that is ready in the browser, or “none”.")
@click.option(
    "--database", type=click.Path(dir_okay=False, path_type=Path), help="Keep the data here instead of discarding it."
)
@click.option("--seed", type=int, help="Roll the same dice every time. Scripts use 1 by default.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The local port; any free one by default.")
@click.option("--browser/--no-browser", default=True, help="Open the page by itself.")
def playground(
    script: Path | None,
    sample: str | None,
    fight: str,
    database: Path | None,
    seed: int | None,
    port: int,
    browser: bool,
) -> None:
    """Play on a simulated Discord, with no token."""
    try:
        from bot.playground import launch
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f'The playground needs {error.name}. In the folder you cloned, run: pip install ".[playground]"'
        ) from None
    if script or sample:
        asyncio.run(launch.play(script or launch.sample(sample or ""), database, 1 if seed is None else seed))
    else:
        with suppress(KeyboardInterrupt):
            asyncio.run(launch.serve(fight, database, seed, port, browser))


@main.group()
def universe() -> None:
    """Work on a Universe file, offline."""


@universe.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def check(file: Path) -> None:
    """List everything that is wrong with a Universe file, or what it holds."""
    read = read_universe(text := read_text(file))
    if deleted := deleted_from_copy(text):
        click.echo(f"This copy of the game lacks {', '.join(deleted)}. Importing it asks whether to drop them.")
    click.echo(f"{read.name} is a valid Universe that extends {read.extends}.")
    for title, names in contents(read).items():
        click.echo(f"{title}: {', '.join(names)}")


@universe.command()
def schema() -> None:
    """Print the JSON Schema of a Universe file, for editors."""
    click.echo(json_schema())
