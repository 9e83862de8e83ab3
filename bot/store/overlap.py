"""Harm in a fight while the sheet changed elsewhere: by hand, in another fight, or after an end that was undone."""

from sqlite3 import Connection

from bot.rules.encounter import harm_writeback
from bot.rules.model.state import Combatant, Encounter
from bot.store import documents, ledger
from bot.store.documents import Player


def split_harm(db: Connection, after: Encounter, leaving: list[Combatant], step_id: int) -> None:
    """Splits each one's change into healing and later harm, so that healing done twice can't cancel new harm."""
    for who in leaving:
        undone_at = ledger.changed_at(db, who.keeper, who.character, who.id)
        saved = [c.harm for c in documents.load(db, Player, who.keeper).characters if c.id == who.character]
        if not undone_at and saved in ([], [who.brought]):
            continue
        if (lowest := harm_writeback.lowest_since(who, undone_at)) != who.harm:
            who.lowest, who.later_id = lowest, after.issue_id(step_id)
