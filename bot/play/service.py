"""The middle of the one path: load, resolve, commit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from sqlite3 import Connection

from msgspec import json
from msgspec.structs import replace

from bot.play import reveal
from bot.play.amend import AmendHandler
from bot.play.channels import Channel, Channels, Fight, no_fight
from bot.play.group_checks import GroupChecks
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin, SavedData
from bot.play.undo import UndoHandler
from bot.play.universes import Edition
from bot.rules.dice.source import Dice, FirstFaces
from bot.rules.encounter import harm_writeback
from bot.rules.encounter.clock import answered, due_at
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
from bot.store import documents, encounters, ledger, overlap, prompts, steps
from bot.store import group_checks as stored_calls
from bot.store.database import Database
from bot.store.documents import Player
from bot.store.encounters import Record
from bot.store.steps import Step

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
        self, database: Database, saved_data: SavedData, channels: Channels, dice: Dice, now: Callable[[], float]
    ) -> None:
        self._database = database
        self._saved_data = saved_data
        self._channels = channels
        self._rewind = UndoHandler(database, saved_data, channels)
        self._amending = AmendHandler(database, saved_data)
        self._calling = GroupChecks(database, channels)
        self._dice = dice
        self.now = now
        self._last_step = 0

    async def start(self) -> None:
        self._last_step = await self._database.run(steps.highest_id)

    async def apply(self, origin: Origin, request: Request, edition: Edition | None = None) -> Applied:
        async with self._channels.lock(origin.channel_id):
            table = await self._channels.get_locked(origin.channel_id)
            if isinstance(request, r.Recover) or (not table.live and between_fights.is_between_fights(request)):
                return await self._between_fights(origin, table, request)
            if origin.fight:
                state = table.fight.state if table.fight else None
                resolver.require_current(state, Request(fight=origin.fight, turn=origin.turn))
            edition = edition or await self._edition(origin, table, request)
            context = await self._context(origin, edition.game, table, request)
            pending_step = await self._draft(origin, table, edition, request, context)
            if pending_step.changed or pending_step.moved_to:
                await self._calling.follow_lending(origin, pending_step)
            return await self._commit(origin, table, request, context.step, pending_step)

    async def _draft(
        self, origin: Origin, table: Channel, edition: Edition, request: Request, context: Context
    ) -> PendingStep:
        if type(request) in resolver.HANDLERS:
            return await self._play(origin, table, edition, request, context)
        match request:
            case r.Undo():
                return await self._rewind.undo(origin, table, edition, request, context)
            case r.Amend():
                return await self._amending.amend(origin, table.live, edition, request, context)
            case r.RevealRoll():
                return await reveal.reveal(self._database, self._channels, origin, table, edition, request)
            case r.CloseCall():
                return await self._calling.close(origin, _aside(table, edition, []), request)
        assert isinstance(request, r.RemindCall)
        return await self._calling.remind(origin, _aside(table, edition, []), request)

    async def _play(
        self, origin: Origin, table: Channel, edition: Edition, request: Request, context: Context
    ) -> PendingStep:
        if not table.fight and not isinstance(request, NEEDS_NO_ENCOUNTER):
            raise no_fight(table)
        before = table.fight.state if table.fight else None
        if isinstance(request, r.Check) and request.call:
            request = await self._calling.answer(origin, before, request)
        if isinstance(request, r.RollPost) and await self._database.run(steps.any_about, request.message):
            raise Refusal("That post has already been rolled.")
        if isinstance(request, r.Tick) and before:
            asked = await self._database.run(prompts.with_the_gm, origin.channel_id, before)
            context.asking = [prompt.actor.id for prompt in asked.values()]
        try:
            pending_step = _resolve(table, edition, before, request, context)
        except OtherGame as other:
            if table.live or (isinstance(request, r.Check) and request.call):
                raise
            return await self._play_at_home(origin, table, request, context, other)
        if origin.waiver and origin.waiver.gm.id != origin.actor.id:
            pending_step.events.append(answered(origin.actor.id))
        if isinstance(request, r.End | r.Remove) and before and pending_step.after:
            leaving = [
                who for who in harm_writeback.out_of(pending_step.after) if who.brought and before.combatant(who.id)
            ]
            await self._database.run(overlap.split_harm, pending_step.after, leaving, context.step)
        if isinstance(request, r.Join) and pending_step.after:
            told = {event.who.id for event in pending_step.events if event.who}
            if joined := next((w.character for w in pending_step.after.combatants if w.id in told and w.character), 0):
                pending_step.edit_player = lambda player: player.play(joined, origin.channel_id)
        if isinstance(request, r.Tick) and table.fight and not any(isinstance(e, Did) for e in pending_step.events):
            # A reminder is nothing to undo, and must not come between a player and their own latest step.
            pending_step.moved_to = replace(table.fight.record)
        return pending_step

    async def _play_at_home(
        self, origin: Origin, table: Channel, request: Request, context: Context, other: OtherGame
    ) -> PendingStep:
        """Between fights a character rolls by their own game, whichever the channel's is."""
        home = await self._saved_data.home_of(origin, other.character)
        context = replace(await self._context(origin, home.game, table, request), step=context.step)
        try:
            return _resolve(table, home, None, request, context)
        except Foreign:
            raise other from None

    async def note(self, origin: Origin, events: list[Event], *also: Callable[[Connection], object]) -> Applied:
        """Logs and delivers something that changes no encounter."""
        async with self._channels.lock(origin.channel_id):
            table = await self._channels.get_locked(origin.channel_id)
            pending_step = _aside(table, await self._edition(origin, table, Request()), events)
            pending_step.also += also
            return await self._commit(origin, table, Request(), self._next_step(), pending_step)

    async def rehearsal(self, origin: Origin, request: Request) -> Resolution:
        """A resolution for looking things up by the rules. Nothing done in it is kept."""
        table = await self._channels.get(origin.channel_id)
        game = (await self._edition(origin, table, request)).game
        context = await self._context(origin, game, table, request)
        resolution = Resolution(game, table.live.state if table.live else None, request, context)
        resolution.context.dice, resolution.rehearsing = FirstFaces(), True
        return resolution

    async def _context(self, origin: Origin, game: Game, table: Channel, request: Request) -> Context:
        saved_data, key = self._saved_data, game.universe.extends
        saved = (await saved_data.read(Player, origin.actor.id)).characters
        return Context(
            origin.actor,
            self._dice,
            self._next_step(),
            self.now(),
            table.last_roll,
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

    async def _edition(self, origin: Origin, table: Channel, request: Request) -> Edition:
        if fight := table.live:
            return fight.edition
        return await self._saved_data.universe(origin, request.universe if isinstance(request, r.Begin) else "")

    async def _between_fights(self, origin: Origin, table: Channel, request: Request) -> Applied:
        """Harm and healing for the actor's saved characters, outside any fight."""
        characters = (await self._saved_data.read(Player, origin.actor.id)).characters
        about = 0
        if isinstance(request, r.Recover):
            step = next(iter(await self._database.run(steps.latest_rolls, origin.channel_id, origin.actor.id, 1)), None)
            if not step or request.step not in (0, step.id):
                raise Refusal("Only the Boons of your latest check can be spent.")
            if len(await self._database.run(steps.with_spends, origin.channel_id, step.id)) > 1:
                raise Refusal("That check's Boons are already spent.")
            request, about = between_fights.recovery(step.rolls[-1], characters), step.id
        assert isinstance(request, between_fights.BetweenFights)
        character = between_fights.named(characters, request)
        if not character:
            raise (
                no_fight(table)
                if table.unreadable
                else Refusal(
                    "There is no encounter here, and between fights only its own player can change a saved character."
                )
            )
        edition = await self._saved_data.home_of(origin, character)
        context = await self._context(origin, edition.game, table, request)
        events, change = between_fights.resolve(edition.game, character, request, context)
        pending_step = PendingStep(edition, None, None, events, table.last_roll, about=about)
        pending_step.also.append(lambda db: ledger.enter(db, origin.actor.id, character.id, change, context.step))
        applied = await self._commit(origin, table, request, context.step, pending_step)
        self._saved_data.forget(Player, origin.actor.id)
        return applied

    async def _commit(
        self, origin: Origin, table: Channel, request: Request, step_id: int, pending_step: PendingStep
    ) -> Applied:
        before, after, fight = pending_step.before, pending_step.after, pending_step.fight or table.fight
        record = None
        if after and (pending_step.moved_to or pending_step.changed):
            if not fight or fight.record.id != after.id:
                record = Record(after.id, origin.guild_id, origin.channel_id, pending_step.edition.digest)
                fight = Fight(record, pending_step.edition, False, 0)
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

        remind_at = group_checks.remind_at(after, step.at) if isinstance(request, r.CallForCheck) else None

        def write(db: Connection) -> set[int]:
            steps.insert(db, step, origin.interaction_id, pending_step.replay)
            prompts.use(db, origin.prompt)
            for also in pending_step.also:
                also(db)
            if remind_at:
                stored_calls.create(db, step, remind_at)
            for subject in filter(None, {step.about, *pending_step.redraw}):
                stored_calls.refresh(db, subject)
            if pending_step.redraw:
                steps.mark_stale(db, pending_step.redraw, True)
            if pending_step.edit_player:
                documents.change(db, Player, origin.actor.id, pending_step.edit_player)
            if not record or not after:
                return set()
            if record.depth == 0:
                documents.save_universe(db, pending_step.edition.digest, pending_step.edition.data)
            encounters.save(db, record, step_id, after.phase == "ended", due_at(after))
            was = harm_writeback.due(before) if before and before.id == after.id else {}
            return ledger.settle(db, after.id, was, harm_writeback.due(after), step_id)

        for keeper in await self._database.run(write) | ({origin.actor.id} if pending_step.edit_player else set()):
            self._saved_data.forget(Player, keeper)
        table.last_roll = pending_step.last_roll
        applied = Applied(
            step,
            request,
            pending_step.edition.game,
            before,
            after,
            None,
            pending_step.discreet,
            pending_step.redraw,
            pending_step.withdrawn,
            remind_at,
        )
        if record and fight and after:
            fight.record, fight.ended = record, after.phase == "ended"
            fight.window, fight.latest_step = after.window, step_id
            table.fight = applied.fight = fight
            table.unreadable = False
        return applied


def _aside(table: Channel, edition: Edition, events: list[Event]) -> PendingStep:
    """A step that changes no encounter."""
    state = table.fight.state if table.fight else None
    return PendingStep(edition, state, state, events, table.last_roll)


def _resolve(
    table: Channel, edition: Edition, before: Encounter | None, request: Request, context: Context
) -> PendingStep:
    outcome = resolver.resolve(edition.game, before, request, context)
    pending_step = PendingStep(
        edition, before, outcome.state, outcome.events, outcome.last_roll, None, outcome.about, outcome.changed
    )
    pending_step.discreet = outcome.discreet
    # Nothing comes before an encounter's first step, so that one is never played again.
    if not isinstance(request, r.Begin | Resume):
        base = table.fight.record.depth if table.fight and outcome.changed else None
        pending_step.replay = Replay(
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
