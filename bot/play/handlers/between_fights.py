"""Harm and healing for the actor's saved characters, outside any fight."""

from bot.play.channels import Channel, no_fight
from bot.play.handlers import encounter
from bot.play.pending_step import PendingStep
from bot.play.submission import Submission
from bot.rules.encounter.harm_writeback import Claim
from bot.rules.engine import between_fights
from bot.rules.engine.between_fights import BetweenFights
from bot.rules.errors import Refusal
from bot.rules.model.requests import Recover, Request
from bot.rules.model.sheet import Character
from bot.store.commit import Writes
from bot.store.documents import Player


def applies(channel: Channel, request: Request) -> bool:
    return not channel.live and between_fights.is_between_fights(request)


async def change_character(submission: Submission, request: BetweenFights) -> PendingStep:
    """During a fight these requests change a combatant instead."""
    if applies(submission.channel, request):
        return await _change_sheet(submission, request)
    return await encounter.play(submission, request)


async def recover(submission: Submission, request: Recover) -> PendingStep:
    steps, origin = submission.store.steps, submission.origin
    step = next(iter(await steps.latest_rolls(origin.channel_id, origin.actor.id, 1)), None)
    if not step or request.step not in (0, step.id):
        raise Refusal("Only the Boons of your latest check can be spent.")
    if len(await steps.with_spends(origin.channel_id, step.id)) > 1:
        raise Refusal("That check's Boons are already spent.")
    healing = between_fights.recovery(step.rolls[-1], await _characters(submission))
    return await _change_sheet(submission, healing, about=step.id)


async def _change_sheet(submission: Submission, request: BetweenFights, about: int = 0) -> PendingStep:
    origin, channel = submission.origin, submission.channel
    if not (character := between_fights.named(await _characters(submission), request)):
        if channel.unreadable:
            raise no_fight(channel)
        raise Refusal(
            "There is no encounter here, and between fights only its own player can change a saved character."
        )
    await submission.use_ruleset(await submission.saved_data.home_of(origin, character))
    events, change = between_fights.resolve(submission.ruleset.game, character, request, submission.context)
    writes = Writes(harm=Claim(origin.actor.id, character.id, change))
    return PendingStep(submission.ruleset, None, None, events, channel.last_roll, about=about, writes=writes)


async def _characters(submission: Submission) -> list[Character]:
    return (await submission.saved_data.read(Player, submission.origin.actor.id)).characters
