import gzip
import json

from benchmarks.process import until
from bot.interactions.fair_share import USER_QUEUE
from tests.support.process import is_public, text


class WatchedFiles(dict):
    """The loopback's attachments, noting each download."""

    def __init__(self):
        self.fetched = []

    def __getitem__(self, id):
        self.fetched.append(id)
        return super().__getitem__(id)


async def test_uploads_are_fetched_in_turn_and_refused_privately_past_the_bound(fight):
    discord = fight.discord
    discord.files = WatchedFiles()
    uploads = [fight.command("weapon import", file=b"name,damage\nBlade %d,5" % n) for n in range(USER_QUEUE + 1)]
    # The first keeps its turn for as long as Discord takes over its reply.
    discord.delay = lambda method, path: 1 if uploads[0].payload["token"] in path else 0
    for upload in uploads[:-1]:
        await discord.send(upload)
    refused = await discord.ask(uploads[-1])
    assert "slow commands waiting" in text(refused.message) and not is_public(refused)
    odds = await discord.ask(discord.command("odds", 2, 5, dice="d6"))
    assert "Average" in text(odds.message)
    await until(lambda: all(f"Blade {n}" in text(each.message or {}) for n, each in enumerate(uploads[:-1])))
    assert discord.files.fetched == list(discord.files)[:-1]


async def test_an_export_past_the_upload_limit_is_compressed_and_past_that_refused(fight):
    async def export(limit):
        exchange = fight.command("data export", scope="server")
        exchange.payload["attachment_size_limit"] = limit
        await fight.discord.ask(exchange)
        await until(lambda: exchange.message.get("content"))
        return exchange.message

    plain = (await export(10**7))["files"]["data.json"].encode("latin-1")
    zipped = (await export(len(plain) // 2))["files"]["data.json.gz"].encode("latin-1")
    assert len(json.loads(plain)["steps"]) == len(json.loads(gzip.decompress(zipped))["steps"]) == 7
    assert "more than Discord will take" in (await export(100))["content"]
