"""Every button and menu entry that format 1 had posted, each tapped before any other step after the upgrade."""

from itertools import count

import pytest

from bot.playground.server import new_bot
from tests.store.upgraded import CHANNELS, POSTED, UpgradedServer, at_the_same_instant, copy_database

OVER = ("turn is over", "already started", "already been", "no encounter here", "nothing left", "spent on since")
RULES_SAY_NO = ("already acting", "needs no reloading", "no other weapon", "while Bleeding", "no such Attack")
DONE = ("is deleted", "Erased")


@pytest.fixture
async def simcord_env(simcord_env):
    return await at_the_same_instant(simcord_env)


@pytest.fixture
def make_bot(tmp_path, dice):
    """Each restart upgrades a fresh copy."""
    copies = count()
    return lambda: new_bot(copy_database(tmp_path / str(next(copies))), dice)


@pytest.mark.parametrize("channel", CHANNELS)
async def test_an_old_control_works_or_offers_the_turn_or_says_that_it_is_over(table, channel):
    server = UpgradedServer(table)
    assert await table.server.catch_up()
    untouched, dead_ends = await table.steps(), []
    distinct = {tuple(c[1:]): (p, c) for p in POSTED if p["channel"] == channel for c in p["controls"]}
    for posted, control in distinct.values():
        name = posted["user"] if posted["private"] else "GM"
        result = await server.tap(name, posted, control)
        assert result.acknowledged, control
        if result.modal:
            fields = [field["component"] for field in result.modal["components"]]
            typed = {field["custom_id"]: field.get("value") or "waves" * field["required"] for field in fields}
            result = await table.server.member(name).submit_modal(result, typed)
        if await table.steps() != untouched:
            await table.server.restart()
            continue
        (reply, *_) = [message for message in (result.response, *result.followups) if message]
        explained = reply.ephemeral and any(words in reply.content for words in (*OVER, *RULES_SAY_NO, *DONE))
        if not (reply.components or reply.embeds or explained):
            dead_ends.append((control[0], reply.content))
    assert not dead_ends
