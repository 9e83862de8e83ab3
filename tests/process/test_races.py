import asyncio

from benchmarks.fights import Fight
from benchmarks.process import until
from tests.support.process import export, harm, is_public, shown, text, tracker_shows


async def at_once(fight, exchanges):
    return await asyncio.gather(*map(fight.discord.ask, exchanges))


async def test_fifty_commands_at_once_all_apply_and_become_one_edit(fight):
    await tracker_shows(fight, "Round 1")
    await asyncio.sleep(1)
    edits = []
    fight.discord.delay = lambda method, path: (method == "PATCH" and edits.append(path)) or 0
    await at_once(fight, [fight.command("damage", target="Hero0", wounds=1) for _ in range(50)])
    await tracker_shows(fight, "Wounds 50/999")
    assert await harm(fight) == (50, 0) and len(edits) <= 2
    rolls = await at_once(fight, [fight.command("roll", dice="d6") for _ in range(40)])
    assert len({roll.message["embeds"][0]["author"]["name"] for roll in rolls}) == 40


async def test_simultaneous_claims_spends_and_ends_have_one_winner(fight):
    discord, gm = fight.discord, fight.gm
    (card,) = shown(fight, "Who goes")
    claims = await at_once(fight, [discord.tap(card, f"Hero{n}", gm) for n in range(4)])
    assert sum(map(is_public, claims)) == len((await export(fight))["acting"]) == 1
    roll = (await discord.ask(fight.command("attack", target="Raider 1", result="1 success 2 boons"))).message
    spends = await at_once(
        fight, [discord.tap(roll, "Burn", gm), fight.command("spend", on="detail"), discord.tap(roll, "Burn", gm)]
    )
    assert sum(map(is_public, spends)) == 1
    ends = await at_once(fight, [discord.tap(roll, "End turn", gm) for _ in range(5)])
    assert sum(map(is_public, ends)) == 1
    assert sum(who.get("acted", False) for who in (await export(fight))["state"]["combatants"]) == 1


async def test_an_interaction_delivered_twice_applies_once_even_across_a_restart(host, fight):
    blow = fight.command("damage", target="Hero0", wounds=1)
    await host.discord.send(blow)
    await host.discord.ask(blow)
    await host.kill()
    await host.start()
    await host.discord.send(blow)
    await until(lambda: "arrived twice" in host.output or "too late" in host.output)
    assert await harm(fight) == (1, 0)


async def test_one_user_flooding_is_slowed_and_another_table_is_not(fight):
    other = Fight(fight.discord, 2)
    flood = [fight.command("roll", dice="d6") for _ in range(400)]
    for exchange in flood:
        await fight.discord.send(exchange)
    await other.discord.ask(other.command("roll", dice="d6", label="bystander"))
    await until(lambda: shown(other, "bystander"))

    # On a slow machine some are deferred or come too late, so only what the limit decides is counted.
    def refused():
        return sum("Slow down" in text(exchange.message) for exchange in flood if exchange.message)

    await until(lambda: refused() >= 100 and len(shown(fight, "rolls")) >= 90)


async def test_on_a_slow_connection_nothing_is_shown_twice_and_no_old_card_stays_open(fight):
    discord = fight.discord
    discord.delay = lambda method, path: 0.3
    await discord.ask(fight.command("init add", name="Wolf", result="blank"))
    for pause, exchange in (
        (0.6, fight.command("roll", dice="d6", label="once")),
        (0.1, fight.next()),
        (0.15, fight.next()),
    ):
        await asyncio.sleep(pause)
        await discord.send(exchange)
    await tracker_shows(fight, "✓ **Hero1**")
    await until(lambda: len([m for m in shown(fight, "Round 1 · ") if m["components"]]) == 1)
    assert len(shown(fight, "once · #")) == len(shown(fight, "Wolf rolls")) == 1
