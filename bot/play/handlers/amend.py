"""/amend: which roll is meant, who may add dice to it, and replaying the steps that depend on it."""

from typing import cast

from msgspec.structs import replace

from bot.play import heavy
from bot.play.pending_step import PendingStep
from bot.play.submission import Submission
from bot.play.universes import Ruleset
from bot.rules.encounter.projection import with_current_names
from bot.rules.encounter.resolution import Context
from bot.rules.engine import history
from bot.rules.engine.history import Correction, Replay
from bot.rules.errors import Refusal
from bot.rules.model.events import Rolled, Totals
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Amend, Check, Roll, RollPost, decode_request
from bot.rules.model.state import Encounter
from bot.store import steps
from bot.store.commit import Writes
from bot.store.steps import Step

RECENT_STEPS = 12


async def amend(submission: Submission, request: Amend) -> PendingStep:
    origin, ruleset, context = submission.origin, submission.ruleset, submission.context
    fight = submission.channel.live
    before = fight.state if fight else None
    if before and origin.actor.id not in before.gms:
        raise Refusal("Only the GM can add dice to a roll.")
    by_gm = bool(fight) or await submission.saved_data.runs_games(origin)
    step, number = await _find_roll(submission, request, by_gm)
    rolled = await _replay_of(submission, step.id, number)
    if rolled.actor.id != origin.actor.id and not (
        by_gm and (step.encounter_id or await submission.saved_data.runs_games(origin))
    ):
        raise Refusal("Only the roller or a GM can add dice to a roll.")
    if not step.encounter_id and len(await submission.store.steps.with_spends(origin.channel_id, step.id)) > 1:
        raise Refusal("That roll's Boons have already been spent.")
    base: Encounter | None
    if fight and rolled.base is not None:
        if not (since := await submission.store.encounters.played_since(fight.record, number)):
            raise Refusal("That roll is too far back to amend, or a step since has been erased by its player.")
        depth, base, played = since
    else:
        # The roll involved no combatant. Replaying it in an empty encounter keeps out any who have joined since.
        depth, played = None, [rolled]
        base = before and type(before)(before.id, before.name, before.gms, before.options, 0)
        ruleset, context = await _as_rolled(submission, rolled)
    revealed = await submission.store.steps.revealed_in(origin.channel_id, base, [replay.told_by for replay in played])
    history.show(base, revealed)
    correction = Correction(number, request.modifiers, by_gm, revealed)
    # Up to a hundred steps are played twice, which other channels should not wait for.
    done = await heavy.run(history.amend, ruleset.game, base, played, correction, context)
    after = history.restored(before, done.state, context.now) if before and done.state and depth is not None else before
    replaced = [found for id in done.replaces if (found := await submission.store.steps.get(origin.channel_id, id))]
    return PendingStep(
        fight.ruleset if fight else ruleset,
        before,
        after,
        done.events,
        done.last_roll,
        about=step.about,
        changed=bool(fight),
        writes=Writes(
            replay=replace(done.replay, base=depth),
            redraw=steps.showing(replaced),
            amended=dict.fromkeys(done.replaces, True),
        ),
    )


async def _as_rolled(submission: Submission, rolled: Replay) -> tuple[Ruleset, Context]:
    """The ruleset and library that the roll was made with: the roller's, whose game may not be the channel's."""
    origin, ruleset = submission.origin, submission.ruleset
    for character in rolled.tape.characters[:1]:
        if character.game != ruleset.game.universe.extends:
            ruleset = await submission.saved_data.home_of(origin, character)
    library = await submission.saved_data.library(replace(origin, actor=rolled.actor), ruleset.game.universe.extends)
    return ruleset, replace(submission.context, library=library)


async def _find_roll(submission: Submission, request: Amend, by_gm: bool) -> tuple[Step, int]:
    """The step and number of the roll to amend. Asks if that is in doubt."""
    origin, fight, last_roll = submission.origin, submission.channel.live, submission.channel.last_roll
    encounter_id = fight.record.id if fight else 0
    if request.roll:
        step = await submission.store.steps.with_roll(origin.channel_id, request.roll)
        if not step or not step.stands:
            raise Refusal(f"Roll #{request.roll} {'has been taken back' if step else 'is not in this channel'}.")
        if step.encounter_id not in (0, encounter_id):
            raise Refusal(f"Roll #{request.roll} belongs to an encounter that has ended.")
        return step, request.roll
    recent = await submission.store.steps.latest_rolls(origin.channel_id, 0 if by_gm else origin.actor.id, RECENT_STEPS)
    rolls = [(step, roll) for step in recent for roll in reversed(step.rolls) if not roll.follows]
    if not rolls or rolls[0][0].encounter_id != encounter_id:
        others = "" if by_gm else " Only the roller or a GM can add dice to a roll."
        raise Refusal(f"There is no roll{'' if by_gm else ' of yours'} here to amend.{others}")
    latest = rolls[0][0]
    attacks = [step for step, roll in rolls if roll.purpose == "attack" and step.encounter_id == encounter_id]
    typed = decode_request((await _replay_of(submission, latest.id, rolls[0][1].number)).request)
    # The GM may mean the latest attack even if someone has made an unrelated roll since.
    likely = [latest, *attacks[:1]] if fight and isinstance(typed, Roll | Check | RollPost) else [latest]
    found = [(step, roll) for step, roll in rolls if step in likely]
    found = [(step, roll) for step, roll in found if not isinstance(roll.result, Totals)] or found[:1]
    # If the newest roll was undone, don't assume that one from an earlier turn is meant.
    from_earlier_turn = (
        fight and latest.last_roll != last_roll and latest.id < min(fight.record.step_id, fight.state.window_step)
    )
    if len(found) > 1 or from_earlier_turn:
        found.sort(key=lambda pair: pair[1].purpose != "attack")
        newest = await submission.store.steps.with_roll(origin.channel_id, last_roll)
        why = f"Roll #{last_roll} {'has been partly erased' if newest and newest.stands else 'was undone'}. "
        named = cast(list[Rolled], with_current_names([roll for _, roll in found], submission.state))
        choices = [Choice(_label(roll), replace(request, roll=roll.number)) for roll in named]
        raise Question(f"{why if from_earlier_turn else ''}Which roll?", choices)
    return found[0][0], found[0][1].number


async def _replay_of(submission: Submission, step_id: int, number: int) -> Replay:
    whole = await submission.store.steps.replay(step_id)
    for replay in [whole, *whole.then] if whole else []:
        if number in replay.tape.numbers:
            return replay
    raise Refusal("Part of that roll's step has been erased, so it can't be amended.")


def _label(roll: Rolled) -> str:
    what = f"attacks {roll.target.name}" if roll.target else roll.label or roll.purpose
    return f"#{roll.number} {roll.who.name if roll.who else roll.roller}: {what}"
