"""Harm in a fight that was ended, brought back and played on."""

from sqlite3 import Connection

from msgspec.structs import replace

from bot.rules.encounter.state import Combatant, Encounter
from bot.store import encounters, ledger
from bot.store.encounters import Record


def split_harm(db: Connection, record: Record, after: Encounter, leaving: list[Combatant], step_id: int) -> None:
    """Sets apart what they have suffered since play resumed, which comes after any healing between the two ends."""
    for who in leaving:
        if not (undone_at := ledger.changed_at(db, who.keeper, who.character, who.id)):
            continue
        harms, depth = [who.harm], record.depth
        while found := encounters.snapshot(db, record.id, depth):
            harms += [then.harm for then in encounters.decode_state(found[1]).combatants if then.id == who.id]
            if found[0] < undone_at:
                break
            depth -= 1
        lowest = replace(who.harm, wounds=min(h.wounds for h in harms), strain=min(h.strain for h in harms))
        if lowest != who.harm:
            who.lowest, who.resumed_id = lowest, after.issue_id(step_id)
