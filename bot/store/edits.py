"""Editing a saved document, together with the writes that must share its transaction."""

from collections.abc import Callable, Iterable, Set
from sqlite3 import Connection

from bot.rules.errors import Refusal
from bot.store import documents, ledger, prompts
from bot.store import universes as stored_universes
from bot.store.documents import Document, Player, Server

DOCUMENT_BYTES = 5_000_000


def edit[D: Document, T](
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
    document = documents.load(db, kind, id)
    limit, used = max(DOCUMENT_BYTES, documents.size(db, kind, id)), _referred_to(document)
    result = change(document)
    documents.save(db, id, document)
    if documents.size(db, kind, id) > limit:
        what = "Your saved characters and library" if kind is Player else "This server's library"
        raise Refusal(f"{what} would take over {DOCUMENT_BYTES // 10**6} MB, which is the limit. Delete some first.")
    if isinstance(document, Server):
        for digest, data in universes:
            if digest in document.digests:
                stored_universes.save(db, digest, data)
        stored_universes.drop_unused(db, map(str, used - document.digests))
    elif used - _referred_to(document):
        ledger.drop_deleted(db, id)
    return result


def _referred_to(document: Document) -> Set[object]:
    """What has rows of its own: a server's Universes, or a player's characters."""
    if isinstance(document, Player):
        return {character.id for character in document.characters}
    return document.digests if isinstance(document, Server) else set()
