"""The middle of the one path: load, resolve, commit."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import json
from msgspec.structs import replace

from bot.play import reveal
from bot.play.amend import AmendHandler
from bot.play.channels import Channel, Channels, Fight, no_fight
from bot.play.group_checks import GroupChecks
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin, SavedData
from bot.play.undo import UndoHandler
from bot.play.universes import Ruleset
from bot.rules.dice.source import Dice, FirstFaces
from bot.rules.encounter import harm_writeback
from bot.rules.encounter.clock import answered
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Context, OtherGame, Resolution
from bot.rules.encounter.transfer import Resume
from bot.rules.engine import between_fights, group_checks, history, resolver
from bot.rules.engine.history import Replay
from bot.rules.errors import Foreign, Refusal
from bot.rules.games import GAMES
from bot.rules.model import requests as r
from bot.rules.model.events import Did, Event
from bot.rules.model.requests import Request, encode_request
from bot.rules.model.state import Encounter
from bot.store.commit import NewState
from bot.store.documents import Player
from bot.store.encounters import Record
from bot.store.steps import Step
from bot.store.store import Store

NEEDS_NO_ENCOUNTER = (r.Roll, r.Check, r.Attack, r.Begin, Resume, r.CallForCheck, r.RollPost)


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
        self._rewind = UndoHandler(store, saved_data, channels)
        self._amending = AmendHandler(store, saved_data)
        self._calling = GroupChecks(store, channels)
        self._dice = dice
        self.now = now
        self._last_step = 0

    async def start(self) -> None:
        self._last_step = await self._store.steps.highest_id()

    async def apply(self, origin: Origin, request: Request, ruleset: Ruleset | None = None) -> Applied:
        async with self._channels.lock(origin.channel_id):
            channel = await self._channels.get_locked(origin.channel_id)
            if isinstance(request, r.Recover) or (not channel.live and between_fights.is_between_fights(request)):
                return await self._between_fights(origin, channel, request)
            if origin.fight:
                state = channel.fight.state if channel.fight else None
                resolver.require_current(state, Request(fight=origin.fight, turn=origin.turn))
            ruleset = ruleset or await self._edition(origin, channel, request)
            context = await self._context(origin, ruleset.game, channel, request)
            pending_step = await self._draft(origin, channel, ruleset, request, context)
            if pending_step.changed or pending_step.moved_to:
                await self._calling.follow_lending(origin, pending_step)
            return await self._commit(origin, channel, request, context.step, pending_step)

    async def _draft(
        self, origin: Origin, channel: Channel, ruleset: Ruleset, request: Request, context: Context
    ) -> PendingStep:
        if type(request) in resolver.HANDLERS:
            return await self._play(origin, channel, ruleset, request, context)
        match request:
            case r.Undo():
                return await self._rewind.undo(origin, channel, ruleset, request, context)
            case r.Amend():
                return await self._amending.amend(origin, channel.live, ruleset, request, context)
            case r.RevealRoll():
                return await reveal.reveal(self._store, self._channels, origin, channel, ruleset, request)
            case r.CloseCall():
                return await self._calling.close(origin, _aside(channel, ruleset, []), request)
        assert isinstance(request, r.RemindCall)
        return await self._calling.remind(origin, _aside(channel, ruleset, []), request)

    async def _play(
        self, origin: Origin, channel: Channel, ruleset: Ruleset, request: Request, context: Context
    ) -> PendingStep:
        if not channel.fight and not isinstance(request, NEEDS_NO_ENCOUNTER):
            raise no_fight(channel)
        before = channel.fight.state if channel.fight else None
        if isinstance(request, r.Check) and request.call:
            request = await self._calling.answer(origin, before, request)
        if isinstance(request, r.RollPost) and await self._store.steps.any_about(request.message):
            raise Refusal("That post has already been rolled.")
        if isinstance(request, r.Tick) and before:
            asked = await self._store.prompts.with_the_gm(origin.channel_id, before)
            context.asking = [prompt.actor.id for prompt in asked.values()]
        try:
            pending_step = _resolve(channel, ruleset, before, request, context)
        except OtherGame as other:
            if channel.live or (isinstance(request, r.Check) and request.call):
                raise
            return await self._play_at_home(origin, channel, request, context, other)
        if origin.waiver and origin.waiver.gm.id != origin.actor.id:
            pending_step.events.append(answered(origin.actor.id))
        if isinstance(request, r.End | r.Remove) and before and pending_step.after:
            leaving = [
                who for who in harm_writeback.out_of(pending_step.after) if who.brought and before.combatant(who.id)
            ]
            await self._store.ledger.split_harm(pending_step.after, leaving, context.step)
        if isinstance(request, r.Join) and pending_step.after:
            told = {event.who.id for event in pending_step.events if event.who}
            if joined := next((w.character for w in pending_step.after.combatants if w.id in told and w.character), 0):
                pending_step.writes.chosen_character = joined
        if isinstance(request, r.Tick) and channel.fight and not any(isinstance(e, Did) for e in pending_step.events):
            # A reminder is nothing to undo, and must not come between a player and their own latest step.
            pending_step.moved_to = replace(channel.fight.record)
        return pending_step

    async def _play_at_home(
        self, origin: Origin, channel: Channel, request: Request, context: Context, other: OtherGame
    ) -> PendingStep:
        """Between fights a character rolls by their own game, whichever the channel's is."""
        home = await self._saved_data.home_of(origin, other.character)
        context = replace(await self._context(origin, home.game, channel, request), step=context.step)
        try:
            return _resolve(channel, home, None, request, context)
        except Foreign:
            raise other from None

    async def note(self, origin: Origin, events: list[Event], passed_to_gm: int = 0) -> Applied:
        """Logs and delivers something that changes no encounter."""
        async with self._channels.lock(origin.channel_id):
            channel = await self._channels.get_locked(origin.channel_id)
            pending_step = _aside(channel, await self._edition(origin, channel, Request()), events)
            pending_step.writes.passed_to_gm = passed_to_gm
            return await self._commit(origin, channel, Request(), self._next_step(), pending_step)

    async def rehearsal(self, origin: Origin, request: Request) -> Resolution:
        """A resolution for looking things up by the rules. Nothing done in it is kept."""
        channel = await self._channels.get(origin.channel_id)
        game = (await self._edition(origin, channel, request)).game
        context = await self._context(origin, game, channel, request)
        resolution = Resolution(game, channel.live.state if channel.live else None, request, context)
        resolution.context.dice, resolution.rehearsing = FirstFaces(), True
        return resolution

    async def _context(self, origin: Origin, game: Game, channel: Channel, request: Request) -> Context:
        saved_data, key = self._saved_data, game.universe.extends
        saved = (await saved_data.read(Player, origin.actor.id)).characters
        return Context(
            origin.actor,
            self._dice,
            self._next_step(),
            self.now(),
            channel.last_roll,
            origin.waiver,
            characters=await saved_data.characters(origin, key),
            library=await saved_data.library(origin, key),
            other_characters=[
                c for other in GAMES if other != key and saved for c in await saved_data.characters(origin, other)
            ],
            other_adversaries=await saved_data.other_adversaries(origin, key) if isinstance(request, r.Add) else [],
        )

    def _next_step(self) -> int:
        self._last_step += 1
        return self._last_step

    async def _edition(self, origin: Origin, channel: Channel, request: Request) -> Ruleset:
        if fight := channel.live:
            return fight.ruleset
        return await self._saved_data.universe(origin, request.universe if isinstance(request, r.Begin) else "")

    async def _between_fights(self, origin: Origin, channel: Channel, request: Request) -> Applied:
        """Harm and healing for the actor's saved characters, outside any fight."""
        characters = (await self._saved_data.read(Player, origin.actor.id)).characters
        about = 0
        if isinstance(request, r.Recover):
            step = next(iter(await self._store.steps.latest_rolls(origin.channel_id, origin.actor.id, 1)), None)
            if not step or request.step not in (0, step.id):
                raise Refusal("Only the Boons of your latest check can be spent.")
            if len(await self._store.steps.with_spends(origin.channel_id, step.id)) > 1:
                raise Refusal("That check's Boons are already spent.")
            request, about = between_fights.recovery(step.rolls[-1], characters), step.id
        assert isinstance(request, between_fights.BetweenFights)
        character = between_fights.named(characters, request)
        if not character:
            raise (
                no_fight(channel)
                if channel.unreadable
                else Refusal(
                    "There is no encounter here, and between fights only its own player can change a saved character."
                )
            )
        ruleset = await self._saved_data.home_of(origin, character)
        context = await self._context(origin, ruleset.game, channel, request)
        events, change = between_fights.resolve(ruleset.game, character, request, context)
        pending_step = PendingStep(ruleset, None, None, events, channel.last_roll, about=about)
        pending_step.writes.harm = harm_writeback.Claim(origin.actor.id, character.id, change)
        return await self._commit(origin, channel, request, context.step, pending_step)

    async def _commit(
        self, origin: Origin, channel: Channel, request: Request, step_id: int, pending_step: PendingStep
    ) -> Applied:
        before, after, fight = pending_step.before, pending_step.after, pending_step.fight or channel.fight
        record = None
        if after and (pending_step.moved_to or pending_step.changed):
            if not fight or fight.record.id != after.id:
                record = Record(after.id, origin.guild_id, origin.channel_id, pending_step.ruleset.digest)
                fight = Fight(record, pending_step.ruleset, False, 0)
            depth = fight.record.depth + 1
            record = pending_step.moved_to or replace(fight.record, depth=depth, top=depth, step_id=step_id)
            record.state = json.encode(after)
        belongs_to = after.id if after and (record or after.phase != "ended") else 0
        step = Step(
            step_id,
            origin.guild_id,
            origin.channel_id,
            belongs_to,
            origin.actor.id,
            self.now(),
            pending_step.events,
            pending_step.last_roll,
            pending_step.about,
        )

        writes = pending_step.writes
        writes.remind_at = group_checks.remind_at(after, step.at) if isinstance(request, r.CallForCheck) else None
        state = NewState(record, before, after, pending_step.ruleset.data) if record and after else None
        for keeper in await self._store.commit(
            step, writes, state, interaction_id=origin.interaction_id, prompt=origin.prompt
        ):
            self._saved_data.forget(Player, keeper)
        channel.last_roll = pending_step.last_roll
        applied = Applied(
            step,
            request,
            pending_step.ruleset.game,
            before,
            after,
            None,
            pending_step.discreet,
            writes.redraw,
            pending_step.withdrawn,
            writes.remind_at,
        )
        if record and fight and after:
            fight.record, fight.ended = record, after.phase == "ended"
            fight.window, fight.latest_step = after.window, step_id
            channel.fight = applied.fight = fight
            channel.unreadable = False
        return applied


def _aside(channel: Channel, ruleset: Ruleset, events: list[Event]) -> PendingStep:
    """A step that changes no encounter."""
    state = channel.fight.state if channel.fight else None
    return PendingStep(ruleset, state, state, events, channel.last_roll)


def _resolve(
    channel: Channel, ruleset: Ruleset, before: Encounter | None, request: Request, context: Context
) -> PendingStep:
    outcome = resolver.resolve(ruleset.game, before, request, context)
    pending_step = PendingStep(
        ruleset, before, outcome.state, outcome.events, outcome.last_roll, about=outcome.about, changed=outcome.changed
    )
    pending_step.discreet = outcome.discreet
    # Nothing comes before an encounter's first step, so that one is never played again.
    if not isinstance(request, r.Begin | Resume):
        base = channel.fight.record.depth if channel.fight and outcome.changed else None
        pending_step.writes.replay = Replay(
            encode_request(outcome.request),
            context.actor,
            context.step,
            context.last_roll,
            replace(outcome.tape, numbers=[]),
            context.waiver,
            base,
            history.turns_ended(outcome.events),
        )
    return pending_step
