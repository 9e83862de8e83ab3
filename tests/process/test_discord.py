"""Where Discord differs from the simulator: deadlines, tokens, mentions and refusals."""

import asyncio
import math
import re

from benchmarks.fights import Fight
from benchmarks.loopback import Fault
from benchmarks.loopback_messages import EPHEMERAL
from benchmarks.process import until
from tests.support.process import harm, is_public, shown, text, tracker_shows


def blow(fight):
    return fight.command("damage", target="Hero0", wounds=1)


def cards(fight):
    return [message for message in shown(fight, "Round ") if re.search(r"Round \d+ · ", message["content"])]


def card(fight):
    return cards(fight)[-1]


async def tap(fight, message, label):
    return await fight.discord.ask(fight.discord.tap(message, label, fight.gm))


async def attack_from_a_picker(fight, hero, target="Raider 1"):
    await tap(fight, card(fight), hero)
    await tap(fight, (await tap(fight, card(fight), "Attack")).message, target)
    await until(lambda: shown(fight, f"{hero} attacks"))
    (roll,) = shown(fight, f"{hero} attacks")
    return roll


async def test_an_expired_interaction_is_not_applied_whatever_the_hosts_clock_says(host, fight):
    discord = host.discord
    for wounds, ahead in enumerate((0, 40, -40), 1):
        discord.ahead, discord._last_id = ahead, 0
        await discord.ask(blow(fight))
        await discord.ask(fight.command("init sheet", who="Hero0"))
        await discord.send(discord.backdate(blow(fight), 4))
        await until(lambda wounds=wounds: host.output.count("too late") == wounds)
        assert await harm(fight) == (wounds, 0)
    discord.ahead = 0
    await discord.ask(blow(fight))
    await discord.ask(discord.backdate(blow(fight), 2.2))
    await until(lambda: len(shown(fight, "takes 1 Wound")) == 5)

    # The first interaction after a start has none before it to be compared with.
    await host.kill()
    discord.ahead = 40
    await host.start()
    await discord.send(discord.backdate(blow(fight), 5))
    await until(lambda: host.output.count("too late") == 4)
    discord.ahead += 1000
    await discord.ask(fight.command("init show"))
    discord.ahead += 1000
    await discord.ask(fight.command("init show"))
    await until(lambda: len(shown(fight, "Wounds 5/999")) == 2 and len(shown(fight, "__Players__")) == 1)


async def test_a_turn_by_taps_is_free_keeps_its_mentions_and_replies_to_nothing_private(host, fight):
    discord = host.discord
    await tracker_shows(fight, "Round 1")
    counted = len(discord.requests)
    roll = await attack_from_a_picker(fight, "Hero0")
    assert [user["id"] for user in card(fight)["mentions"]] == [str(fight.gm)]
    assert not discord.messages[int(roll["message_reference"]["message_id"])].get("flags", 0) & EPHEMERAL
    await tap(fight, roll, "End turn")
    await tracker_shows(fight, "✓ **Hero0**")
    assert len(discord.requests) == counted

    discord.ahead += 3600
    await discord.ask(fight.command("init add", name="Wolf", result="blank"))
    await until(lambda: shown(fight, "Wolf rolls"))
    assert "message_reference" not in shown(fight, "Wolf rolls")[0]

    discord.old_edits_capped = True
    await discord.ask(blow(fight))
    await tracker_shows(fight, "Wounds 1/999")
    assert len(shown(fight, "__Players__")) == 1 and "ERROR" not in host.output


async def test_play_goes_on_in_a_private_thread_that_the_bot_is_not_in(host):
    discord, fight = host.discord, Fight(host.discord, 1, size=6)
    discord.private_threads.add(1)
    await host.start()
    await fight.set_up()
    for hero, wounds in (("Hero0", 1), ("Hero1", 2)):
        await tap(fight, await attack_from_a_picker(fight, hero), "End turn")
        await discord.ask(blow(fight))
        await until(lambda wounds=wounds: shown(fight, f"**Hero0** Wounds {wounds}/999"))
        # No token outlasts this.
        discord.ahead += 3600
    await discord.ask(fight.command("init add", name="Wolf", result="blank"))
    await until(lambda: shown(fight, "Wolf rolls initiative") and "Wolf" in text(shown(fight, "__Players__")[-1]))
    assert sum("/doctor" in text(message) for message in discord.shown_in(1)) == 1 and "ERROR" not in host.output


async def test_what_got_through_before_a_kill_is_not_sent_again_however_long_the_bot_was_down(host, fight):
    discord = host.discord
    await tap(fight, card(fight), "Hero0")
    picker = (await tap(fight, card(fight), "Attack")).message
    # Discord takes each message, and the bot dies before it hears so.
    discord.faults = [Fault("POST", "/(webhooks|channels)", 502, times=1, after_processing=True)]
    await tap(fight, picker, "Raider 1")
    await until(lambda: shown(fight, "Hero0 attacks"))
    await host.kill()
    discord.ahead += 3600
    await host.start()
    discord.faults = [Fault("POST", "/interactions", 502, times=math.inf, after_processing=True)]
    await asyncio.gather(discord.ask(fight.command("roll", dice="d6", label="once")), discord.ask(fight.next()))
    await host.kill()
    discord.faults = []
    await host.start()
    await tracker_shows(fight, "✓ **Hero0**")
    assert is_public(await discord.ask(blow(fight)))
    await tracker_shows(fight, "Wounds 1/999")
    assert len(shown(fight, "Hero0 attacks")) == len(shown(fight, "once · #")) == 1
    assert len([message for message in cards(fight) if message["components"]]) <= 2
    assert len(shown(fight, "Who goes? Hero1")) == 1
