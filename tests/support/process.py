import json

from benchmarks.process import until


def text(message):
    return json.dumps([message.get("content"), message.get("embeds")], ensure_ascii=False)


def shown(fight, words):
    """The public messages that hold these words."""
    return [m for m in fight.discord.shown_in(fight.channel) if words in text(m) and not m.get("flags", 0) & 64]


def is_public(exchange):
    return not exchange.answer.result().get("data", {}).get("flags", 0) & 64


async def export(fight):
    exchange = await fight.discord.ask(fight.command("init export"))
    await until(lambda: exchange.message["files"])
    return json.loads(exchange.message["files"]["encounter.json"].encode("latin-1"))


async def harm(fight, name="Hero0"):
    who = next(who for who in (await export(fight))["combatants"] if who["name"] == name)
    return who["wounds"], who["strain"]


async def tracker_shows(fight, words):
    await until(lambda: any(message["pinned"] for message in shown(fight, words)))
