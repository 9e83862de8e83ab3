import asyncio
import random
import re
import sqlite3
from contextlib import closing

from benchmarks.fights import Fight
from benchmarks.process import until
from tests.support.effort import THOROUGH
from tests.support.process import export, harm, is_public, shown, text, tracker_shows

KILLS = 200 if THOROUGH else 4


def numbers_shown(fight):
    rolls = shown(fight, "Roll #") + shown(fight, "rolls in secret")
    return [re.search("#([0-9]+)", text(message))[1] for message in rolls]


async def test_kill_9_at_random_moments_loses_and_halves_nothing(host):
    await host.start()
    discord, chance = host.discord, random.Random(1)
    fights = [Fight(discord, channel, size=6) for channel in range(1, 5)]
    for fight in fights:
        await fight.set_up()
        await discord.ask(fight.command("init add", name="Dummy", result="blank"))
    sent = {fight.channel: [] for fight in fights}

    async def play(fight):
        while True:
            # Each blow changes two numbers at once, so half of one would show.
            for exchange in (
                fight.command("damage", target="Dummy", wounds=1, strain=1),
                fight.command("roll", dice="yyp"),
                fight.next(),
                # Its public line is a message of its own, after the private answer.
                fight.command("roll", dice="yyp", secret="gm"),
            ):
                sent[fight.channel].append(exchange)
                await discord.ask(exchange)

    for kill in range(KILLS):
        playing = [asyncio.create_task(play(fight)) for fight in fights]
        await asyncio.sleep(chance.uniform(0.01, 0.25))
        if kill % 4 == 3:
            # Now and then the tables rest, so that the kill falls among the late deliveries.
            for task in playing:
                task.cancel()
            await asyncio.sleep(chance.uniform(0.7, 2))
        await host.kill()
        for task in playing:
            task.cancel()
        await asyncio.gather(*playing, return_exceptions=True)
        with closing(sqlite3.connect(host.database)) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            stored = {str(id) for (id,) in db.execute("SELECT interaction_id FROM steps")}
        await host.start()
        for fight in fights:
            answered = [exchange for exchange in sent[fight.channel] if exchange.answered_at]
            assert {exchange.payload["id"] for exchange in answered} <= stored
            saved = [e.payload["data"]["name"] for e in sent[fight.channel] if e.payload["id"] in stored]
            assert await harm(fight, "Dummy") == (saved.count("damage"),) * 2
            assert (await export(fight))["round"] == 1 + saved.count("init") // 7
    for fight in fights:
        saved = [e.payload["data"]["name"] for e in sent[fight.channel] if e.payload["id"] in stored]
        # Every roll that was saved has reached the table, whether or not its reply did.
        await until(lambda fight=fight, saved=saved: len(set(numbers_shown(fight))) == saved.count("roll"), 30 + KILLS)
        await tracker_shows(fight, f'Round {1 + saved.count("init") // 7}"')
    exchanges = [exchange for channel in sent.values() for exchange in channel]
    unanswered = [exchange for exchange in exchanges if not exchange.answered_at]
    rolls = [(fight.channel, number) for fight in fights for number in numbers_shown(fight)]
    print(
        f"{KILLS} kills, {len(exchanges) - len(unanswered)} answered steps, {len(unanswered)} cut off, of which"
        f" {sum(e.payload['id'] in stored for e in unanswered)} were saved;"
        f" {len(rolls) - len(set(rolls))} of {len(set(rolls))} rolls shown twice"
    )
    assert len(rolls) == len(set(rolls)) and "ERROR" not in host.output


async def test_old_buttons_work_after_a_kill(host, fight):
    (card,) = shown(fight, "Who goes")
    await host.kill()
    await host.start()
    await host.discord.ask(host.discord.tap(card, "Hero2", fight.gm))
    assert (await export(fight))["acting"] == ["Hero2"]


async def test_sigterm_finishes_what_is_under_way_and_stops_cleanly(host, fight):
    blows = [fight.command("damage", target="Hero0", wounds=1) for _ in range(20)]
    for blow in blows:
        await host.discord.send(blow)
    await blows[0].answer
    host.process.terminate()
    assert await host.process.wait() == 0 and "Stopped cleanly" in host.output and "ERROR" not in host.output
    applied = sum(blow.answer.done() and is_public(blow) for blow in blows)
    assert shown(fight, f"**Hero0** Wounds {applied}/999")
    await host.start()
    assert await harm(fight) == (applied, 0)
