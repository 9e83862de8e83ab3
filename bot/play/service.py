"""One step of play: lock the channel, load it, run the request's handler, commit."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import json
from msgspec.structs import replace

from bot.play.channels import Channel, Channels, Fight
from bot.play.handlers import between_fights, group_checks
from bot.play.handlers.registry import HANDLERS
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin, SavedData
from bot.play.submission import Submission
from bot.play.universes import Ruleset
from bot.rules.dice.source import Dice, FirstFaces
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Context, Resolution
from bot.rules.engine import resolver
from bot.rules.model.events import Event
from bot.rules.model.requests import Begin, Request
from bot.rules.model.state import Encounter
from bot.store.commit import NewState
from bot.store.documents import Player
from bot.store.encounters import Record
from bot.store.steps import Step
from bot.store.store import Store


@dataclass(slots=True)
class Applied:
    """A step that is on disk."""

    step: Step
    request: Request
    game: Game
    before: Encounter | None
    after: Encounter | None
    fight: Fight | None = None
    """Set if the step changed the encounter."""
    discreet: bool = False
    """Whether the command's options would give away someone concealed."""
    redraw: set[int] = field(default_factory=set)
    withdrawn: Fight | None = None
    remind_at: float | None = None


class PlayService:
    def __init__(
        self, store: Store, saved_data: SavedData, channels: Channels, dice: Dice, now: Callable[[], float]
    ) -> None:
        self._store = store
        self._saved_data = saved_data
        self._channels = channels
        self._dice = dice
        self.now = now
        self._last_step = 0

    async def start(self) -> None:
        self._last_step = await self._store.steps.highest_id()

    async def apply(self, origin: Origin, request: Request, ruleset: Ruleset | None = None) -> Applied:
        """Plays one step. `ruleset` is for an imported encounter, which brings its own."""
        async with self._channels.lock(origin.channel_id):
            channel = await self._channels.get_locked(origin.channel_id)
            submission = await self._submission(origin, channel, request, ruleset)
            if origin.fight and not between_fights.applies(channel, request):
                # The request answers a prompt, which holds only for the encounter and turn that it was made in.
                resolver.require_current(submission.state, Request(fight=origin.fight, turn=origin.turn))
            pending_step = await HANDLERS[type(request)](submission, request)
            if pending_step.changed or pending_step.moved_to:
                await group_checks.follow_control(submission, pending_step)
            return await self._commit(submission, request, pending_step)

    async def note(self, origin: Origin, events: list[Event], passed_to_gm: int = 0) -> Applied:
        """Logs something that changes no encounter. `passed_to_gm` is a prompt that waits for the GM from now on."""
        async with self._channels.lock(origin.channel_id):
            submission = await self._submission(origin, await self._channels.get_locked(origin.channel_id), Request())
            pending_step = submission.log_only(events)
            pending_step.writes.passed_to_gm = passed_to_gm
            return await self._commit(submission, Request(), pending_step)

    async def rehearsal(self, origin: Origin, request: Request) -> Resolution:
        """A resolution for looking things up by the rules. Nothing done in it is kept."""
        channel = await self._channels.get(origin.channel_id)
        submission = await self._submission(origin, channel, request)
        state = channel.live.state if channel.live else None
        resolution = Resolution(submission.ruleset.game, state, request, submission.context)
        resolution.context.dice, resolution.rehearsing = FirstFaces(), True
        return resolution

    async def _submission(
        self, origin: Origin, channel: Channel, request: Request, ruleset: Ruleset | None = None
    ) -> Submission:
        if not ruleset:
            fight, named = channel.live, request.universe if isinstance(request, Begin) else ""
            ruleset = fight.ruleset if fight else await self._saved_data.universe(origin, named)
        self._last_step += 1
        submission = Submission(
            origin=origin,
            channel=channel,
            ruleset=ruleset,
            context=Context(origin.actor, self._dice, self._last_step, self.now(), channel.last_roll, origin.waiver),
            store=self._store,
            saved_data=self._saved_data,
            channels=self._channels,
        )
        await submission.use_ruleset(ruleset)
        return submission

    async def _commit(self, submission: Submission, request: Request, pending_step: PendingStep) -> Applied:
        """Writes the step, and only then changes what is held in memory."""
        origin, channel, step_id = submission.origin, submission.channel, submission.context.step
        before, after, writes = pending_step.before, pending_step.after, pending_step.writes
        fight, state, writes.token = None, None, origin.token
        if after and (pending_step.moved_to or pending_step.changed):
            fight = pending_step.fight or channel.fight
            if not fight or fight.record.id != after.id:
                first = Record(after.id, origin.guild_id, origin.channel_id, pending_step.ruleset.digest)
                fight = Fight(first, pending_step.ruleset, ended=False, window=0)
            depth = fight.record.depth + 1
            record = pending_step.moved_to or replace(fight.record, depth=depth, top=depth, step_id=step_id)
            record.state = json.encode(after)
            state = NewState(record, before, after, pending_step.ruleset.data)
        step = Step(
            id=step_id,
            guild_id=origin.guild_id,
            channel_id=origin.channel_id,
            encounter_id=after.id if after and (state or after.phase != "ended") else 0,
            user_id=origin.actor.id,
            at=self.now(),
            events=pending_step.events,
            last_roll=pending_step.last_roll,
            about=pending_step.about,
        )
        users = await self._store.commit(
            step, writes, state, interaction_id=origin.interaction_id, prompt=origin.prompt
        )
        for user in users:
            self._saved_data.forget(Player, user)
        channel.last_roll = pending_step.last_roll
        if fight and state:
            fight.record, fight.ended = state.record, state.after.phase == "ended"
            fight.window, fight.latest_step = state.after.window, step_id
            channel.fight, channel.unreadable = fight, False
            self._channels.keep_decoded(state.record, state.after)
        return Applied(
            step,
            request,
            pending_step.ruleset.game,
            before,
            after,
            fight=fight,
            discreet=pending_step.discreet,
            redraw=writes.redraw,
            withdrawn=pending_step.withdrawn,
            remind_at=writes.remind_at,
        )
