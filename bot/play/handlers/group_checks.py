"""Group checks, which players know as roll requests: opening, answering, reminding of and closing them."""

from bot.play.handlers import encounter
from bot.play.pending_step import PendingStep
from bot.play.submission import Submission
from bot.rules.engine import group_checks
from bot.rules.errors import Refusal
from bot.rules.model.events import CallClosed, Called, Event, Nudged
from bot.rules.model.requests import CallForCheck, Check, CloseCall, RemindCall


async def call_for_check(submission: Submission, request: CallForCheck) -> PendingStep:
    pending_step = await encounter.play(submission, request)
    pending_step.writes.remind_at = group_checks.remind_at(pending_step.after, submission.context.now)
    return pending_step


async def check(submission: Submission, request: Check) -> PendingStep:
    """A check that answers a group check takes its skill and difficulty from it, and stays in the channel's game."""
    if not request.call:
        return await encounter.play(submission, request)
    _, called, events = await _read(submission, request.call)
    answer = group_checks.answer(called, events, submission.state, submission.origin.actor.id, request)
    return encounter.resolve(submission, answer)


async def close(submission: Submission, request: CloseCall) -> PendingStep:
    origin = submission.origin
    encounter_id, called, events = await _read(submission, request.call)
    if origin.actor.id != called.user and not (await submission.channels.viewer(origin, encounter_id)).gm:
        raise Refusal("Only the GM, or whoever asked for that check, can close it.")
    group_checks.require_open(events)
    return submission.log_only([CallClosed(origin.actor.id, origin.actor.name, called.skill)], about=request.call)


async def remind(submission: Submission, request: RemindCall) -> PendingStep:
    origin = submission.origin
    waiting = await submission.store.group_checks.waiting(origin.guild_id, origin.channel_id)
    due = next((each for each in waiting if each.step.id == request.call), None)
    if origin.actor.id or not due or not (users := due.answerers(submission.state)):
        raise Refusal("Nothing is due.")
    pending_step = submission.log_only([Nudged(request.call, due.called.skill, users)])
    pending_step.writes.reminded = request.call
    return pending_step


async def follow_control(submission: Submission, pending_step: PendingStep) -> None:
    """When a step changes who plays a character, redraws the open group checks and pings whoever is newly asked."""
    if group_checks.who_plays_whom(pending_step.before) == group_checks.who_plays_whom(pending_step.after):
        return
    origin = submission.origin
    for each in await submission.store.group_checks.waiting(origin.guild_id, origin.channel_id):
        pending_step.writes.redraw.add(each.step.id)
        knew = {origin.actor.id, *each.answerers(pending_step.before)}
        if users := [user for user in each.answerers(pending_step.after) if user not in knew]:
            pending_step.events.append(Nudged(each.step.id, each.called.skill, users))


async def _read(submission: Submission, step_id: int) -> tuple[int, Called, list[Event]]:
    """A group check's encounter id, the event that opened it, and all its events so far."""
    found = await submission.store.steps.with_spends(submission.origin.channel_id, step_id)
    if not found or not isinstance(called := found[0].first, Called):
        raise Refusal("That roll request is no longer stored.")
    return found[0].encounter_id, called, [event for step in found for event in step.events]
