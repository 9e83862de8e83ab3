"""The immediate reply to a step that is on disk. Whatever fails here is left to the outbox."""

import logging

from bot.delivery.live_messages import LiveMessages
from bot.delivery.outbox import Outbox, Pending
from bot.delivery.responder import SEND_ERRORS, Responder
from bot.play.service import Applied
from bot.play.turn_timers import TurnTimers
from bot.render import card, replies
from bot.render.message import Message
from bot.render.pools import Emojis
from bot.render.text import escape
from bot.rules.encounter import order
from bot.rules.encounter.clock import due_at
from bot.rules.encounter.projection import TABLE, is_discreet, project, viewer
from bot.rules.encounter.transfer import Resume
from bot.rules.engine.resolver import TURN_LOG
from bot.rules.model.events import Alarm, Event, Nudged, Rolled, Said, Triggered
from bot.rules.model.requests import (
    Add,
    Amend,
    Begin,
    Edit,
    EndTurn,
    Overdue,
    Reorder,
    RollPost,
    Spend,
    Start,
    TurnRequest,
    Undo,
)
from bot.store.errors import StoreError
from bot.store.store import Store

_PRIVATE = (Add, Edit, Reorder, Resume)
_OWN_MESSAGE = (Rolled, Said, Alarm, Nudged, Triggered)

log = logging.getLogger(__name__)


class Replier:
    def __init__(
        self, store: Store, live_messages: LiveMessages, outbox: Outbox, turn_timers: TurnTimers, emojis: Emojis
    ) -> None:
        self._store = store
        self._live_messages = live_messages
        self._outbox = outbox
        self._turn_timers = turn_timers
        self._emojis = emojis

    async def give(self, applied: Applied, responder: Responder | None) -> None:
        step = applied.step
        pending = self._outbox.pending(step.guild_id, step.channel_id)
        pending.replying.add(step.id)
        try:
            self._queue(applied, pending)
            if responder:
                await self._answer(applied, responder, pending)
        except (*SEND_ERRORS, StoreError) as error:
            log.warning("The reply to step %d failed, and will be sent to the channel: %s", step.id, error)
        finally:
            pending.replying.discard(step.id)
            pending.late |= step.message_id is None
            if responder and responder.answered and pending.waiting:
                pending.hook = responder.interaction.followup
            self._outbox.dispatch(pending)

    def _queue(self, applied: Applied, pending: Pending) -> None:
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

    async def _answer(self, applied: Applied, responder: Responder, pending: Pending) -> None:
        step, after, fight = applied.step, applied.after, applied.fight
        seen = project(step.events, TABLE)
        # A public reply shows the options and files that were given, so these answer privately and then tell the table.
        if applied.discreet or not seen or isinstance(applied.request, _PRIVATE) or any(map(is_discreet, step.events)):
            await self._answer_privately(applied, responder, pending)
            return
        opened = bool(
            fight and after and after.window and after.window != (applied.before.window if applied.before else 0)
        )
        on_card = fight and after and after.window and self._fits_card(applied, seen, responder, opened)
        in_place = await self._touch_source(applied, responder, pending, bool(on_card and not opened))
        if isinstance(applied.request, Begin) and fight and after:
            self._delivered(applied, await self._live_messages.post_tracker(fight, after, responder.send))
        elif in_place:
            self._delivered(applied, in_place)
        elif not (on_card and opened):
            message = replies.public(applied.game, after, step.id, step.events, self._emojis) or Message("Done.")
            if after and fight and fight.ended and not isinstance(applied.request, Undo):
                message.buttons.append(replies.undo_button(after, step.id))
            self._delivered(applied, await responder.send(await self._live_messages.quieted(message)))
        if opened and fight and after:
            card_id = await self._live_messages.post_card(fight, after, responder.send, responder.interaction.followup)
            self._delivered(applied, card_id)

    async def _answer_privately(self, applied: Applied, responder: Responder, pending: Pending) -> None:
        step, state = applied.step, applied.after
        seer = viewer(state if step.encounter_id else None, responder.interaction.user.id)
        if responder.source and responder.origin.prompt and not responder.on_private:
            await responder.update(await self._spent(applied, responder, pending))
        told = [step]
        if isinstance(applied.request, Spend):
            # A secret roll has no public message to carry what is left to spend.
            told = await self._store.steps.with_spends(step.channel_id, step.about) or told
        events = [event for each in told for event in each.events]
        await responder.tell(replies.private(applied.game, state, told[0].id, events, self._emojis, seer))

    def _fits_card(self, applied: Applied, seen: list[Event], responder: Responder, opened: bool) -> bool:
        """Whether the turn card can tell the whole step, so that it needs no message of its own."""
        if len(seen) > TURN_LOG or any(isinstance(event, _OWN_MESSAGE) for event in seen):
            return False
        if opened:
            return not isinstance(applied.request, Undo | Amend | Spend) and (
                isinstance(applied.request, TurnRequest | Start) or not responder.source
            )
        return bool(responder.source) and isinstance(applied.request, TurnRequest)

    async def _touch_source(self, applied: Applied, responder: Responder, pending: Pending, on_card: bool) -> int:
        """Brings the tapped message up to date. Returns the id of the message that now shows the step, if any."""
        step, after, fight, source = applied.step, applied.after, applied.fight, responder.source
        if not source:
            return 0
        home, shown = 0, None
        if fight and after and on_card and fight.record.message_ids.window == after.window:
            home, shown = fight.record.message_ids.card, card.card(fight.game, after)
        elif fight and after and isinstance(applied.request, Spend) and step.about >= after.window_step:
            pending.rolls.discard(step.about)
            home, shown = await self._outbox.roll_message(pending, step.about)
        if shown and source.id == home:
            await responder.update(shown)
            self._live_messages.remember(home, shown, responder.interaction.followup)
            return home
        if source.id in pending.edits:
            # It stays on the outbox's list, which costs nothing unless an edit in flight lands on top of this one.
            await responder.update(closing := pending.edits[source.id])
            self._live_messages.remember(source.id, closing)
        elif fight and after and responder.on_private and _goes_on_privately(applied, responder):
            await responder.update(card.private(fight.game, after))
        elif responder.on_private:
            await responder.update(Message(f"✓ {escape(responder.answer_label) or 'Done'}"))
        elif fight and source.id == fight.record.message_ids.card:
            pass
        elif responder.origin.prompt or isinstance(applied.request, EndTurn | Overdue) or shown:
            # An answered request to the GM, or a roll whose turn is over, has no more use for these buttons.
            await responder.update(await self._spent(applied, responder, pending))
        return home if shown and home and await self._live_messages.edit(step.channel_id, home, shown) else 0

    async def _spent(self, applied: Applied, responder: Responder, pending: Pending) -> Message:
        source, fight = responder.source, applied.fight
        assert source
        if fight and applied.before:
            for step_id in {roll.step for roll in applied.before.rolls if roll.step >= applied.before.window_step}:
                message_id, shown = await self._outbox.roll_message(pending, step_id)
                if shown and message_id == source.id:
                    return shown
        return Message(source.content, source.embeds)

    def _delivered(self, applied: Applied, message_id: int) -> None:
        if applied.step.message_id is None:
            applied.step.message_id = message_id
            self._store.steps.mark_delivered(applied.step.id, message_id)


def _goes_on_privately(applied: Applied, responder: Responder) -> bool:
    """Whether a turn is being played from a private message, as from /recap or by a GM who acts for a player."""
    before, after, user = applied.before, applied.after, responder.origin.actor.id
    if not (
        before and after and before.window == after.window != 0 and isinstance(applied.request, TurnRequest | Spend)
    ):
        return False
    if user in after.gms and order.is_overdue(after):
        return True
    return not responder.origin.prompt and user in order.awaited_users(after, applied.game.owned_slots)
