"""Gathers everything that is stored about a user or a server."""

from msgspec import Raw, json
from msgspec.structs import asdict, replace

from bot.play.channels import Channels
from bot.play.saved_data import Origin, SavedData
from bot.rules.encounter.projection import Viewer, project
from bot.rules.model.events import Event
from bot.store.steps import Step
from bot.store.store import Store


async def of_user(store: Store, saved_data: SavedData, channels: Channels, origin: Origin) -> dict[str, object]:
    user = origin.actor.id
    fights, steps = [], []
    theirs: dict[int, set[int]] = {}
    viewers = {0: Viewer(user)}
    async for after, up_to in store.steps.id_ranges():
        for id, channel in await store.erasure.encounters_of_user(user, after, up_to):
            viewers[id] = await channels.viewer(origin, id)
            combatants = await store.export.combatants_of(id, user)
            fights.append({"id": id, "channel_id": channel, "gm": viewers[id].gm, "characters": combatants})
            theirs |= {id: {who.id for who in combatants}} if combatants else {}
        found = await store.steps.around_user(user, list(theirs), after, up_to)
        typed = await store.export.typed([step for step in found if step.user_id == user])
        for step in found:
            # A blind roll is the GM's secret, even from whoever rolled it.
            seen = project(step.events, viewers.get(step.encounter_id, viewers[0]))
            if step.user_id != user:
                seen = [event for event in seen if _concerns(event, user, theirs.get(step.encounter_id, set()))]
            if seen or step.user_id == user:
                steps.append(_with_request(replace(step, events=seen), typed))
    return {
        "user": user,
        "saved": await saved_data.player(origin),
        "harm": await store.ledger.of_user(user),
        "encounters": fights,
        "unanswered": await store.export.prompts_of(user),
        "steps": steps,
    }


async def of_server(store: Store, saved_data: SavedData, origin: Origin) -> dict[str, object]:
    guild, server = origin.guild_id, await saved_data.server(origin)
    found = [await store.encounters.get(id) for id, _ in await store.erasure.encounters_of_server(guild)]
    records = [record for record in found if record]
    digests = {*server.universes.values(), *server.retired.values(), *server.replaced, *(r.universe for r in records)}
    steps = []
    async for after, up_to in store.steps.id_ranges():
        batch = await store.steps.of_server(guild, after, up_to)
        typed = await store.export.typed(batch)
        steps += [_with_request(step, typed) for step in batch]
    return {
        "server": guild,
        "saved": server,
        "universes": {digest: Raw((await saved_data.ruleset(digest)).data) for digest in digests},
        "encounters": [{"channel_id": r.channel_id, "universe": r.universe, "state": Raw(r.state)} for r in records],
        "steps": steps,
    }


def _concerns(event: Event, user: int, combatants: set[int]) -> bool:
    return (event.who is not None and event.who.id in combatants) or str(user).encode() in json.encode(event)


def _with_request(step: Step, typed: dict[int, Raw]) -> dict[str, object]:
    return asdict(step) | {"typed": typed.get(step.id)}
