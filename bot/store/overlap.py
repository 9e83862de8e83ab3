"""Harm in a fight while the sheet changed elsewhere: by hand, in another fight, or after an end that was undone."""

from sqlite3 import Connection

from msgspec.structs import replace

from bot.rules.encounter.state import Combatant, Encounter
from bot.store import documents, encounters, ledger
from bot.store.documents import Player
from bot.store.encounters import Record


def split_harm(db: Connection, record: Record, after: Encounter, leaving: list[Combatant], step_id: int) -> None:
    """Sets apart what they have suffered since their lowest point, so that healing old harm twice can't cancel it."""
    for who in leaving:
        undone_at = ledger.changed_at(db, who.keeper, who.character, who.id)
        saved = [c.harm for c in documents.load(db, Player, who.keeper).characters if c.id == who.character]
        if not undone_at and saved in ([], [who.brought]):
            continue
        then, depth = list[Combatant](), record.depth
        while found := encounters.snapshot(db, record.id, depth):
            then += [c for c in encounters.decode_state(found[1]).combatants if c.id == who.id]
            if found[0] < undone_at:
                break
            depth -= 1
        then.append(who)
        shots = {name: min(c.gear[name].shots if name in c.gear else 0 for c in then) for name in who.harm.shots}
        lowest = replace(
            who.harm,
            wounds=min(c.harm.wounds for c in then),
            strain=min(c.harm.strain for c in then),
            shots={name: count for name, count in shots.items() if count},
        )
        if lowest != who.harm:
            who.lowest, who.later_id = lowest, after.issue_id(step_id)
