"""Harm on saved sheets, as a ledger: a sheet shows what its entries come to, taken in order.

A fight's entry keeps its place when the fight's end is undone, redone or played differently. What was healed or
suffered since is then worked out again on top of it, so taking one entry back never disturbs another.
"""

from sqlite3 import Connection

from msgspec import json

from bot.rules.encounter import harm_writeback
from bot.rules.encounter.harm_writeback import Claim
from bot.rules.model.sheet import Character, Harm
from bot.store import documents
from bot.store.documents import Player

_BY_HAND = 0
"""Stands for both the combatant and the encounter in an entry that was made outside a fight."""
_OF_SOURCE = "FROM ledger INDEXED BY ledger_by_source WHERE keeper = ? AND character = ? AND source = ? AND source != 0"

_decode_claims = json.Decoder(dict[int, Claim]).decode


def enter(db: Connection, claim: Claim, step_id: int) -> None:
    """Records a change that was made between fights."""
    _post(db, _BY_HAND, _BY_HAND, claim, step_id)


def settle(db: Connection, encounter_id: int, was: dict[int, Claim], due: dict[int, Claim], step_id: int) -> set[int]:
    """Updates sheets to the harm that an encounter now claims for them. Returns the users whose sheets changed."""
    changed = {source: claim for source, claim in (was | due).items() if was.get(source) != due.get(source)}
    for source, claim in changed.items():
        _post(db, source, encounter_id, claim, step_id, withdraw=source not in due)
    return {claim.keeper for claim in changed.values()}


def changed_at(db: Connection, keeper: int, character_id: int, source: int) -> int:
    """The step that last changed this entry, or 0 if there is none."""
    query = f"SELECT step_id {_OF_SOURCE}"
    row = db.execute(query, (keeper, character_id, source)).fetchone()
    return int(row[0]) if row else 0


def drop_deleted(db: Connection, keeper: int) -> None:
    """Removes the entries of the characters that they no longer have."""
    ids = json.encode([character.id for character in documents.load(db, Player, keeper).characters]).decode()
    db.execute(
        "DELETE FROM ledger WHERE keeper = ? AND character NOT IN (SELECT value FROM json_each(?))", (keeper, ids)
    )


def of_user(db: Connection, keeper: int) -> list[dict[str, object]]:
    rows = db.execute("SELECT character, step_id, claims FROM ledger WHERE keeper = ? ORDER BY id", (keeper,))
    return [
        {"character": id, "step": step, "change": harm_writeback.agreed(_decode_claims(c).values())}
        for id, step, c in rows
    ]


def _post(db: Connection, source: int, encounter_id: int, claim: Claim, step_id: int, withdraw: bool = False) -> None:
    player = documents.load(db, Player, claim.keeper)
    character: Character | None = next((c for c in player.characters if c.id == claim.character), None)
    if character:
        character.harm = write(db, character.harm, source, encounter_id, claim, step_id, withdraw=withdraw)
        weapons = {weapon.name for weapon in character.sheet.weapons}
        character.harm.shots = {name: count for name, count in character.harm.shots.items() if name in weapons}
        documents.save(db, claim.keeper, player)


def write(
    db: Connection, harm: Harm, source: int, encounter_id: int, claim: Claim, step_id: int, *, withdraw: bool = False
) -> Harm:
    """Adds or changes an entry, given the sheet's harm as it stands. Returns its harm afterwards."""
    account = (claim.keeper, claim.character)
    recorded = balance(db, account)
    if unrecorded := harm != recorded and harm_writeback.difference(recorded, harm):
        # The harm that the sheet began with, or that a spreadsheet gave it.
        _append(db, account, _BY_HAND, 0, {_BY_HAND: Claim(*account, unrecorded)}, harm)
    query = f"SELECT id, claims {_OF_SOURCE}"
    if not (row := db.execute(query, (*account, source)).fetchone()):
        claims = {} if withdraw else {encounter_id: claim}
        harm = harm_writeback.applied(harm, harm_writeback.agreed(claims.values()))
        _append(db, account, source, step_id, claims, harm)
        return harm
    claims = {by: other for by, other in _decode_claims(row[1]).items() if by != encounter_id}
    claims |= {} if withdraw else {encounter_id: claim}
    db.execute("UPDATE ledger SET claims = ?, step_id = ? WHERE id = ?", (json.encode(claims), step_id, row[0]))
    harm = balance(db, account, before=row[0])
    query = "SELECT id, claims FROM ledger WHERE keeper = ? AND character = ? AND id >= ? ORDER BY id"
    for id, stored in db.execute(query, (*account, row[0])).fetchall():
        harm = harm_writeback.applied(harm, harm_writeback.agreed(_decode_claims(stored).values()))
        db.execute("UPDATE ledger SET balance = ? WHERE id = ?", (json.encode(harm), id))
    return harm


def balance(db: Connection, account: tuple[int, int], before: int = 2**62) -> Harm:
    query = "SELECT balance FROM ledger WHERE keeper = ? AND character = ? AND id < ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, (*account, before)).fetchone()
    return json.decode(row[0], type=Harm) if row else Harm()


def _append(
    db: Connection, account: tuple[int, int], source: int, step_id: int, claims: dict[int, Claim], after: Harm
) -> None:
    db.execute(
        "INSERT INTO ledger (keeper, character, source, step_id, claims, balance) VALUES (?, ?, ?, ?, ?, ?)",
        (*account, source, step_id, json.encode(claims), json.encode(after)),
    )
