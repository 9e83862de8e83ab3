"""Roll requests between steps: answering them, reminding of them, and following a character who is lent."""

from bot.play.channels import Channels
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin
from bot.rules.engine import group_checks
from bot.rules.errors import Refusal
from bot.rules.model.events import CallClosed, Called, Event, Nudged
from bot.rules.model.requests import Check, CloseCall, RemindCall
from bot.rules.model.state import Encounter
from bot.store.store import Store


class GroupChecks:
    def __init__(self, store: Store, channels: Channels) -> None:
        self._store = store
        self._channels = channels

    async def answer(self, origin: Origin, state: Encounter | None, request: Check) -> Check:
        _, called, events = await self._read(origin, request.call)
        return group_checks.answer(called, events, state, origin.actor.id, request)

    async def close(self, origin: Origin, pending_step: PendingStep, request: CloseCall) -> PendingStep:
        encounter_id, called, events = await self._read(origin, request.call)
        if origin.actor.id != called.user and not (await self._channels.viewer(origin, encounter_id)).gm:
            raise Refusal("Only the GM, or whoever asked for that check, can close it.")
        group_checks.require_open(events)
        pending_step.events, pending_step.about = (
            [CallClosed(origin.actor.id, origin.actor.name, called.skill)],
            request.call,
        )
        return pending_step

    async def remind(self, origin: Origin, pending_step: PendingStep, request: RemindCall) -> PendingStep:
        waiting = await self._store.group_checks.waiting(origin.guild_id, origin.channel_id)
        call = next((call for call in waiting if call.step.id == request.call), None)
        if origin.actor.id or not call or not (users := call.answerers(pending_step.after)):
            raise Refusal("Nothing is due.")
        pending_step.events = [Nudged(request.call, call.called.skill, users)]
        pending_step.writes.reminded = request.call
        return pending_step

    async def follow_lending(self, origin: Origin, pending_step: PendingStep) -> None:
        """Has each open request name whoever plays its characters now, and calls those who are new to it."""
        if group_checks.casting(pending_step.before) == group_checks.casting(pending_step.after):
            return
        for call in await self._store.group_checks.waiting(origin.guild_id, origin.channel_id):
            pending_step.writes.redraw.add(call.step.id)
            knew = {origin.actor.id, *call.answerers(pending_step.before)}
            if users := [user for user in call.answerers(pending_step.after) if user not in knew]:
                pending_step.events.append(Nudged(call.step.id, call.called.skill, users))

    async def _read(self, origin: Origin, call: int) -> tuple[int, Called, list[Event]]:
        found = await self._store.steps.with_spends(origin.channel_id, call)
        if not found or not isinstance(called := found[0].events[0], Called):
            raise Refusal("That roll request is no longer stored.")
        return found[0].encounter_id, called, [event for step in found for event in step.events]
