"""The immediate reply to a step that is on disk. Whatever fails here is left to the outbox."""

import logging

from bot.delivery.live_messages import LiveMessages
from bot.delivery.messages import Messages
from bot.delivery.outbox import Outbox, Pending
from bot.delivery.responder import SEND_ERRORS, Responder
from bot.delivery.sender import Sender
from bot.play.service import Applied
from bot.play.turn_timers import TurnTimers
from bot.render import card
from bot.rules.encounter.clock import due_at
from bot.rules.model.requests import RollPost
from bot.store.errors import StoreError
from bot.store.store import Store

log = logging.getLogger(__name__)


class Replier:
    def __init__(
        self, store: Store, messages: Messages, live_messages: LiveMessages, outbox: Outbox, turn_timers: TurnTimers
    ) -> None:
        self._store = store
        self._messages = messages
        self._live_messages = live_messages
        self._outbox = outbox
        self._turn_timers = turn_timers

    async def give(self, applied: Applied, responder: Responder | None) -> None:
        """With no responder, as for a turn timer, the outbox delivers the whole step."""
        step = applied.step
        pending = self._outbox.pending(step.guild_id, step.channel_id)
        pending.replying.add(step.id)
        try:
            self._queue(applied, pending)
            if responder:
                await Sender(
                    applied=applied,
                    responder=responder,
                    pending=pending,
                    store=self._store,
                    messages=self._messages,
                    live_messages=self._live_messages,
                    outbox=self._outbox,
                ).answer()
        except (*SEND_ERRORS, StoreError) as error:
            log.warning("The reply to step %d failed, and will be sent to the channel: %s", step.id, error)
            pending.unsure = True
        finally:
            pending.replying.discard(step.id)
            pending.late |= step.message_id is None
            if responder and responder.answered:
                self._messages.answered(step.channel_id, responder.token)
            self._outbox.dispatch(pending)

    def _queue(self, applied: Applied, pending: Pending) -> None:
        """Hands the outbox the messages that the step makes out of date, and the timers its deadlines."""
        before, after, fight = applied.before, applied.after, applied.fight
        if applied.step.about and not isinstance(applied.request, RollPost):
            pending.rolls.add(applied.step.about)
        pending.rolls |= applied.redraw
        if applied.withdrawn:
            pending.fights[applied.withdrawn.record.id] = applied.withdrawn
        self._turn_timers.expect(applied.remind_at)
        if not fight or not after:
            return
        self._turn_timers.expect(due_at(after))
        pending.fights[after.id] = fight
        message_ids = fight.record.message_ids
        if before and before.window and before.window != after.window and message_ids.window == before.window:
            pending.edits[message_ids.card] = card.closed(fight.game, before, applied.step.events)
            message_ids.window = 0
