"""The middle of the one path: load, resolve, commit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from sqlite3 import Connection

from msgspec import json
from msgspec.structs import replace

from bot import revealing
from bot.amending import Amending
from bot.calling import Calling
from bot.draft import Draft
from bot.rewind import Rewind
from bot.rules import calls, carry, engine, history, offstage
from bot.rules import requests as r
from bot.rules.dice.source import Dice, FirstFaces
from bot.rules.encounter.clock import answered, due_at
from bot.rules.encounter.state import Encounter
from bot.rules.encounter.transfer import Resume
from bot.rules.errors import Foreign, Refusal
from bot.rules.events import Did, Event
from bot.rules.game import Game
from bot.rules.games import GAMES
from bot.rules.history import Replay
from bot.rules.requests import Request, encode_request
from bot.rules.scene import Context, OtherGame, Scene
from bot.shelf import Origin, Shelf
from bot.store import calls as stored_calls
from bot.store import documents, encounters, ledger, overlap, prompts, steps
from bot.store.database import Database
from bot.store.documents import Player
from bot.store.encounters import Record
from bot.store.steps import Step
from bot.tables import Fight, Table, Tables, no_fight
from bot.universes import Edition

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


class Referee:
    def __init__(self, database: Database, shelf: Shelf, tables: Tables, dice: Dice, now: Callable[[], float]) -> None:
        self._database = database
        self._shelf = shelf
        self._tables = tables
        self._rewind = Rewind(database, shelf, tables)
        self._amending = Amending(database, shelf)
        self._calling = Calling(database, tables)
        self._dice = dice
        self.now = now
        self._last_step = 0

    async def start(self) -> None:
        self._last_step = await self._database.run(steps.highest_id)

    async def apply(self, origin: Origin, request: Request, edition: Edition | None = None) -> Applied:
        async with self._tables.lock(origin.channel_id):
            table = await self._tables.get_locked(origin.channel_id)
            if isinstance(request, r.Recover) or (not table.live and offstage.is_offstage(request)):
                return await self._offstage(origin, table, request)
            if origin.fight:
                state = table.fight.state if table.fight else None
                engine.require_current(state, Request(fight=origin.fight, turn=origin.turn))
            edition = edition or await self._edition(origin, table, request)
            context = await self._context(origin, edition.game, table, request)
            draft = await self._draft(origin, table, edition, request, context)
            if draft.changed or draft.moved_to:
                await self._calling.follow_lending(origin, draft)
            return await self._commit(origin, table, request, context.step, draft)

    async def _draft(self, origin: Origin, table: Table, edition: Edition, request: Request, context: Context) -> Draft:
        if type(request) in engine.HANDLERS:
            return await self._play(origin, table, edition, request, context)
        match request:
            case r.Undo():
                return await self._rewind.undo(origin, table, edition, request, context)
            case r.Amend():
                return await self._amending.amend(origin, table.live, edition, request, context)
            case r.RevealRoll():
                return await revealing.reveal(self._database, self._tables, origin, table, edition, request)
            case r.CloseCall():
                return await self._calling.close(origin, _aside(table, edition, []), request)
        assert isinstance(request, r.RemindCall)
        return await self._calling.remind(origin, _aside(table, edition, []), request)

    async def _play(self, origin: Origin, table: Table, edition: Edition, request: Request, context: Context) -> Draft:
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
            draft = _resolve(table, edition, before, request, context)
        except OtherGame as other:
            if table.live or (isinstance(request, r.Check) and request.call):
                raise
            return await self._play_at_home(origin, table, request, context, other)
        if origin.waiver and origin.waiver.gm.id != origin.actor.id:
            draft.events.append(answered(origin.actor.id))
        if isinstance(request, r.End | r.Remove) and before and draft.after:
            leaving = [who for who in carry.out_of(draft.after) if who.brought and before.combatant(who.id)]
            await self._database.run(overlap.split_harm, draft.after, leaving, context.step)
        if isinstance(request, r.Join) and draft.after:
            told = {event.who.id for event in draft.events if event.who}
            if joined := next((w.character for w in draft.after.combatants if w.id in told and w.character), 0):
                draft.edit_player = lambda player: player.play(joined, origin.channel_id)
        if isinstance(request, r.Tick) and table.fight and not any(isinstance(e, Did) for e in draft.events):
            # A reminder is nothing to undo, and must not come between a player and their own latest step.
            draft.moved_to = replace(table.fight.record)
        return draft

    async def _play_at_home(
        self, origin: Origin, table: Table, request: Request, context: Context, other: OtherGame
    ) -> Draft:
        """Between fights a character rolls by their own game, whichever the channel's is."""
        home = await self._shelf.home_of(origin, other.character)
        context = replace(await self._context(origin, home.game, table, request), step=context.step)
        try:
            return _resolve(table, home, None, request, context)
        except Foreign:
            raise other from None

    async def note(self, origin: Origin, events: list[Event], *also: Callable[[Connection], object]) -> Applied:
        """Logs and delivers something that changes no encounter."""
        async with self._tables.lock(origin.channel_id):
            table = await self._tables.get_locked(origin.channel_id)
            draft = _aside(table, await self._edition(origin, table, Request()), events)
            draft.also += also
            return await self._commit(origin, table, Request(), self._next_step(), draft)

    async def rehearsal(self, origin: Origin, request: Request) -> Scene:
        """A scene for looking things up by the rules. Nothing done in it is kept."""
        table = await self._tables.get(origin.channel_id)
        game = (await self._edition(origin, table, request)).game
        context = await self._context(origin, game, table, request)
        scene = Scene(game, table.live.state if table.live else None, request, context)
        scene.context.dice, scene.rehearsing = FirstFaces(), True
        return scene

    async def _context(self, origin: Origin, game: Game, table: Table, request: Request) -> Context:
        shelf, key = self._shelf, game.universe.extends
        saved = (await shelf.read(Player, origin.actor.id)).characters
        return Context(
            origin.actor,
            self._dice,
            self._next_step(),
            self.now(),
            table.last_roll,
            origin.waiver,
            characters=await shelf.characters(origin, key),
            library=await shelf.library(origin, key),
            other_characters=[
                c for other in GAMES if other != key and saved for c in await shelf.characters(origin, other)
            ],
            other_adversaries=await shelf.other_adversaries(origin, key) if isinstance(request, r.Add) else [],
        )

    def _next_step(self) -> int:
        self._last_step += 1
        return self._last_step

    async def _edition(self, origin: Origin, table: Table, request: Request) -> Edition:
        if fight := table.live:
            return fight.edition
        return await self._shelf.universe(origin, request.universe if isinstance(request, r.Begin) else "")

    async def _offstage(self, origin: Origin, table: Table, request: Request) -> Applied:
        """Harm and healing for the actor's saved characters, outside any fight."""
        characters = (await self._shelf.read(Player, origin.actor.id)).characters
        about = 0
        if isinstance(request, r.Recover):
            step = next(iter(await self._database.run(steps.latest_rolls, origin.channel_id, origin.actor.id, 1)), None)
            if not step or request.step not in (0, step.id):
                raise Refusal("Only the Boons of your latest check can be spent.")
            if len(await self._database.run(steps.with_spends, origin.channel_id, step.id)) > 1:
                raise Refusal("That check's Boons are already spent.")
            request, about = offstage.recovery(step.rolls[-1], characters), step.id
        assert isinstance(request, offstage.Offstage)
        character = offstage.named(characters, request)
        if not character:
            raise (
                no_fight(table)
                if table.unreadable
                else Refusal(
                    "There is no encounter here, and between fights only its own player can change a saved character."
                )
            )
        edition = await self._shelf.home_of(origin, character)
        context = await self._context(origin, edition.game, table, request)
        events, change = offstage.resolve(edition.game, character, request, context)
        draft = Draft(edition, None, None, events, table.last_roll, about=about)
        draft.also.append(lambda db: ledger.enter(db, origin.actor.id, character.id, change, context.step))
        applied = await self._commit(origin, table, request, context.step, draft)
        self._shelf.forget(Player, origin.actor.id)
        return applied

    async def _commit(self, origin: Origin, table: Table, request: Request, step_id: int, draft: Draft) -> Applied:
        before, after, fight = draft.before, draft.after, draft.fight or table.fight
        record = None
        if after and (draft.moved_to or draft.changed):
            if not fight or fight.record.id != after.id:
                record = Record(after.id, origin.guild_id, origin.channel_id, draft.edition.digest)
                fight = Fight(record, draft.edition, False, 0)
            depth = fight.record.depth + 1
            record = draft.moved_to or replace(fight.record, depth=depth, top=depth, step_id=step_id)
            record.state = json.encode(after)
        belongs_to = after.id if after and (record or after.phase != "ended") else 0
        step = Step(
            step_id, origin.guild_id, origin.channel_id, belongs_to, origin.actor.id, self.now(), draft.events,
            draft.last_roll, draft.about,
        )  # fmt: skip

        remind_at = calls.remind_at(after, step.at) if isinstance(request, r.CallForCheck) else None

        def write(db: Connection) -> set[int]:
            steps.insert(db, step, origin.interaction_id, draft.replay)
            prompts.use(db, origin.prompt)
            for also in draft.also:
                also(db)
            if remind_at:
                stored_calls.create(db, step, remind_at)
            for subject in filter(None, {step.about, *draft.redraw}):
                stored_calls.refresh(db, subject)
            if draft.redraw:
                steps.mark_stale(db, draft.redraw, True)
            if draft.edit_player:
                documents.change(db, Player, origin.actor.id, draft.edit_player)
            if not record or not after:
                return set()
            if record.depth == 0:
                documents.save_universe(db, draft.edition.digest, draft.edition.data)
            encounters.save(db, record, step_id, after.phase == "ended", due_at(after))
            was = carry.due(before) if before and before.id == after.id else {}
            return ledger.settle(db, after.id, was, carry.due(after), step_id)

        for keeper in await self._database.run(write) | ({origin.actor.id} if draft.edit_player else set()):
            self._shelf.forget(Player, keeper)
        table.last_roll = draft.last_roll
        applied = Applied(
            step, request, draft.edition.game, before, after, None, draft.discreet, draft.redraw, draft.withdrawn,
            remind_at,
        )  # fmt: skip
        if record and fight and after:
            fight.record, fight.ended = record, after.phase == "ended"
            fight.window, fight.latest_step = after.window, step_id
            table.fight = applied.fight = fight
            table.unreadable = False
        return applied


def _aside(table: Table, edition: Edition, events: list[Event]) -> Draft:
    """A step that changes no encounter."""
    state = table.fight.state if table.fight else None
    return Draft(edition, state, state, events, table.last_roll)


def _resolve(table: Table, edition: Edition, before: Encounter | None, request: Request, context: Context) -> Draft:
    outcome = engine.resolve(edition.game, before, request, context)
    draft = Draft(
        edition, before, outcome.state, outcome.events, outcome.last_roll, None, outcome.about, outcome.changed
    )
    draft.discreet = outcome.discreet
    # Nothing comes before an encounter's first step, so that one is never played again.
    if not isinstance(request, r.Begin | Resume):
        base = table.fight.record.depth if table.fight and outcome.changed else None
        draft.replay = Replay(
            encode_request(outcome.request), context.actor, context.step, context.last_roll,
            replace(outcome.tape, numbers=[]), context.waiver, base, history.turns_ended(outcome.events),
        )  # fmt: skip
    return draft
