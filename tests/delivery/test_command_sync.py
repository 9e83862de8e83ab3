from types import SimpleNamespace

import discord
import pytest

from bot.delivery import command_sync
from bot.store.errors import StoreError

COMMANDS = [
    {"name": "roll", "integration_types": [0, 1], "contexts": [0, 1, 2]},
    {"name": "init", "integration_types": [0], "contexts": [0]},
]


def refusal(status, code=0):
    return discord.HTTPException(SimpleNamespace(status=status, reason=""), {"code": code, "message": "the reason"})


class Discord:
    """Stands for the client and the store. Each wait plays the next of `later`, which are ticks."""

    application_id = 1

    def __init__(self, monkeypatch, errors=(), ticked=(0, 1), later=()):
        self.errors, self.ticked, self.later = list(errors), ticked, list(later)
        self.taken, self.waits, self.digest = [], [], ""
        self.tree = self.http = self.documents = self
        monkeypatch.setattr(command_sync, "asyncio", self)

    async def sync(self):
        await command_sync.keep_synced(self, self)
        return self

    async def sleep(self, seconds):
        self.waits.append(seconds)
        self.ticked = self.later.pop(0) if self.later else self.ticked

    async def application_info(self):
        return SimpleNamespace(guild_integration_config=0 in self.ticked, user_integration_config=1 in self.ticked)

    def get_commands(self):
        return [SimpleNamespace(to_dict=lambda tree, command=command: command) for command in COMMANDS]

    async def fetch_commands(self):
        return [SimpleNamespace(name=command["name"]) for command in self.taken[-1]]

    async def bulk_upsert_global_commands(self, application, commands):
        if self.errors:
            raise self.errors.pop(0)
        self.taken.append(commands)

    async def setting(self, name):
        return self.digest

    async def save_setting(self, name, value):
        self.digest = value


async def test_passing_trouble_is_retried_ever_more_slowly_and_an_unchanged_list_is_not_sent_again(monkeypatch):
    errors = [refusal(503), refusal(429), refusal(400, 30034), OSError(), TimeoutError(), StoreError("locked")]
    synced = await Discord(monkeypatch, errors).sync()
    assert synced.waits == [5, 30, 120, 600, 3600, 3600] and synced.taken == [COMMANDS]
    assert (await synced.sync()).taken == [COMMANDS]


@pytest.mark.logs_errors
@pytest.mark.parametrize("error", [refusal(400, 50035), refusal(400, 30032), refusal(403, 50001), refusal(401)])
async def test_a_refusal_that_cannot_change_is_logged_and_not_retried(monkeypatch, caplog, error):
    synced = await Discord(monkeypatch, [error]).sync()
    assert not synced.waits and not synced.digest and "the reason" in caplog.text


@pytest.mark.parametrize(
    ("ticked", "first"),
    [
        ((0,), [{"name": "roll", "integration_types": [0], "contexts": [0, 1]}, COMMANDS[1]]),
        ((1,), [{"name": "roll", "integration_types": [1], "contexts": [0, 1, 2]}]),
    ],
)
async def test_only_what_is_ticked_is_synced_and_a_later_tick_is_picked_up(monkeypatch, ticked, first):
    synced = await Discord(monkeypatch, ticked=ticked, later=[ticked, (0, 1)]).sync()
    assert synced.taken == [first, COMMANDS] and synced.waits == [600, 600]
