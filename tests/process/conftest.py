import pytest

from benchmarks.fights import Fight
from benchmarks.loopback import Loopback
from benchmarks.process import BotProcess
from tests.support.payloads import check_request


@pytest.fixture
async def host(tmp_path):
    """The real process, not yet started, and the loopback Discord that it will connect to."""
    requests = []
    async with Loopback() as discord:
        discord.on_request = lambda *request: requests.append(request)
        bot = BotProcess(discord, tmp_path)
        yield bot
        if hasattr(bot, "process"):
            await bot.kill()
            assert discord.token not in bot.output
    for method, path, body in requests:
        check_request(method, path, {k: v for k, v in body.items() if k != "files"} if isinstance(body, dict) else body)


@pytest.fixture
async def fight(host):
    """Four heroes and two raiders, with a player slot open."""
    await host.start()
    fight = Fight(host.discord, 1, size=6)
    await fight.set_up()
    return fight
