"""`boonbane forget`: the host's way to what /data erase does."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import click

from bot.host.report import last_played
from bot.play.channels import Channels
from bot.play.erase import Eraser
from bot.play.saved_data import SavedData
from bot.rules.model.saved_requests import DataScope
from bot.store import backups
from bot.store.lock import InUse, exclusive
from bot.store.store import Store

_EFFECT = {
    "server": "All of that is deleted. Members keep their own saved characters.",
    "me": "Their saved data is deleted and their steps are blanked. Their characters stay in encounters as “Someone”.",
}


def forget(database: Path, scope: DataScope, id: int, confirm: Callable[[], object]) -> None:
    """Shows what will go, and erases it unless `confirm` raises."""
    backups.require_database(database)
    with ExitStack() as stack:
        try:
            stack.enter_context(exclusive(database))
        except InUse:
            raise InUse(
                "The bot is running, and would write back what it has in memory, so nothing has been deleted."
                " Stop it, run this again, then start it. In Discord, /data erase works while it runs."
            ) from None
        # Asked between runs of the event loop, where Ctrl+C interrupts the question.
        run = stack.enter_context(asyncio.Runner()).run
        store = Store(database, deferred_write_delay=0)
        run(store.open())
        stack.callback(lambda: run(store.close()))
        run(_show(store, scope, id))
        confirm()
        run(_erase(store, scope, id))
        backups.remove_unfinished(database)
    click.echo("Erased whatever was stored under that ID. Messages already in Discord stay.")
    _tell_of_backups(database)


async def _show(store: Store, scope: DataScope, id: int) -> None:
    if scope == "server":
        whose, held = f"server {id}", await store.holdings.of_server(id)
    else:
        whose, held = f"user {id}", await store.holdings.of_user(id)
        found = [await store.erasure.encounters_of_user(id, *ids) async for ids in store.steps.id_ranges()]
        held.counts["Encounters that they are in"] = sum(map(len, found))
    if lines := [f"  {name}: {count:,}" for name, count in held.counts.items() if count]:
        click.echo("\n".join([f"Stored for {whose}, {last_played(held.latest)}:", *lines, _EFFECT[scope]]))
    else:
        click.echo(f"Nothing is stored under {whose}, so check the ID. Only mentions in other people's data would go.")


async def _erase(store: Store, scope: DataScope, id: int) -> None:
    saved_data = SavedData(store)
    channels = Channels(store, saved_data)
    eraser = Eraser(store, saved_data, channels, lambda fight: store.holdings.redraw_at_next_start(fight.record.id))
    await eraser.erase(scope, id, prompt=0)


def _tell_of_backups(database: Path) -> None:
    kept = backups.own(database)
    if dailies := backups.dailies(database):
        click.echo(f"Daily backups may still hold the data until newer ones replace them: {len(dailies)} now.")
    if others := [f"\n  {path}" for path in kept if path not in dailies]:
        click.echo(f"These backups may hold it until you delete them:{''.join(others)}")
    click.echo("Any copy that you made yourself keeps the data. After restoring an earlier backup, run this again.")
