"""/reveal: showing a secret roll to the table, there and wherever else it is told."""

from msgspec.structs import replace

from bot.play.channels import Channel, Channels
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin
from bot.play.universes import Ruleset
from bot.rules.encounter import projection
from bot.rules.engine import history
from bot.rules.errors import Refusal
from bot.rules.model.events import Rolled, Ruled
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import RevealRoll
from bot.rules.model.state import Encounter
from bot.store import steps
from bot.store.commit import Writes
from bot.store.store import Store


async def reveal(
    store: Store, channels: Channels, origin: Origin, channel: Channel, ruleset: Ruleset, request: RevealRoll
) -> PendingStep:
    step = await store.steps.with_roll(origin.channel_id, request.number)
    seer = await channels.viewer(origin, step.encounter_id if step else 0)
    seen = [event for event in projection.project(step.events if step else [], seer) if isinstance(event, Rolled)]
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
    told = Ruled(origin.actor.id, origin.actor.name, f"reveals roll #{roll.number}")
    pending_step = PendingStep(ruleset, before, before, [told, shown], channel.last_roll)
    pending_step.writes = Writes(revealed=shown, redraw=steps.showing([step]))
    if channel.live and before and any(open_roll.number == roll.number for open_roll in before.rolls):
        # What has been seen can't be undone, so this changes the present state and adds none.
        pending_step.after, pending_step.moved_to = before.copy(), replace(channel.live.record)
        history.show(pending_step.after, [roll.number])
    return pending_step


def _with_roller(roll: Rolled, state: Encounter | None, request: RevealRoll) -> Rolled:
    """Names a roller who was concealed only if the table has met them since, or the GM says so."""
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
