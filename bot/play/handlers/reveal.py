"""/reveal: making a secret roll public, in a new message and in every step that holds it."""

from msgspec.structs import replace

from bot.play.pending_step import PendingStep
from bot.play.submission import Submission
from bot.rules.encounter import projection
from bot.rules.engine import history
from bot.rules.errors import Refusal
from bot.rules.model.events import Rolled
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import RevealRoll
from bot.rules.model.rulings import RollRevealed
from bot.rules.model.state import Encounter
from bot.rules.narrative.state import open_rolls_of
from bot.store import steps
from bot.store.commit import Writes


async def reveal(submission: Submission, request: RevealRoll) -> PendingStep:
    origin, channel, channels = submission.origin, submission.channel, submission.channels
    step = await submission.store.steps.with_roll(origin.channel_id, request.number)
    viewer = await channels.viewer(origin, step.encounter_id if step else 0)
    seen = [event for event in projection.project(step.events if step else [], viewer) if isinstance(event, Rolled)]
    if not step or not (roll := next((roll for roll in seen if roll.number == request.number), None)):
        raise Refusal("There is no such roll in this channel.")
    if not roll.result:
        raise Refusal("Only the GM can see that.")
    roll = next(roll for roll in step.rolls if roll.number == request.number)
    if projection.shows_result(roll):
        raise Refusal(f"Roll #{roll.number} {'has already been revealed' if roll.revealed else 'is no secret'}.")
    if not step.stands:
        raise Refusal(f"Roll #{roll.number} has been taken back.")
    shown = _with_roller(replace(roll, revealed=True), await channels.stored(step.encounter_id), request)
    before = channel.live.state if channel.live else None
    told = RollRevealed(roll.number, user=origin.actor.id, by=origin.actor.name)
    pending_step = PendingStep(submission.ruleset, before, before, [told, shown], channel.last_roll)
    pending_step.writes = Writes(revealed=shown, redraw=steps.showing([step]))
    if channel.live and before and any(open_roll.number == roll.number for open_roll in open_rolls_of(before)):
        # A reveal can't be undone, so it overwrites the top of the undo stack instead of adding to it.
        pending_step.after, pending_step.moved_to = before.copy(), replace(channel.live.record)
        history.show(pending_step.after, [roll.number])
    return pending_step


def _with_roller(roll: Rolled, state: Encounter | None, request: RevealRoll) -> Rolled:
    """Names a roller who was concealed only if they have been revealed since, or the GM says so."""
    if not roll.who or not roll.who.concealed:
        return roll
    roller = state.combatant(roll.who.id) if state else None
    if roller and not roller.concealed:
        return replace(roll, who=roller.ref)
    if request.named is not None:
        return replace(roll, who=replace(roll.who, concealed=not request.named))
    nameless = Choice("Show it with no name", replace(request, named=False))
    if roller and state and state.phase != "ended":
        raise Question(
            "That roll is a concealed adversary's. Reveal the adversary first, with /init reveal, to name it.",
            [nameless],
        )
    named = Choice(f"Show it as {roll.who.name}'s", replace(request, named=True))
    raise Question("That roll is a concealed adversary's, whom the table never met.", [named, nameless])
