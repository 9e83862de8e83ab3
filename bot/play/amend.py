"""/amend: which roll is meant, who may add dice to it, and the steps that stand on it."""

import asyncio
from sqlite3 import Connection

from msgspec.structs import replace

from bot.play.channels import Fight
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin, SavedData
from bot.play.universes import Edition
from bot.rules.encounter.resolution import Context
from bot.rules.engine import history
from bot.rules.engine.history import Correction, Replay
from bot.rules.errors import Refusal
from bot.rules.model.events import Rolled, Totals
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Amend, Check, Roll, RollPost, decode_request
from bot.rules.model.state import Encounter
from bot.store import encounters, steps
from bot.store.database import Database
from bot.store.encounters import Record
from bot.store.steps import Step

RECENT_STEPS = 12


class AmendHandler:
    def __init__(self, database: Database, saved_data: SavedData) -> None:
        self._database = database
        self._saved_data = saved_data

    async def amend(
        self, origin: Origin, fight: Fight | None, edition: Edition, request: Amend, context: Context
    ) -> PendingStep:
        run, before = self._database.run, fight.state if fight else None
        if before and origin.actor.id not in before.gms:
            raise Refusal("Only the GM can add dice to a roll.")
        by_gm = bool(fight) or await self._saved_data.runs_games(origin)
        step, number = await self._meant(origin, fight, request, by_gm, context.last_roll)
        rolled = await run(_replay_of, step.id, number)
        if rolled.actor.id != origin.actor.id and not (
            by_gm and (step.encounter_id or await self._saved_data.runs_games(origin))
        ):
            raise Refusal("Only the roller or a GM can add dice to a roll.")
        if not step.encounter_id and len(await run(steps.with_spends, origin.channel_id, step.id)) > 1:
            raise Refusal("That roll's Boons have already been spent.")
        base: Encounter | None
        if fight and rolled.base is not None:
            depth, base, played = await run(_since, fight.record, number)
        else:
            # It told of no combatant, and must not now find one who has joined since.
            depth, played = None, [rolled]
            base = before and Encounter(before.id, before.name, before.gms, before.options, 0)
            edition, context = await self._as_rolled(origin, edition, rolled, context)
        revealed = await run(steps.revealed_in, origin.channel_id, base, [replay.told_by for replay in played])
        history.show(base, revealed)
        correction = Correction(number, request.modifiers, by_gm, revealed)
        # Up to a hundred steps are played twice, which other tables should not wait for.
        done = await asyncio.to_thread(history.amend, edition.game, base, played, correction, context)
        after = (
            history.restored(before, done.state, context.now) if before and done.state and depth is not None else before
        )
        replaced = [found for id in done.replaces if (found := await run(steps.get, origin.channel_id, id))]
        return PendingStep(
            fight.edition if fight else edition, before, after, done.events, done.last_roll,
            replace(done.replay, base=depth), step.about, changed=bool(fight), redraw=steps.showing(replaced),
            also=[lambda db: steps.mark_amended(db, done.replaces, True)],
        )  # fmt: skip

    async def _as_rolled(
        self, origin: Origin, edition: Edition, rolled: Replay, context: Context
    ) -> tuple[Edition, Context]:
        """A character of another game than the channel's rolled by their own."""
        for character in rolled.tape.characters[:1]:
            if character.game != edition.game.universe.extends:
                edition = await self._saved_data.home_of(origin, character)
        library = await self._saved_data.library(replace(origin, actor=rolled.actor), edition.game.universe.extends)
        return edition, replace(context, library=library)

    async def _meant(
        self, origin: Origin, fight: Fight | None, request: Amend, by_gm: bool, last_roll: int
    ) -> tuple[Step, int]:
        run, encounter_id = self._database.run, fight.record.id if fight else 0
        if request.roll:
            step = await run(steps.with_roll, origin.channel_id, request.roll)
            if not step or not step.stands:
                raise Refusal(f"Roll #{request.roll} {'has been taken back' if step else 'is not in this channel'}.")
            if step.encounter_id not in (0, encounter_id):
                raise Refusal(f"Roll #{request.roll} belongs to an encounter that has ended.")
            return step, request.roll
        recent = await run(steps.latest_rolls, origin.channel_id, 0 if by_gm else origin.actor.id, RECENT_STEPS)
        rolls = [(step, roll) for step in recent for roll in reversed(step.rolls) if not roll.follows]
        if not rolls or rolls[0][0].encounter_id != encounter_id:
            others = "" if by_gm else " Only the roller or a GM can add dice to a roll."
            raise Refusal(f"There is no roll{'' if by_gm else ' of yours'} here to amend.{others}")
        latest = rolls[0][0]
        attacks = [step for step, roll in rolls if roll.purpose == "attack" and step.encounter_id == encounter_id]
        typed = decode_request((await run(_replay_of, latest.id, rolls[0][1].number)).request)
        # A roll on the side may have come between the attack and the GM's noticing the forgotten die.
        likely = [latest, *attacks[:1]] if fight and isinstance(typed, Roll | Check | RollPost) else [latest]
        found = [(step, roll) for step, roll in rolls if step in likely]
        found = [(step, roll) for step, roll in found if not isinstance(roll.result, Totals)] or found[:1]
        # With the last roll undone, one from an earlier turn is not what the GM has undone back to.
        left_behind = (
            fight and latest.last_roll != last_roll and latest.id < min(fight.record.step_id, fight.state.window_step)
        )
        if len(found) > 1 or left_behind:
            found.sort(key=lambda pair: pair[1].purpose != "attack")
            raise Question(
                f"{f'Roll #{last_roll} was undone. ' if left_behind else ''}Which roll?",
                [Choice(_label(roll), replace(request, roll=roll.number)) for _, roll in found],
            )
        return found[0][0], found[0][1].number


def _label(roll: Rolled) -> str:
    what = f"attacks {roll.target.name}" if roll.target else roll.label or roll.purpose
    return f"#{roll.number} {roll.who.name if roll.who else roll.roller}: {what}"


def _replay_of(db: Connection, step_id: int, number: int) -> Replay:
    whole = steps.replay(db, step_id)
    for replay in [whole, *whole.then] if whole else []:
        if number in replay.tape.numbers:
            return replay
    raise Refusal("Part of that roll's step has been erased, so it can't be amended.")


def _since(db: Connection, record: Record, number: int) -> tuple[int, Encounter, list[Replay]]:
    """A depth and its state from before the roll, and all the steps that lead from there to the present."""
    depth, played = record.depth, list[Replay]()
    while found := encounters.snapshot(db, record.id, depth):
        if any(number in replay.tape.numbers for replay in played):
            return depth, encounters.decode_state(found[1]), played
        if not depth or not (replay := steps.replay(db, found[0])):
            break
        if replay.base is None:
            depth -= 1
        else:
            # An amendment stands for all the steps since its base.
            depth, played = replay.base, [replace(replay, then=[]), *replay.then, *played]
    raise Refusal("That roll is too far back to amend, or a step since has been erased by its player.")
