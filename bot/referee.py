"""The middle of the one path: load, resolve, commit."""

from collections.abc import Callable
from dataclasses import dataclass
from sqlite3 import Connection

from msgspec import json
from msgspec.structs import replace

from bot.draft import Draft
from bot.rewind import Rewind
from bot.rules import calls, carry, engine, history, offstage
from bot.rules.dice.source import Dice, FirstFaces
from bot.rules.encounter.clock import due_at
from bot.rules.encounter.state import Encounter
from bot.rules.encounter.transfer import Resume
from bot.rules.errors import Refusal
from bot.rules.events import Alarm, Called, Event
from bot.rules.game import Game
from bot.rules.history import Replay
from bot.rules.offstage import OFFSTAGE
from bot.rules.requests import (
    Amend,
    Attack,
    Begin,
    CallForCheck,
    Check,
    Join,
    Recover,
    Request,
    Roll,
    RollPost,
    Tick,
    Undo,
    encode_request,
)
from bot.rules.scene import Context, Scene
from bot.shelf import Origin, Shelf
from bot.store import documents, encounters, prompts, steps
from bot.store.database import Database
from bot.store.documents import Player
from bot.store.encounters import Record
from bot.store.steps import Step
from bot.tables import Fight, Table, Tables, no_fight
from bot.universes import Edition

NEEDS_NO_ENCOUNTER = (Roll, Check, Attack, Amend, Begin, Resume, CallForCheck, RollPost)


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


class Referee:
    def __init__(self, database: Database, shelf: Shelf, tables: Tables, dice: Dice, now: Callable[[], float]) -> None:
        self._database = database
        self._shelf = shelf
        self._tables = tables
        self._rewind = Rewind(database, shelf)
        self._dice = dice
        self.now = now
        self._last_step = 0

    async def start(self) -> None:
        self._last_step = await self._database.run(steps.highest_id)

    async def apply(self, origin: Origin, request: Request, edition: Edition | None = None) -> Applied:
        async with self._tables.lock(origin.channel_id):
            table = await self._tables.get_locked(origin.channel_id)
            if isinstance(request, Recover) or (not table.live and isinstance(request, OFFSTAGE)):
                return await self._offstage(origin, table, request)
            if not table.fight and not isinstance(request, NEEDS_NO_ENCOUNTER):
                raise no_fight(table)
            before = table.fight.state if table.fight else None
            if origin.fight:
                engine.require_current(before, Request(fight=origin.fight, turn=origin.turn))
            edition = edition or await self._edition(origin, table, request)
            if isinstance(request, Check) and request.call:
                request = await self._answering(origin, before, request)
            if isinstance(request, RollPost) and await self._database.run(steps.any_about, request.message):
                raise Refusal("That post has already been rolled.")
            context = await self._context(origin, edition.game, table)
            if isinstance(request, Undo) and table.fight and before:
                draft = await self._rewind.undo(table.fight, before, request, context)
            elif isinstance(request, Amend):
                draft = await self._rewind.amend(origin, table, edition, before, request, context)
            else:
                draft = self._resolve(table, edition, before, request, context)
            linked = (
                [who.character for who in draft.after.combatants if who.keeper == origin.actor.id]
                if draft.after and isinstance(request, Join)
                else []
            )
            if linked and (joined := linked[-1]):
                draft.edit_player = lambda player: player.play(joined, origin.channel_id)
            if isinstance(request, Tick) and table.fight and isinstance(draft.events[0], Alarm):
                # A reminder is nothing to undo, and must not come between a player and their own latest step.
                draft.moved_to = replace(table.fight.record)
            return await self._commit(origin, table, request, context.step, draft)

    async def note(
        self, origin: Origin, events: list[Event], also: Callable[[Connection], object] | None = None, about: int = 0
    ) -> Applied:
        """Logs and delivers something that changes no encounter."""
        async with self._tables.lock(origin.channel_id):
            table = await self._tables.get_locked(origin.channel_id)
            state = table.fight.state if table.fight else None
            edition = await self._edition(origin, table, Request())
            draft = Draft(edition, state, state, events, table.last_roll, about=about, also=also)
            return await self._commit(origin, table, Request(), self._next_step(), draft)

    async def rehearsal(self, origin: Origin, request: Request) -> Scene:
        """A scene for looking things up by the rules. Nothing done in it is kept."""
        table = await self._tables.get(origin.channel_id)
        game = (await self._edition(origin, table, request)).game
        scene = Scene(game, table.live.state if table.live else None, request, await self._context(origin, game, table))
        scene.context.dice, scene.rehearsing = FirstFaces(), True
        return scene

    async def _context(self, origin: Origin, game: Game, table: Table) -> Context:
        characters = await self._shelf.characters(origin, game.universe.extends)
        library = await self._shelf.library(origin, game.universe.extends)
        return Context(
            origin.actor,
            self._dice,
            self._next_step(),
            self.now(),
            table.last_roll,
            origin.waiver,
            None,
            characters,
            library,
        )

    def _next_step(self) -> int:
        self._last_step += 1
        return self._last_step

    async def _edition(self, origin: Origin, table: Table, request: Request) -> Edition:
        if fight := table.fight if isinstance(request, Undo) else table.live:
            return fight.edition
        return await self._shelf.universe(origin, request.universe if isinstance(request, Begin) else "")

    def _resolve(
        self, table: Table, edition: Edition, before: Encounter | None, request: Request, context: Context
    ) -> Draft:
        outcome = engine.resolve(edition.game, before, request, context)
        base = table.fight.record.depth if table.fight and outcome.changed else None
        replay = Replay(
            encode_request(outcome.request),
            context.actor,
            context.step,
            context.last_roll,
            outcome.tape,
            context.waiver,
            base,
            history.turns_ended(outcome.events),
        )
        return Draft(
            edition, before, outcome.state, outcome.events, outcome.last_roll, replay, outcome.about, outcome.changed
        )

    async def _answering(self, origin: Origin, state: Encounter | None, request: Check) -> Check:
        found = await self._database.run(steps.with_spends, origin.channel_id, request.call)
        if not found or not isinstance(called := found[0].events[0], Called):
            raise Refusal("That roll request is no longer stored.")
        return calls.answer(
            called, [roll.answers for step in found[1:] for roll in step.rolls], state, origin.actor.id, request
        )

    async def _offstage(self, origin: Origin, table: Table, request: Request) -> Applied:
        """Harm and healing for the actor's saved characters, outside any fight."""
        characters = (await self._shelf.read(Player, origin.actor.id)).characters
        about = 0
        if isinstance(request, Recover):
            step = await self._database.run(steps.latest_roll, origin.channel_id, origin.actor.id)
            if not step or request.step not in (0, step.id):
                raise Refusal("Only the Boons of your latest check can be spent.")
            if len(await self._database.run(steps.with_spends, origin.channel_id, step.id)) > 1:
                raise Refusal("That check's Boons are already spent.")
            request, about = offstage.recovery(step.rolls[-1], characters), step.id
        assert isinstance(request, OFFSTAGE)
        character = offstage.named(characters, request.target)
        if not character:
            raise (
                no_fight(table)
                if table.unreadable
                else Refusal(
                    "There is no encounter here, and between fights only its own player can change a saved character."
                )
            )
        edition = await self._shelf.home_of(origin, character)
        context = await self._context(origin, edition.game, table)
        events, change = offstage.resolve(edition.game, character, request, context)
        draft = Draft(edition, None, None, events, table.last_roll, about=about)
        draft.edit_player = lambda player: [
            carry.apply(c.harm, change) for c in player.characters if c.id == character.id
        ]
        return await self._commit(origin, table, request, context.step, draft)

    async def _commit(self, origin: Origin, table: Table, request: Request, step_id: int, draft: Draft) -> Applied:
        before, after, fight = draft.before, draft.after, table.fight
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

        def write(db: Connection) -> set[int]:
            steps.insert(db, step, origin.interaction_id, draft.replay)
            prompts.use(db, origin.prompt)
            if draft.also:
                draft.also(db)
            if draft.edit_player:
                documents.change(db, Player, origin.actor.id, draft.edit_player)
            if not record or not after:
                return set()
            if record.depth == 0:
                documents.save_universe(db, draft.edition.digest, draft.edition.data)
            encounters.save(db, record, step_id, after.phase == "ended", due_at(after))
            return encounters.carry_harm(db, after) if carry.due(after) or (before and carry.due(before)) else set()

        for keeper in await self._database.run(write) | ({origin.actor.id} if draft.edit_player else set()):
            self._shelf.forget(Player, keeper)
        table.last_roll = draft.last_roll
        if not (record and fight and after):
            return Applied(step, request, draft.edition.game, before, after)
        fight.record, fight.ended, fight.window, fight.latest_step = (
            record,
            after.phase == "ended",
            after.window,
            step_id,
        )
        table.fight, table.unreadable = fight, False
        return Applied(step, request, fight.game, before, after, fight)
