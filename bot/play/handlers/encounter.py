"""Requests that the rules resolve, and those of them that also need something from the store."""

from msgspec.structs import replace

from bot.play import heavy
from bot.play.channels import no_fight
from bot.play.pending_step import PendingStep
from bot.play.submission import Submission
from bot.rules.encounter import harm_writeback
from bot.rules.encounter.clock import answered
from bot.rules.encounter.resolution import OtherGame
from bot.rules.encounter.transfer import Resume
from bot.rules.engine import history, resolver
from bot.rules.engine.history import Replay
from bot.rules.errors import Foreign, Refusal
from bot.rules.model import requests as r
from bot.rules.model.events import Did
from bot.rules.model.requests import Request, encode_request
from bot.rules.model.state import Encounter

NEEDS_NO_ENCOUNTER = (r.Roll, r.Check, r.Attack, r.Begin, Resume, r.CallForCheck, r.RollPost)


async def play(submission: Submission, request: Request) -> PendingStep:
    """The default handler. Between fights a character rolls by their own game, whichever the channel's is."""
    large = heavy.is_large(request.state if isinstance(request, Resume) else submission.state)
    try:
        return await heavy.run_if(large, resolve, submission, request)
    except OtherGame as other:
        if submission.channel.live:
            raise
        await submission.use_ruleset(await submission.saved_data.home_of(submission.origin, other.character))
        try:
            return _run_rules(submission, None, request)
        except Foreign:
            raise other from None


async def roll_post(submission: Submission, request: r.RollPost) -> PendingStep:
    if await submission.store.steps.any_about(request.message):
        raise Refusal("That post has already been rolled.")
    return await play(submission, request)


async def join(submission: Submission, request: r.Join) -> PendingStep:
    """Joining with a saved character also makes it the one that they play in this channel."""
    pending_step = await play(submission, request)
    if after := pending_step.after:
        named = {event.who.id for event in pending_step.events if event.who}
        joined = (who.character for who in after.combatants if who.id in named and who.character)
        pending_step.writes.chosen_character = next(joined, 0)
    return pending_step


async def add(submission: Submission, request: r.Add) -> PendingStep:
    """The rules are given other games' stat blocks too, so that a refusal can say that one was named."""
    game = submission.ruleset.game.universe.extends
    submission.context.other_adversaries = await submission.saved_data.other_adversaries(submission.origin, game)
    return await play(submission, request)


async def leave(submission: Submission, request: r.End | r.Remove) -> PendingStep:
    """Those who leave take their harm to their saved sheets, which may have changed since they joined."""
    pending_step = await play(submission, request)
    if (before := pending_step.before) and (after := pending_step.after):
        leaving = [who for who in harm_writeback.out_of(after) if who.brought and before.combatant(who.id)]
        await submission.store.ledger.split_harm(after, leaving, submission.context.step)
    return pending_step


async def tick(submission: Submission, request: r.Tick) -> PendingStep:
    fight = submission.channel.fight
    if state := submission.state:
        asked = await submission.store.prompts.with_the_gm(submission.origin.channel_id, state)
        submission.context.asking = [prompt.actor.id for prompt in asked.values()]
    pending_step = await play(submission, request)
    if fight and not any(isinstance(event, Did) for event in pending_step.events):
        # A mere reminder stays off the undo stack, or it would stop a player from undoing their own latest step.
        pending_step.moved_to = replace(fight.record)
    return pending_step


def resolve(submission: Submission, request: Request) -> PendingStep:
    """Runs the rules on the channel's encounter, by the channel's game."""
    if not submission.channel.fight and not isinstance(request, NEEDS_NO_ENCOUNTER):
        raise no_fight(submission.channel)
    pending_step, origin = _run_rules(submission, submission.state, request), submission.origin
    if origin.waiver and origin.waiver.gm.id != origin.actor.id:
        pending_step.events.append(answered(origin.actor.id))
    return pending_step


def _run_rules(submission: Submission, before: Encounter | None, request: Request) -> PendingStep:
    context, fight = submission.context, submission.channel.fight
    outcome = resolver.resolve(submission.ruleset.game, before, request, context)
    pending_step = PendingStep(
        submission.ruleset,
        before,
        outcome.state,
        outcome.events,
        outcome.last_roll,
        about=outcome.about,
        changed=outcome.changed,
        discreet=outcome.discreet,
    )
    # An encounter's first step has no state before it, so it is never replayed.
    if not isinstance(request, r.Begin | Resume):
        pending_step.writes.replay = Replay(
            request=encode_request(outcome.request),
            actor=context.actor,
            step=context.step,
            last_roll=context.last_roll,
            tape=replace(outcome.tape, numbers=[]),
            waiver=context.waiver,
            base=fight.record.depth if fight and outcome.changed else None,
            ended=history.turns_ended(outcome.events),
        )
    return pending_step
