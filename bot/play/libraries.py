"""Changing a library: the server's for its GMs, and their own for anyone else."""

from collections.abc import Callable

from bot.play.saved_data import Origin, SavedData
from bot.rules.engine import libraries as rules
from bot.rules.errors import Refusal
from bot.rules.model.saved_requests import LibraryKind
from bot.rules.model.sheet import Library


async def put(saved_data: SavedData, origin: Origin, game: str, kind: LibraryKind, items: rules.Items) -> bool:
    """Returns whether they went into the server's library."""
    shared = await saved_data.runs_games(origin)
    await change(saved_data, origin, game, lambda library: rules.put(library, kind, items), shared=shared)
    if shared and (own := rules.namesakes(await _own(saved_data, origin, game), kind, items)):
        # One's own entries come first, so these would hide the new ones.
        await saved_data.change_player(origin, lambda p: rules.remove(p.libraries[game], kind, own), use_prompt=False)
    return shared


async def require_deletable(saved_data: SavedData, origin: Origin, game: str, kind: LibraryKind, name: str) -> bool:
    """Returns whether the entry is the server's."""
    shared = name not in rules.entries(await _own(saved_data, origin, game), kind)
    if shared and not await saved_data.runs_games(origin):
        raise Refusal("Changing the server's library takes Manage Server or its GM role.")
    return shared


async def change(
    saved_data: SavedData, origin: Origin, game: str, edit: Callable[[Library], None], *, shared: bool
) -> None:
    change_owner = saved_data.change_server if shared else saved_data.change_player
    await change_owner(origin, lambda owner: edit(owner.libraries.setdefault(game, Library())))


async def _own(saved_data: SavedData, origin: Origin, game: str) -> Library:
    return (await saved_data.player(origin)).libraries.get(game, Library())
