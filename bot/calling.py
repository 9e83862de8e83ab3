"""Roll requests between steps: answering them, reminding of them, and following a character who is lent."""

from bot.draft import Draft
from bot.rules import calls
from bot.rules.encounter.state import Encounter
from bot.rules.errors import Refusal
from bot.rules.events import CallClosed, Called, Event, Nudged
from bot.rules.requests import Check, CloseCall, RemindCall
from bot.shelf import Origin
from bot.store import calls as stored
from bot.store import steps
from bot.store.database import Database
from bot.tables import Tables


class Calling:
    def __init__(self, database: Database, tables: Tables) -> None:
        self._database = database
        self._tables = tables

    async def answer(self, origin: Origin, state: Encounter | None, request: Check) -> Check:
        _, called, events = await self._read(origin, request.call)
        return calls.answer(called, events, state, origin.actor.id, request)

    async def close(self, origin: Origin, draft: Draft, request: CloseCall) -> Draft:
        encounter_id, called, events = await self._read(origin, request.call)
        if origin.actor.id != called.user and not (await self._tables.viewer(origin, encounter_id)).gm:
            raise Refusal("Only the GM, or whoever asked for that check, can close it.")
        calls.require_open(events)
        draft.events, draft.about = [CallClosed(origin.actor.id, origin.actor.name, called.skill)], request.call
        return draft

    async def remind(self, origin: Origin, draft: Draft, request: RemindCall) -> Draft:
        waiting = await self._database.run(stored.waiting, origin.guild_id, origin.channel_id)
        call = next((call for call in waiting if call.step.id == request.call), None)
        if origin.actor.id or not call or not (users := call.answerers(draft.after)):
            raise Refusal("Nothing is due.")
        draft.events = [Nudged(request.call, call.called.skill, users)]
        draft.also.append(lambda db: stored.drop_reminder(db, request.call))
        return draft

    async def follow_lending(self, origin: Origin, draft: Draft) -> None:
        """Has each open request name whoever plays its characters now, and calls those who are new to it."""
        if calls.casting(draft.before) == calls.casting(draft.after):
            return
        for call in await self._database.run(stored.waiting, origin.guild_id, origin.channel_id):
            draft.redraw.add(call.step.id)
            knew = {origin.actor.id, *call.answerers(draft.before)}
            if users := [user for user in call.answerers(draft.after) if user not in knew]:
                draft.events.append(Nudged(call.step.id, call.called.skill, users))

    async def _read(self, origin: Origin, call: int) -> tuple[int, Called, list[Event]]:
        found = await self._database.run(steps.with_spends, origin.channel_id, call)
        if not found or not isinstance(called := found[0].events[0], Called):
            raise Refusal("That roll request is no longer stored.")
        return found[0].encounter_id, called, [event for step in found for event in step.events]
