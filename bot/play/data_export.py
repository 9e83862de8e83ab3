"""Everything that is stored about a user or a server, as the parts of one JSON document."""

from collections.abc import AsyncIterator, Sequence

from msgspec import Raw, json
from msgspec.structs import asdict, replace

from bot.play import heavy
from bot.play.channels import Channels
from bot.play.saved_data import Origin, SavedData
from bot.rules.encounter.projection import Viewer, project
from bot.rules.model.events import Event
from bot.store.export import combatants_of
from bot.store.steps import Step
from bot.store.store import Store

Items = AsyncIterator[Sequence[object] | dict[str, Raw | None]]
"""A long list or table, a few of its entries at a time."""


async def of_user(store: Store, saved_data: SavedData, channels: Channels, origin: Origin) -> AsyncIterator[bytes]:
    user = origin.actor.id
    theirs: dict[int, set[int]] = {}
    viewers = {0: Viewer(user)}

    async def fights() -> Items:
        async for after, up_to in store.steps.id_ranges(heavy.part_sizes()):
            for id, channel in await store.erasure.encounters_of_user(user, after, up_to):
                viewers[id] = await channels.viewer(origin, id)
                if combatants := await heavy.run(combatants_of, user, *await store.erasure.undo_stack(id)):
                    theirs[id] = {who.id for who in combatants}
                yield [{"id": id, "channel_id": channel, "gm": viewers[id].gm, "characters": combatants}]

    def as_seen(step: Step) -> Step:
        # A blind roll is the GM's secret, even from whoever rolled it.
        seen = project(step.events, viewers.get(step.encounter_id, viewers[0]))
        if step.user_id != user:
            seen = [event for event in seen if _concerns(event, user, theirs.get(step.encounter_id, set()))]
        return replace(step, events=seen)

    async def steps() -> Items:
        async for after, up_to in store.steps.id_ranges(heavy.part_sizes()):
            if found := await store.steps.around_user(user, list(theirs), after, up_to):
                typed = await store.export.typed([step for step in found if step.user_id == user])
                yield [
                    _with_request(step, typed) for step in map(as_seen, found) if step.events or step.user_id == user
                ]

    start = {
        "user": user,
        "saved": await saved_data.player(origin),
        "harm": await store.ledger.of_user(user),
        "unanswered": await store.export.prompts_of(user),
    }
    async for part in _document(start, encounters=(b"[]", fights()), steps=(b"[]", steps())):
        yield part


async def of_server(store: Store, saved_data: SavedData, origin: Origin) -> AsyncIterator[bytes]:
    guild, server = origin.guild_id, await saved_data.server(origin)
    digests = server.digests

    async def fights() -> Items:
        for id, _ in await store.erasure.encounters_of_server(guild):
            if record := await store.encounters.get(id):
                digests.add(record.universe)
                yield [{"channel_id": record.channel_id, "universe": record.universe, "state": _raw(record.state)}]

    async def universes() -> Items:
        for digest in digests:
            yield {digest: _raw(await store.documents.universe(digest))}

    async def steps() -> Items:
        async for after, up_to in store.steps.id_ranges(heavy.part_sizes()):
            if found := await store.steps.of_server(guild, after, up_to):
                typed = await store.export.typed(found)
                yield [_with_request(step, typed) for step in found]

    start = {"server": guild, "saved": server}
    async for part in _document(
        start, encounters=(b"[]", fights()), universes=(b"{}", universes()), steps=(b"[]", steps())
    ):
        yield part


async def _document(start: dict[str, object], **long: tuple[bytes, Items]) -> AsyncIterator[bytes]:
    """Each long value comes with its brackets. They are read in order, so one may use what an earlier one found."""
    yield json.encode(start)[:-1]
    for key, (brackets, parts) in long.items():
        yield b',"%s":%s' % (key.encode(), brackets[:1])
        comma = b""
        async for items in parts:
            if items:
                yield comma + json.encode(items)[1:-1]
                comma = b","
        yield brackets[1:]
    yield b"}"


def _raw(stored: bytes) -> Raw | None:
    """What is damaged unpacks to nothing, which would break the whole document."""
    return Raw(stored) if stored else None


def _concerns(event: Event, user: int, combatants: set[int]) -> bool:
    return (event.who is not None and event.who.id in combatants) or str(user).encode() in json.encode(event)


def _with_request(step: Step, typed: dict[int, Raw]) -> dict[str, object]:
    return asdict(step) | {"typed": typed.get(step.id)}
