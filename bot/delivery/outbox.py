"""The one sender of all that is not an immediate reply: late steps, the turn card and the tracker.

It works channel by channel from what the database says is outstanding, so a restart loses none of it.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import discord

from bot.delivery.live_messages import LiveMessages
from bot.delivery.lookup import Lookup
from bot.delivery.messages import Messages
from bot.delivery.responder import SEND_ERRORS
from bot.play import heavy
from bot.play.channels import Channels, Fight
from bot.play.saved_data import Origin
from bot.render import replies
from bot.render.card import card
from bot.render.message import Message
from bot.render.pools import Emojis
from bot.render.tracker import tracker
from bot.rules.encounter.projection import with_current_names
from bot.rules.encounter.resolution import Actor
from bot.rules.model.events import Event
from bot.store.errors import StoreError
from bot.store.steps import Step
from bot.store.store import Store

RETRY_SECONDS = (6, 15, 60, 300, 900)
GIVE_UP_SECONDS = 86400
GONE_CODES = (10003, 10004)

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Pending:
    """What one channel is waiting for."""

    guild_id: int
    channel_id: int
    replying: set[int] = field(default_factory=set)
    """Steps whose own interaction is still trying to deliver them."""
    late: bool = False
    """Whether the store may hold steps that no reply has delivered."""
    fights: dict[int, Fight] = field(default_factory=dict)
    """By encounter id, those whose tracker and turn card are out of date."""
    edits: dict[int, Message] = field(default_factory=dict)
    """By message id, the closed form of finished turns' cards."""
    rolls: set[int] = field(default_factory=set)
    """Steps whose messages need drawing again."""
    unsure: bool = False
    """Whether something that seems unsent may have got through, as after a crash or a timeout."""
    worker: asyncio.Task[None] | None = None
    backing_off: bool = False

    @property
    def waiting(self) -> bool:
        return bool(self.late or self.fights or self.edits or self.rolls)


class Outbox:
    def __init__(
        self,
        store: Store,
        channels: Channels,
        messages: Messages,
        live_messages: LiveMessages,
        emojis: Emojis,
        debounce: float,
    ) -> None:
        self._messages = messages
        self._store = store
        self._channels = channels
        self._live_messages = live_messages
        self.emojis = emojis
        self._debounce = debounce
        self._pending: dict[int, Pending] = {}

    def pending(self, guild_id: int, channel_id: int) -> Pending:
        if channel_id not in self._pending:
            self._pending[channel_id] = Pending(guild_id, channel_id)
        return self._pending[channel_id]

    def dispatch(self, pending: Pending) -> None:
        """Starts sending what the channel is waiting for. New activity cuts a back-off short."""
        if pending.worker and pending.backing_off:
            pending.worker.cancel()
            pending.worker, pending.backing_off = None, False
        if pending.waiting and not pending.worker:
            pending.worker = asyncio.create_task(self._send_with_retries(pending))
        elif not pending.worker and not pending.replying:
            self._pending.pop(pending.channel_id, None)

    async def resume(self) -> None:
        """Picks up whatever the last run left undone."""
        for guild_id, channel_id in await self._store.steps.undelivered_channels():
            self.pending(guild_id, channel_id).late = True
        for guild_id, channel_id, step_id in await self._store.steps.stale():
            self.pending(guild_id, channel_id).rolls.add(step_id)
        restored = await self._store.replies.restored_encounters()
        for record in await self._store.encounters.unshown():
            current = (await self._channels.get(record.channel_id)).fight
            fight = current if current and current.record.id == record.id else await self._channels.open(record)
            if fight and record.id in restored:
                self._edit_only(fight)
            elif fight:
                self.pending(record.guild_id, record.channel_id).fights[record.id] = fight
        for pending in list(self._pending.values()):
            pending.unsure = True
            self.dispatch(pending)

    def _edit_only(self, fight: Fight) -> None:
        """A fight from a backup may have ended since, and a new message would reopen its thread."""
        record, state = fight.record, fight.state
        edits = {record.message_ids.tracker: tracker(fight.game, state)}
        if state.window and record.message_ids.window == state.window:
            edits[record.message_ids.card] = card(fight.game, state)
        self.pending(record.guild_id, record.channel_id).edits |= {id: edits[id] for id in edits if id}
        self._store.encounters.mark_shown(record.id, 0)

    def redraw(self, fight: Fight) -> None:
        pending = self.pending(fight.record.guild_id, fight.record.channel_id)
        pending.fights[fight.record.id] = fight
        self.dispatch(pending)

    async def finish(self, seconds: float) -> None:
        """Gives deliveries under way a moment to complete; the rest wait on disk for the next start."""
        workers = {e.worker: e.backing_off for e in self._pending.values() if e.worker}
        if active := [worker for worker, backing_off in workers.items() if not backing_off]:
            await asyncio.wait(active, timeout=seconds)
        for worker in workers:
            worker.cancel()

    async def roll_message(self, pending: Pending, step_id: int) -> tuple[int, Message | None]:
        """The id of a roll's or a roll request's message, and how it should read with its spends or answers."""
        found = await self._store.steps.with_spends(pending.channel_id, step_id)
        if not found or found[0].id != step_id:
            return 0, None
        step = found[0]
        roll = await self._store.steps.get(step.channel_id, step.about) if step.about else None
        if roll and roll.message_id == step.message_id:
            # A tapped spend is shown in its roll's message, which is redrawn under the roll's step.
            return 0, None
        return step.message_id or 0, await self._draw(step, [event for each in found for event in each.events])

    async def _draw(self, step: Step, events: list[Event]) -> Message | None:
        fight = (await self._channels.get(step.channel_id)).fight
        if fight and (fight.record.id == step.encounter_id or (not fight.ended and not step.rolls)):
            game, state = fight.game, fight.state
        else:
            game, state = await self._channels.game(Origin(Actor(0, ""), step.guild_id, step.channel_id)), None
        events = with_current_names(events, state)
        message = await heavy.run_if(heavy.is_large(state), replies.public, game, state, step.id, events, self.emojis)
        return message if step.stands or not message else replies.taken_back(message, amended=not step.undone)

    async def _send_with_retries(self, pending: Pending) -> None:
        failures = 0
        while pending.waiting:
            # The pause lets a burst of changes become one edit.
            await asyncio.sleep(self._debounce)
            try:
                await self._send_pending(pending)
            except (*SEND_ERRORS, StoreError) as error:
                log.warning("Delivery to channel %d failed: %s", pending.channel_id, error)
                pending.unsure = True
                if isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429:
                    await self._give_up(pending, error)
                    break
                pending.backing_off = True
                await asyncio.sleep(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
                pending.backing_off, failures = False, failures + 1
            except Exception:
                log.exception("Delivery to channel %d broke", pending.channel_id)
                break
            else:
                if pending.replying:
                    break
        pending.worker = None
        if not pending.waiting and not pending.replying:
            self._pending.pop(pending.channel_id, None)

    async def _send_pending(self, pending: Pending) -> None:
        unsure, pending.unsure = pending.unsure, False
        if pending.late:
            await self._deliver_late(pending, unsure)
        while pending.edits:
            message_id, message = next(iter(pending.edits.items()))
            await self._edit(pending, message_id, message)
            pending.edits.pop(message_id, None)
        while pending.rolls:
            # Removed before the edit, so that a spend that arrives meanwhile queues it again.
            step_id = pending.rolls.pop()
            try:
                message_id, shown = await self.roll_message(pending, step_id)
                if message_id and shown:
                    await self._edit(pending, message_id, shown)
                if step_id not in pending.rolls:
                    self._store.steps.mark_stale([step_id], False)
            except BaseException:
                pending.rolls.add(step_id)
                raise
        for fight in list(pending.fights.values()):
            step = fight.latest_step
            # A reply in flight may post the card or the tracker itself, and there must not be two.
            if not pending.replying:
                with _unless_rejected(pending):
                    if unsure:
                        await self._live_messages.find_card(fight)
                    await self._live_messages.refresh_card(fight)
            if fight.record.message_ids.tracker or not pending.replying:
                await self._live_messages.refresh_tracker(fight)
            if fight.latest_step == step and not pending.replying:
                del pending.fights[fight.record.id]
                self._store.encounters.mark_shown(fight.record.id, step or 2**62)

    async def _edit(self, pending: Pending, message_id: int, message: Message) -> None:
        with _unless_rejected(pending):
            await self._messages.edit(pending.channel_id, message_id, message)

    async def _deliver_late(self, pending: Pending, unsure: bool) -> None:
        pending.late = False
        try:
            # Under the lock no step can appear between noting the replies in flight and reading the list.
            async with self._channels.lock(pending.channel_id):
                replying = set(pending.replying)
                undelivered = await self._store.steps.undelivered(pending.channel_id)
            # A reply may have failed while the list was read.
            lookup = Lookup(self._messages, self._store) if unsure or pending.unsure else None
            for step in undelivered:
                if step.id not in replying:
                    await self._deliver(step, lookup)
        except BaseException:
            pending.late = True
            raise

    async def _deliver(self, step: Step, lookup: Lookup | None) -> None:
        message = await self._draw(step, step.events)
        try:
            message_id = await self._post_once(step, message, lookup) if message else 0
        except discord.HTTPException as error:
            # One message that Discord will never take, as under AutoMod, must not hold up the rest.
            locked_out = error.status == 403 and discord.utils.utcnow().timestamp() - step.at > GIVE_UP_SECONDS
            if error.status != 400 and error.code not in GONE_CODES and not locked_out:
                raise
            log.warning("Step %d can't be delivered, and stays in the log: %s", step.id, error)
            message_id = 0
        self._store.replies.mark_delivered(step.id, message_id)

    async def _post_once(self, step: Step, message: Message, lookup: Lookup | None) -> int:
        fight = (await self._channels.get(step.channel_id)).live
        card_id = fight.record.message_ids.card if fight else 0
        if lookup and (found := await lookup.message_showing(step, message, card_id)):
            return found
        await self._messages.without_muted_pings(message)
        return await self._messages.post(step.channel_id, message, card_id, nonce_of(step))

    async def _give_up(self, pending: Pending, error: discord.HTTPException) -> None:
        """Retrying won't help. What is outstanding waits for the next step here, unless the channel is gone."""

        if error.code in GONE_CODES:
            for fight in pending.fights.values():
                self._store.encounters.mark_shown(fight.record.id, 2**62)
            pending.fights, pending.edits, pending.rolls = {}, {}, set()
        else:
            await self._messages.advise(pending.channel_id)


def nonce_of(step: Step) -> str:
    """Discord drops a second channel message with the same nonce, for a few minutes."""
    return f"step{step.id}"


@contextmanager
def _unless_rejected(pending: Pending) -> Iterator[None]:
    """A message that Discord will never take must not hold up the tracker."""
    try:
        yield
    except discord.HTTPException as error:
        if error.status != 400:
            raise
        log.warning("Discord rejected a message in channel %d: %s", pending.channel_id, error)
