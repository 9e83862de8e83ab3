"""The boonbane command."""

import asyncio
from contextlib import suppress
from pathlib import Path

import click


@click.group()
@click.version_option(package_name="boonbane")
def main() -> None:
    """A Discord bot for narrative dice and d20 fights."""


@main.command()
def run() -> None:
    """Connect to Discord, with DISCORD_TOKEN from the environment or .env."""
    from bot.hosting import load_settings, serve

    asyncio.run(serve(load_settings()))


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
    from bot.files.text import check_size, decode_text
    from bot.files.universe_file import contents, read_universe
    from bot.rules.errors import Refusal

    try:
        check_size(file.stat().st_size)
        read = read_universe(decode_text(file.read_bytes()))
    except Refusal as refusal:
        raise click.ClickException(refusal.message) from None
    click.echo(f"{read.name} is a valid Universe that extends {read.extends}.")
    for title, names in contents(read).items():
        click.echo(f"{title}: {', '.join(names)}")


@universe.command()
def schema() -> None:
    """Print the JSON Schema of a Universe file, for editors."""
    from bot.files.universe_file import json_schema

    click.echo(json_schema())
