"""The one sender of all that is not an immediate reply: late steps, the turn card and the tracker.

It works channel by channel from what the database says is outstanding, so a restart loses none of it.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import discord

from bot.boards import Boards
from bot.call import SEND_ERRORS
from bot.render import replies
from bot.render.message import Message
from bot.render.pools import Emojis
from bot.rules.events import Event
from bot.rules.scene import Actor
from bot.shelf import Origin
from bot.store import encounters, steps
from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.steps import Step
from bot.tables import Fight, Tables

RETRY_SECONDS = (6, 15, 60, 300, 900)
PATIENCE_SECONDS = 86400
GONE_CODES = (10003, 10004)
ADVICE = (
    "I can't post or edit messages here, so the tracker is out of date. The fight itself is saved."
    " `/doctor` names what is missing; a locked thread needs unlocking."
)
log = logging.getLogger(__name__)


@dataclass(slots=True)
class Errands:
    """What one channel is waiting for."""

    guild_id: int
    channel_id: int
    replying: set[int] = field(default_factory=set)
    """Steps whose own interaction is still trying to deliver them."""
    late: bool = False
    fights: dict[int, Fight] = field(default_factory=dict)
    edits: dict[int, Message] = field(default_factory=dict)
    rolls: set[int] = field(default_factory=set)
    hook: discord.Webhook | None = None
    """The latest interaction here, whose follow-ups need no channel permission."""
    worker: asyncio.Task[None] | None = None
    backing_off: bool = False

    @property
    def waiting(self) -> bool:
        return bool(self.late or self.fights or self.edits or self.rolls)


class Courier:
    def __init__(
        self, client: discord.Client, database: Database, tables: Tables, boards: Boards, emojis: Emojis, settle: float
    ) -> None:
        self._client = client
        self._database = database
        self._tables = tables
        self._boards = boards
        self._emojis = emojis
        self._settle = settle
        self._errands: dict[int, Errands] = {}
        self._advised: set[int] = set()

    def errands(self, guild_id: int, channel_id: int) -> Errands:
        if channel_id not in self._errands:
            self._errands[channel_id] = Errands(guild_id, channel_id)
        return self._errands[channel_id]

    def dispatch(self, errands: Errands) -> None:
        """Gets the waiting errands done soon. New activity cuts a back-off short."""
        if errands.worker and errands.backing_off:
            errands.worker.cancel()
            errands.worker, errands.backing_off = None, False
        if errands.waiting and not errands.worker:
            errands.worker = asyncio.create_task(self._work(errands))
        elif not errands.worker and not errands.replying:
            self._errands.pop(errands.channel_id, None)

    async def resume(self) -> None:
        """Picks up whatever the last run left undone."""
        for guild_id, channel_id in await self._database.run(steps.undelivered_channels):
            self.errands(guild_id, channel_id).late = True
        for guild_id, channel_id, step_id in await self._database.run(steps.stale):
            self.errands(guild_id, channel_id).rolls.add(step_id)
        for record in await self._database.run(encounters.unshown):
            current = (await self._tables.get(record.channel_id)).fight
            if fight := current if current and current.record.id == record.id else await self._tables.open(record):
                self.errands(record.guild_id, record.channel_id).fights[record.id] = fight
        for errands in list(self._errands.values()):
            self.dispatch(errands)

    def redraw(self, fight: Fight) -> None:
        errands = self.errands(fight.record.guild_id, fight.record.channel_id)
        errands.fights[fight.record.id] = fight
        self.dispatch(errands)

    async def finish(self, seconds: float) -> None:
        """Gives errands under way a moment to complete; the rest wait on disk for the next start."""
        workers = {e.worker: e.backing_off for e in self._errands.values() if e.worker}
        if active := [worker for worker, backing_off in workers.items() if not backing_off]:
            await asyncio.wait(active, timeout=seconds)
        for worker in workers:
            worker.cancel()

    async def roll_message(self, errands: Errands, step_id: int) -> tuple[int, Message | None]:
        """The id of a roll's or a roll request's message, and how it should read with its spends or answers."""
        found = await self._database.run(steps.with_spends, errands.channel_id, step_id)
        if not found or found[0].id != step_id:
            return 0, None
        step = found[0]
        roll = await self._database.run(steps.get, step.channel_id, step.about) if step.about else None
        if roll and roll.message_id == step.message_id:
            # A spend that was tapped has no message but its roll's.
            return 0, None
        return step.message_id or 0, await self._drawn(step, [event for each in found for event in each.events])

    async def _drawn(self, step: Step, events: list[Event]) -> Message | None:
        fight = (await self._tables.get(step.channel_id)).fight
        if fight and (fight.record.id == step.encounter_id or (not fight.ended and not step.rolls)):
            game, state = fight.game, fight.state
        else:
            game, state = await self._tables.game(Origin(Actor(0, ""), step.guild_id, step.channel_id)), None
        message = replies.public(game, state, step.id, events, self._emojis)
        return message if step.stands or not message else replies.taken_back(message, amended=not step.undone)

    async def _work(self, errands: Errands) -> None:
        failures = 0
        while errands.waiting:
            # The pause lets a burst of changes become one edit.
            await asyncio.sleep(self._settle)
            try:
                await self._run(errands)
            except (*SEND_ERRORS, StoreError) as error:
                log.warning("Delivery to channel %d failed: %s", errands.channel_id, error)
                if isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429:
                    await self._give_up(errands, error)
                    break
                errands.backing_off = True
                await asyncio.sleep(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
                errands.backing_off, failures = False, failures + 1
            except Exception:
                log.exception("Delivery to channel %d broke", errands.channel_id)
                break
            else:
                if errands.replying:
                    break
        errands.worker = None
        if not errands.waiting and not errands.replying:
            self._errands.pop(errands.channel_id, None)

    async def _run(self, errands: Errands) -> None:
        async def post(message: Message) -> int:
            return await self._post(errands, message)

        if errands.late:
            await self._deliver_late(errands)
        while errands.edits:
            message_id, message = next(iter(errands.edits.items()))
            await self._tidy(errands, message_id, message)
            errands.edits.pop(message_id, None)
        while errands.rolls:
            # Taken off first, so that a spend during the edit puts it back on.
            step_id = errands.rolls.pop()
            try:
                message_id, shown = await self.roll_message(errands, step_id)
                if message_id and shown:
                    await self._tidy(errands, message_id, shown)
                if step_id not in errands.rolls:
                    self._database.later(steps.mark_stale, [step_id], False)
            except BaseException:
                errands.rolls.add(step_id)
                raise
        for fight in list(errands.fights.values()):
            step = fight.latest_step
            # A reply on its way may be carrying the card or the tracker itself.
            if not errands.replying:
                with _unless_rejected(errands):
                    await self._boards.refresh_card(fight, fight.state, post)
            if fight.record.board.tracker or not errands.replying:
                await self._boards.refresh_tracker(fight, post)
            if fight.latest_step == step and not errands.replying:
                del errands.fights[fight.record.id]
                self._database.later(encounters.mark_shown, fight.record.id, step or 2**62)

    async def _tidy(self, errands: Errands, message_id: int, message: Message) -> None:
        with _unless_rejected(errands):
            await self._boards.edit(errands.channel_id, message_id, message)

    async def _deliver_late(self, errands: Errands) -> None:
        errands.late = False
        try:
            # Under the lock no step can appear between noting the replies in flight and reading the list.
            async with self._tables.lock(errands.channel_id):
                replying = set(errands.replying)
                undelivered = await self._database.run(steps.undelivered, errands.channel_id)
            for step in undelivered:
                if step.id not in replying:
                    await self._deliver(errands, step)
        except BaseException:
            errands.late = True
            raise

    async def _deliver(self, errands: Errands, step: Step) -> None:
        message = await self._drawn(step, step.events)
        try:
            message_id = (
                await self._post(errands, await self._boards.quieted(message), f"step{step.id}") if message else 0
            )
        except discord.HTTPException as error:
            # One message that Discord will never take, as under AutoMod, must not hold up the rest.
            shut_out = error.status == 403 and discord.utils.utcnow().timestamp() - step.at > PATIENCE_SECONDS
            if error.status != 400 and error.code not in GONE_CODES and not shut_out:
                raise
            log.warning("Step %d can't be delivered, and stays in the log: %s", step.id, error)
            message_id = 0
        self._database.later(steps.mark_delivered, step.id, message_id)

    async def _post(self, errands: Errands, message: Message, nonce: str = "") -> int:
        channel = self._client.get_partial_messageable(errands.channel_id)
        await self._boards.gate.take_turn()
        fields = message.to_send()
        if nonce:
            fields["nonce"] = nonce
        try:
            sent = await channel.send(**fields)
        except (discord.Forbidden, discord.NotFound):
            if not errands.hook:
                raise
            sent = await errands.hook.send(**message.to_send(), wait=True)
        return int(sent.id)

    async def _give_up(self, errands: Errands, error: discord.HTTPException) -> None:
        """Retrying won't help. What is outstanding waits for the next step here, unless the channel is gone."""
        hook, errands.hook = errands.hook, None
        if error.code in GONE_CODES:
            for fight in errands.fights.values():
                self._database.later(encounters.mark_shown, fight.record.id, 2**62)
            errands.fights, errands.edits, errands.rolls = {}, {}, set()
        elif hook and errands.channel_id not in self._advised:
            self._advised.add(errands.channel_id)
            try:
                await hook.send(ADVICE, ephemeral=True)
            except SEND_ERRORS:
                self._advised.discard(errands.channel_id)


@contextmanager
def _unless_rejected(errands: Errands) -> Iterator[None]:
    """A message that Discord will never take must not hold up the tracker."""
    try:
        yield
    except discord.HTTPException as error:
        if error.status != 400:
            raise
        log.warning("Discord rejected a message in channel %d: %s", errands.channel_id, error)
