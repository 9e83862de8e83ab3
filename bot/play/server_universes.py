"""Storing and deleting a server's own Universes."""

import asyncio

from bot.play.saved_data import Origin, SavedData
from bot.play.universes import ruleset
from bot.rules.content import server_universes as rules
from bot.rules.content.universe import Universe
from bot.rules.errors import Refusal


async def install(saved_data: SavedData, origin: Origin, old: Universe, new: Universe) -> None:
    outdated = [] if rules.same_words(old, new) else [ruleset(rules.rules_only(old))]
    stored, digests = await asyncio.to_thread(ruleset, new), [each.digest for each in outdated]
    await saved_data.change_server(
        origin, lambda server: rules.install(server, new.name, stored.digest, digests), stored, *outdated
    )


async def delete(saved_data: SavedData, origin: Origin, name: str) -> None:
    if not (digest := (await saved_data.server(origin)).universes.get(name)):
        raise Refusal(f"{name} is already gone.")
    kept = ruleset(rules.rules_only((await saved_data.ruleset(digest)).game.universe))
    await saved_data.change_server(origin, lambda server: rules.retire(server, name, kept.digest), kept)
