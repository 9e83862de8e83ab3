"""Finds what a user has missed, and what is waiting for them."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from bot.play import heavy
from bot.play.channels import Channels
from bot.play.saved_data import Origin
from bot.rules.encounter import order
from bot.rules.model.events import Amended, TurnEnded
from bot.rules.model.state import Encounter
from bot.store.group_checks import OpenCall
from bot.store.prompts import Prompt
from bot.store.steps import Step
from bot.store.store import Store

RECAP_STEPS = 300


def played_by(state: Encounter, user: int) -> set[int]:
    gm = user in state.gms
    return {who.id for who in state.combatants if user in (who.owner, who.delegate) or (gm and not who.owner)}


async def since_last_turn(store: Store, origin: Origin, state: Encounter) -> list[Step]:
    """Oldest first."""
    user, since = origin.actor.id, []
    own = {who.id for who in state.combatants if who.owner == user and user not in state.gms} or played_by(state, user)
    async for step in _newest_first(partial(store.steps.latest_of, origin.channel_id, state.id), RECAP_STEPS, 2**62):
        ends = [i for i, e in enumerate(step.events) if isinstance(e, TurnEnded) and e.who and e.who.id in own]
        # A turn that was played or skipped for them is part of what they missed.
        if ends and not step.undone and step.user_id == user and not isinstance(step.first, Amended):
            since.append(replace(step, events=step.events[ends[-1] + 1 :]))
            break
        since.append(step)
    return since[::-1]


async def with_dice(store: Store, channel_id: int, user: int, before: int, most: int) -> list[Step]:
    read = partial(store.steps.with_dice, channel_id, user)
    return [step async for step in _newest_first(read, most, before)]


async def _newest_first(read: Callable[..., Awaitable[list[Step]]], left: int, before: int) -> AsyncIterator[Step]:
    """A part at a time, and only as far as they are wanted."""
    sizes = heavy.part_sizes()
    while left and (part := await read(most=min(left, await anext(sizes)), before=before)):
        for step in part:
            yield step
        before, left = part[-1].id, left - len(part)


async def all_steps(store: Store, channel_id: int, encounter_id: int) -> AsyncIterator[list[Step]]:
    """Oldest first, a part at a time."""
    after, sizes = 0, heavy.part_sizes()
    while part := await store.steps.batch_of(channel_id, encounter_id, after, await anext(sizes)):
        yield part
        after = part[-1].id


async def rulings(store: Store, user: int, channel_id: int, state: Encounter) -> dict[int, Prompt]:
    """What players have asked this user to allow, as the encounter's GM."""
    return await store.prompts.with_the_gm(channel_id, state) if user in state.gms and state.phase != "ended" else {}


async def roll_requests(store: Store, channels: Channels, origin: Origin, channel_id: int = 0) -> list[OpenCall]:
    """Those that wait for this user, in one channel or in the whole server."""
    found = []
    for one in await store.group_checks.waiting(origin.guild_id, channel_id):
        await heavy.stand_aside()
        fight = (await channels.get(one.step.channel_id)).live
        if origin.actor.id in one.answerers(fight.state if fight else None):
            found.append(one)
    return found


async def fights(store: Store, channels: Channels, origin: Origin) -> list[tuple[int, Encounter]]:
    """The server's encounters that wait for this user, each with its channel."""
    user, found = origin.actor.id, []
    for record in await store.encounters.mentioning(origin.guild_id, user):
        await heavy.stand_aside()
        if not (fight := await channels.open(record)) or (state := fight.state).moved_to:
            continue
        stalled = state.phase == "running" and user in state.gms and (state.alarms > 1 or not state.window)
        up = order.awaited(state) + fight.game.reactions.waiting(state)
        if stalled or user in order.players_of(state, up) or await rulings(store, user, record.channel_id, state):
            found.append((record.channel_id, state))
    return found
