"""Editing a saved document, together with the writes that must share its transaction."""

from collections.abc import Callable, Iterable
from sqlite3 import Connection

from bot.store import documents, erasure, ledger, prompts
from bot.store.documents import D, Player, Server, T


def edit(
    db: Connection,
    kind: type[D],
    id: int,
    change: Callable[[D], T],
    *,
    prompt: int = 0,
    universes: Iterable[tuple[str, bytes]] = (),
) -> T:
    """Uses up the prompt that confirmed the change, and stores the Universes (digest and data) that it refers to."""
    prompts.use(db, prompt)
    for digest, data in universes:
        documents.save_universe(db, digest, data)
    result = documents.change(db, kind, id, change)
    # Deleting always asks first, so only a confirmed change can leave rows that nothing refers to.
    if prompt and kind is Player:
        ledger.drop_deleted(db, id)
    if prompt and kind is Server:
        erasure.drop_unused_universes(db)
    return result
