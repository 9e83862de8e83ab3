"""/recap, /waiting, /log and /init story: what has happened, as each viewer may see it."""

from collections.abc import AsyncIterator

from bot.delivery.responder import Responder
from bot.interactions.app import App
from bot.play import catch_up, heavy
from bot.play.channels import PAST_FIGHTS
from bot.play.spool import spooled
from bot.render import catch_up as render
from bot.render import record, replies
from bot.render.message import Message, Upload, button
from bot.rules.encounter.projection import TABLE, project, viewer, with_current_names
from bot.rules.engine.resolver import require_current
from bot.rules.errors import Refusal
from bot.rules.model.events import Rolled
from bot.rules.model.requests import RevealRoll
from bot.rules.model.table_requests import TellStory, ViewLog, ViewRecap, ViewStep, ViewWaiting
from bot.rules.words import matches

LOG_STEPS = 12
MOST_REQUESTS = 5
STORY_FILE_BYTES = 8_000_000


async def recap(app: App, responder: Responder, request: ViewRecap) -> None:
    origin, user, channel_id = responder.origin, responder.origin.actor.id, responder.origin.channel_id
    asked = await catch_up.roll_requests(app.store, app.channels, origin, channel_id)
    todos = [render.roll_request(one.step.id, one.step, one.called) for one in asked[-MOST_REQUESTS:]]
    if asked and not (await app.channels.get(channel_id)).fight:
        await responder.tell(render.recap_without_fight(todos))
        return
    fight = await app.channels.fight(channel_id)
    state, game = fight.state, fight.game
    require_current(state, request)
    steps = await catch_up.since_last_turn(app.store, origin, state)
    rulings = list((await catch_up.rulings(app.store, user, channel_id, state)).items())[:MOST_REQUESTS]
    todos += [render.ruling_request(game.universe, id, prompt.actor.name, prompt.reasons) for id, prompt in rulings]
    todos.append(render.current_turn(game, state, user, catch_up.played_by(state, user)))

    def draw() -> Message:
        missed = record.recap_lines(game.universe, state, steps, viewer(state, user))
        return render.recap(state.id, missed, todos, request.page)

    await responder.tell(await heavy.run(draw))


async def waiting(app: App, responder: Responder, request: ViewWaiting) -> None:
    fights = await catch_up.fights(app.store, app.channels, responder.origin)
    asked = await catch_up.roll_requests(app.store, app.channels, responder.origin)
    await responder.tell(render.waiting(fights, [(one.step, one.called) for one in asked]))


async def log(app: App, responder: Responder, request: ViewLog) -> None:
    origin = responder.origin
    found = await catch_up.with_dice(app.store, origin.channel_id, request.user, request.before, LOG_STEPS)
    universe = (await app.channels.game(origin)).universe
    ids = {step.encounter_id for step in found}
    states = {id: await app.channels.stored(id) for id in ids}
    viewers = {id: viewer(states[id], origin.actor.id) if id else await app.channels.viewer(origin, 0) for id in ids}

    def draw() -> Message:
        lines = [
            line
            for step in found
            for line in record.log_lines(universe, states[step.encounter_id], step, viewers[step.encounter_id])
        ]
        return render.log_page(lines, request, found[-1].id if len(found) == LOG_STEPS else 0)

    await responder.tell(await heavy.run(draw))


async def view_step(app: App, responder: Responder, request: ViewStep) -> None:
    origin, channels = responder.origin, app.channels
    if not (found := await app.store.steps.with_spends(origin.channel_id, request.step)):
        raise Refusal("There is no such roll in this channel.")
    step, events = found[0], [event for each in found for event in each.events]
    reader = await channels.viewer(origin, step.encounter_id)
    readable = [event for event in project(step.events, reader) if isinstance(event, Rolled) and event.result]
    if not readable:
        raise Refusal("Only the GM can see that.")
    fight = (await channels.get(origin.channel_id)).live
    state = fight.state if fight and fight.record.id == step.encounter_id else None
    events = with_current_names(events, await channels.stored(step.encounter_id))
    message = replies.private(await channels.game(origin), state, step.id, events, app.art, reader)
    secret = [roll for roll in readable if roll.secret and not roll.revealed]
    message.buttons += [button("Reveal to the table", RevealRoll(roll.number)) for roll in secret[:1]]
    await responder.send(message, private=True)


async def story(app: App, responder: Responder, request: TellStory) -> None:
    origin = responder.origin
    fight = await app.channels.fight(origin.channel_id)
    if request.which:
        past = await app.channels.past(origin.channel_id)
        titled = dict(zip(render.fight_titles(each.state for each in past), past, strict=True))
        named = [titled[title] for title in matches(request.which, titled, whole=True)]
        named = named or [each for each in past if matches(request.which, [each.state.name])]
        if not named:
            raise Refusal(f"None of this channel's last {PAST_FIGHTS} encounters is called “{request.which}”.")
        fight = named[0]
    state = fight.state
    reader = viewer(state, origin.actor.id) if request.secrets else TABLE
    if request.secrets and not reader.gm:
        raise Refusal("Only the GM can have the story with its secrets.")
    telling = record.Story(fight.game.universe, state, reader)

    async def parts() -> AsyncIterator[bytes]:
        yield telling.title.encode()
        async for steps in catch_up.all_steps(app.store, origin.channel_id, state.id):
            yield (await heavy.run(telling.tell, steps)).encode()

    too_large = f"That story is over {STORY_FILE_BYTES:,} bytes, which is more than Discord will take."
    async with spooled(parts(), STORY_FILE_BYTES, too_large) as (data, _):
        await responder.tell(Message("The story so far.", files=[Upload("story.md", data)]))
