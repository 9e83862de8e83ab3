"""Carrying out a reply's plan: drawing each message and sending it to Discord."""

from dataclasses import dataclass

from bot.delivery import plan
from bot.delivery.live_messages import LiveMessages
from bot.delivery.messages import Messages
from bot.delivery.outbox import Outbox, Pending, nonce_of
from bot.delivery.plan import Action, Content, Source
from bot.delivery.responder import Responder
from bot.play import heavy
from bot.play.service import Applied
from bot.render import card, replies
from bot.render.message import Message
from bot.render.text import escape
from bot.rules.encounter.projection import viewer
from bot.rules.narrative.state import open_rolls_of
from bot.store.store import Store


@dataclass(slots=True, kw_only=True)
class Sender:
    """Answers one interaction."""

    applied: Applied
    responder: Responder
    pending: Pending
    store: Store
    messages: Messages
    live_messages: LiveMessages
    outbox: Outbox
    _spent_roll: Message | None = None

    async def answer(self) -> None:
        tapped = self.responder.source
        for action in plan.plan(self.applied, await self._source(tapped.id) if tapped else None):
            await self._carry_out(action)

    async def _source(self, message_id: int) -> Source:
        roll_message_id = 0
        if roll := plan.spent_roll(self.applied):
            self.pending.rolls.discard(roll)
            roll_message_id, self._spent_roll = await self.outbox.roll_message(self.pending, roll)
        return Source(
            message_id=message_id,
            private=self.responder.on_private,
            answers_prompt=bool(self.responder.origin.prompt),
            finished_card=message_id in self.pending.edits,
            roll_message_id=roll_message_id if self._spent_roll else None,
        )

    async def _carry_out(self, action: Action) -> None:
        applied, responder, messages = self.applied, self.responder, self.messages
        step, fight, after = applied.step, applied.fight, applied.after
        match action:
            case plan.SendStep():
                drawn = await heavy.run_if(
                    heavy.is_large(after), replies.public, applied.game, after, step.id, step.events, self.outbox.emojis
                )
                message = drawn or Message("Done.")
                if action.undo_button and after:
                    message.buttons.append(replies.undo_button(after, step.id))
                self._delivered(await self._post(await messages.without_muted_pings(message), nonce_of(step)))
            case plan.SendTurnCard():
                assert fight and after
                self._delivered(await self.live_messages.post_card(fight, after, self._post))
            case plan.SendTracker():
                assert fight and after
                self._delivered(await self.live_messages.post_tracker(fight, after, self._post))
            case plan.SendPrivately():
                await responder.tell(await self._private_reply(action.with_roll))
            case plan.EditSource():
                await self._edit_source(action.content)
            case plan.EditMessage():
                if await messages.edit(step.channel_id, action.message_id, await self._draw(action.content)):
                    self._delivered(action.message_id)
                else:
                    await self._carry_out(action.otherwise)

    async def _post(self, message: Message, nonce: str = "") -> int:
        fight = self.applied.fight
        under = fight.record.message_ids.card if fight else 0
        return await self.messages.answer(self.responder, message, under, nonce)

    async def _edit_source(self, content: Content) -> None:
        source = self.responder.source
        assert source
        await self.responder.update(message := await self.messages.without_muted_pings(await self._draw(content)))
        if content in (Content.TURN_CARD, Content.SPENT_ROLL):
            self.messages.remember(source.id, message, self.responder.token)
            self._delivered(source.id)
        elif content is Content.CLOSED_CARD:
            # The outbox keeps this edit queued, in case an earlier one lands later. If none does, it sends nothing.
            self.messages.remember(source.id, message)

    async def _draw(self, content: Content) -> Message:
        game, after, source = self.applied.game, self.applied.after, self.responder.source
        assert source
        match content:
            case Content.TURN_CARD | Content.PRIVATE_CARD:
                assert after
                return card.card(game, after) if content is Content.TURN_CARD else card.private(game, after)
            case Content.CLOSED_CARD:
                return self.pending.edits[source.id]
            case Content.SPENT_ROLL:
                assert self._spent_roll
                return self._spent_roll
            case Content.CONFIRMATION:
                return Message(f"✓ {escape(self.responder.answer_label) or 'Done'}")
            case Content.WITHOUT_BUTTONS:
                as_it_is = Message(source.content, source.embeds, pings=[user.id for user in source.mentions])
                return await self._redrawn_roll(source.id) or as_it_is

    async def _redrawn_roll(self, message_id: int) -> Message | None:
        """If this is the message of a roll of the turn, how it reads now. It keeps any spends that are still open."""
        if self.applied.fight and (before := self.applied.before):
            for step_id in {roll.step for roll in open_rolls_of(before) if roll.step >= before.window_step}:
                found_id, message = await self.outbox.roll_message(self.pending, step_id)
                if message and found_id == message_id:
                    return message
        return None

    async def _private_reply(self, with_roll: bool) -> Message:
        step, state = self.applied.step, self.applied.after
        reader = viewer(state if step.encounter_id else None, self.responder.interaction.user.id)
        steps = (with_roll and await self.store.steps.with_spends(step.channel_id, step.about)) or [step]
        events = [event for each in steps for event in each.events]
        return replies.private(self.applied.game, state, steps[0].id, events, self.outbox.emojis, reader)

    def _delivered(self, message_id: int) -> None:
        """Records the first message that shows the step."""
        step = self.applied.step
        if step.message_id is None:
            step.message_id = message_id
            self.store.replies.mark_delivered(step.id, message_id)
