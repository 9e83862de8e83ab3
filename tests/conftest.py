import logging

import pytest
from hypothesis import HealthCheck, Phase, settings

from bot.playground.server import SimulatedServer, new_bot
from tests.support.dice import LoadedDice
from tests.support.effort import THOROUGH
from tests.support.payloads import check_request
from tests.support.table import Table

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=20_000)
settings.load_profile("thorough" if THOROUGH else "seeded")


@pytest.fixture(autouse=True)
def no_error_logs(caplog, request):
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    if not request.node.get_closest_marker("logs_errors"):
        assert not errors, "\n".join(logging.Formatter().format(record) for record in errors)


@pytest.fixture
def dice():
    return LoadedDice()


@pytest.fixture
def make_bot(tmp_path, dice):
    return lambda: new_bot(tmp_path / "boonbane.db", dice)


@pytest.fixture
def simcord_bot(make_bot):
    return make_bot()


@pytest.fixture
async def table(simcord_env, make_bot, dice, tmp_path):
    server = SimulatedServer(simcord_env, make_bot)
    await simcord_env.settle()
    yield Table(server, dice, tmp_path)
    await server.bot.store.close()
    for request in simcord_env.http_requests:
        check_request(request.method, request.path, request.json)
