"""Everything that is stored about a user or a server, read a part at a time."""

from contextlib import suppress
from sqlite3 import Connection

from msgspec import DecodeError, Raw, json

from bot.rules.model.state import Combatant
from bot.store import encounters, snapshots, steps
from bot.store.steps import Step


def combatants_of(user_id: int, depth: int, stack: list[snapshots.Snapshot]) -> list[Combatant]:
    """Their characters as each last stood, including those that only the undo history still holds."""
    found: dict[int, Combatant] = {}
    theirs = [each for each in stack if b"%d" % user_id in each.state]
    for _, _, stored in sorted(theirs, key=lambda each: each.depth <= depth):
        with suppress(DecodeError):
            state = encounters.decode_state(stored)
            found |= {who.id: who for who in state.departed + state.combatants if user_id in (who.owner, who.keeper)}
    return list(found.values())


def typed(db: Connection, found: list[Step]) -> dict[int, Raw]:
    """The request behind each of these steps, as its author gave it."""
    requests = {}
    for step in found:
        with suppress(DecodeError):
            if (replay := steps.replay(db, step.id)) and replay.step == step.id:
                requests[step.id] = Raw(replay.request)
    return requests


def prompts_of(db: Connection, user_id: int) -> list[object]:
    return [json.decode(data) for (data,) in db.execute("SELECT data FROM prompts WHERE user_id = ?", (user_id,))]
