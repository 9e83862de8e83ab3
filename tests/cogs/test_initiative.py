import discord
import pytest

from tests.support.table import RANA


async def test_the_initiative_example(table):
    table.dice.load(ability=["SS", "S", "SS", "", "S", "BB", "S", ""])
    await table.play(
        "GM: /init begin",
        "Rana: /init join",
        "GM: /init add name:Raider count:2",
        "Kael: /init join",
        "GM: /init start",
    )
    assert (await table.export())["slots"] == ["player", "gm", "player", "gm"]
    await table.play("Kael: [Kael]")
    assert (await table.export())["acting"] == ["Kael"]
    await table.play("Kael: [End turn]", "GM: [Raider 2]", "GM: [End turn]")
    await table.refused("Kael: /init claim", "already had a turn")
    await table.play("Rana: /init claim", "Rana: /init next", "GM: /init next")
    exported = await table.export()
    assert (exported["round"], exported["slots"]) == (2, ["player", "gm", "player", "gm"])


async def test_both_initiative_checks_with_the_gms_bane_dice(table):
    stats = "stats:savvy 3 perception 1 willpower 2 readiness 4"
    await table.play("GM: /init begin")
    assert (await table.play(f"Rana: /init join {stats}")).pool == {"mastery": 1, "ability": 2}
    surprised = await table.play(f"Kael: /init join {stats} surprised:True modifiers:+1 bane")
    assert surprised.pool == {"mastery": 2, "ability": 2, "bane": 1}
    assert "Willpower 2, Readiness 4" in surprised and "assumed to have 2 in Might" in surprised


async def test_boons_break_no_tie_and_net_successes_count_from_zero(table):
    await table.play(
        "GM: /init begin",
        "GM: /init add name:Raider result:3 boons",
        "GM: /init add name:Rana player:Rana result:2 failures",
        "GM: /init add name:Kael player:Kael result:blank",
    )
    assert (await table.export())["slots"] == ["player", "player", "gm"]


async def test_the_tracker_is_pinned_current_and_keeps_adversary_numbers_back(table):
    await table.fight()
    await table.play(
        "Rana: /init claim",
        "GM: /damage target:Raider 1 wounds:3",
        "GM: /damage target:Raider 2 wounds:8",
        "Rana: /damage target:Rana wounds:2 strain:1",
        "Rana: /condition add target:Rana condition:prone",
    )
    tracker = table.tracker
    assert "Round 1" in tracker and "Acting: Rana" in tracker and "▸ Rana › GM › Player › GM" in tracker
    assert "▸ Rana Wounds 2/12 · Strain 1/10 · Prone" in tracker and "○ Kael" in tracker
    assert "Raider 1 hurt" in tracker and "Raider 2 down" in tracker
    assert "/8" not in "".join(str(m.embeds and m.embeds[0].to_dict()) for m in table.seen("Rana"))
    await table.refused("Rana: [GM view]", "Only the GM")
    assert "Raider 1 Wounds 3/8" in (await table("GM: [GM view]")).private
    await table.play("GM: /init reveal who:Raider 1")
    assert "Raider 1 Wounds 3/8" in table.tracker and "Raider 2 down" in table.tracker


async def test_adding_adversaries_answers_privately_with_a_stub_for_the_table(table):
    await table.play("GM: /init begin")
    reply = await table.play("GM: /init add name:Raider count:3 stats:minion savvy 4 wounds 5")
    assert reply.result.ephemeral and "Savvy 4" in reply.private
    assert "Raider 3" in reply.public and "Savvy" not in reply.public
    await table.refused("Rana: [View]", "Only the GM")
    assert "Savvy 4" in (await table("GM: [View]")).private


async def test_removing_whoever_rolled_a_slot_leaves_its_claimant_acting(table):
    await table.fight()
    await table.play("Kael: /init claim", "GM: /init remove who:Rana")
    exported = await table.export()
    assert exported["acting"] == ["Kael"] and len(exported["slots"]) == 4


async def test_with_everyone_down_the_encounter_waits_and_nothing_ticks(table):
    await table.fight()
    await table.play("GM: /condition add target:Rana condition:Bleeding")
    for name in ("Kael", "Raider 1", "Raider 2", "Rana"):
        reply = await table.play(f"GM: /damage target:{name} wounds:20")
    assert "waits for the GM" in reply and "Waiting for the GM" in table.tracker
    await table.refused("GM: /init next", "Nobody is able to act")
    assert (await table.export())["round"] == 1 and (await table.of("Rana"))["wounds"] == 20
    await table.play("GM: /heal target:Kael wounds:20", "Kael: /init claim")


@pytest.mark.parametrize("loss", ["/damage target:Raider 1 wounds:8", "/init remove who:Raider 1"])
async def test_the_other_raider_takes_the_first_gm_slot_and_the_last_is_skipped(table, loss):
    await table.fight()
    await table.play(f"GM: {loss}", "Rana: /init next", "GM: /init claim")
    assert (await table.export())["acting"] == ["Raider 2"]
    await table.play("GM: /init next", "Kael: /init next")
    assert (await table.export())["round"] == 2


async def test_removing_the_last_to_act_starts_one_round_and_burn_ticks_once(table):
    await table.fight()
    await table.play("GM: /condition add target:Rana condition:Burning amount:2", *["GM: /init next"] * 3)
    await table.play("GM: /init claim", "GM: /init remove")
    assert (await table.export())["round"] == 2 and (await table.of("Rana"))["wounds"] == 2
    await table.play("Rana: /init claim")
    assert (await table.of("Rana"))["wounds"] == 4


async def test_joining_twice_gives_one_slot_and_no_second_roll(table):
    await table.play("GM: /init begin", "Rana: [Join]")
    assert (await table.refused("Rana: /init join", "already")).pool == {}
    assert (await table.refused("Rana: /init join name:Other", "already play Rana")).pool == {}
    assert (await table.export())["slots"] == ["player"]


async def test_a_latecomer_goes_in_by_rank_and_waits_if_the_place_has_passed(table):
    await table.fight()
    await table.play(
        "Rana: /init next",
        "GM: /init add name:Early player:Dan result:5 success",
        "GM: /init add name:Slow player:Eve result:blank",
        "GM: /init next",
    )
    assert (await table.export())["slots"] == ["player", "player", "gm", "player", "gm", "player"]
    await table.refused("Dan: /init claim", "first acts next round")
    await table.play("Eve: /init next", "GM: /init next", "Kael: /init next", "Dan: /init claim")


async def test_names_match_whole_or_by_unique_prefix_and_numbers_never_change(table):
    await table.play("GM: /init begin", "Dan: /init join", "Daniel: /init join", "GM: /init add name:Raider count:2")
    await table.play("GM: /damage target:dan wounds:1")
    assert (await table.refused("GM: /damage target:da wounds:2", "Which")).labels == ["Dan", "Daniel"]
    await table.play("GM: [Daniel]", "GM: /init remove who:raider2", "GM: /init add name:raider")
    combatants = (await table.export())["combatants"]
    assert [(c["name"], c["wounds"]) for c in combatants] == [
        ("Dan", 1),
        ("Daniel", 2),
        ("Raider 1", 0),
        ("raider 3", 0),
    ]
    assert await table.suggestions("GM", "damage", "target", "DA") == ["Dan", "Daniel"]
    await table.refused("GM: /damage target:Danel wounds:1", "Did you mean “Daniel”")


async def test_a_channel_its_threads_and_a_forum_post_each_have_their_own_encounter(table):
    bot, guild = table.server.bot, table.server.guild
    forum = guild.create_forum_channel("stories")
    await table.env.settle()
    await bot.get_channel(forum.id).create_thread(name="post", content="Once")
    for name in ("one", "two"):
        await bot.get_channel(table.channel.id).create_thread(name=name, type=discord.ChannelType.public_thread)
    places = [table.channel, *table.channel.threads, *forum.threads]
    for number, table.channel in enumerate(places):
        await table.play(f"GM: /init begin name:Fight {number}", f"GM: /init add name:Foe{number}")
    for number, table.channel in enumerate(places):
        assert [who["name"] for who in (await table.export())["combatants"]] == [f"Foe{number}"]
        assert f"Fight {number}" in table.tracker
    assert len(places) == 4


async def test_the_gm_acts_for_an_absent_player_in_the_open_and_another_player_cannot(table):
    await table.fight()
    await table.refused("Kael: /attack who:Rana target:Raider 1", "not your character")
    assert "GM acts for Rana" in (await table.play("GM: /attack who:Rana target:Raider 1")).public


async def test_a_hundred_combatants_with_long_names_and_conditions_still_fit(table):
    await table.play(
        "GM: /init begin",
        f"GM: /init add name:{'😀*_' * 13} count:98 stats:wounds 9",
        f"GM: /init add name:{'R' * 40} player:Rana stats:{RANA} result:5 success",
        "GM: /init reveal",
        "Kael: /init join",
    )
    for number in range(20):
        await table.play(f"Rana: /condition add target:RRR condition:{f'{number}*' * 13} turns:999")
    await table.refused("Rana: /condition add target:RRR condition:One more", "limit")
    await table.refused("GM: /init add name:Extra", "at most 100")
    await table.play("GM: /init start", "Rana: /init claim")
    assert f"Acting: {'R' * 40}" in table.tracker
    assert len((await table.refused("Rana: [Attack]", "whom")).labels) == 98
    pages = [await table("Kael: [Full list]")] + [await table("Kael: [Next page]") for _ in range(4)]
    assert any(" 98 Wounds" in page for page in pages)


async def test_stale_and_doubled_buttons_change_nothing(table):
    await table.fight()
    await table.play("Rana: [Rana]")
    await table.refused("Kael: /init claim", "It is Rana's turn")
    card = table.card
    await table.play("Rana: [End turn]")
    assert "That turn is over" in await table.tap_old("Rana", card, "End turn")
    await table.env.advance_time(7 * 86400)
    assert "That turn is over" in await table.tap_old("GM", card, "Attack")
    assert (await table.export())["acting"] == [] and "GM slot open" in table.tracker


async def test_ending_asks_first_unpins_and_can_be_undone(table):
    await table.fight()
    await table.refused("GM: /init end", "End “Encounter”?")
    await table.play("GM: [End encounter]")
    assert not table.channel.pinned_messages()
    await table.refused("Rana: /init claim", "no encounter")
    await table.play("GM: [Undo]", "Rana: [Rana]")
    assert "Acting: Rana" in table.tracker


async def test_a_fight_goes_on_after_a_restart_and_sixty_days(table):
    await table.fight()
    await table.play("Rana: [Rana]")
    await table.server.restart()
    await table.env.advance_time(60 * 86400)
    await table.play("Rana: [Aim]", "Rana: [End turn]")
    assert "GM slot open" in table.tracker


async def test_show_brings_one_tracker_and_one_card_to_the_bottom_without_a_ping(table):
    await table.fight()
    await table.play("Rana: /roll dice:d6")
    pings = table.pings()
    await table("Kael: /init show")
    tracker, card = table.seen("Kael")[-2:]
    assert tracker.pinned and card.id == table.card.id and table.pings() == pings
    await table.play("Kael: [Kael]")
    assert "Acting: Kael" in table.tracker


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("GM: /init begin", "already under way"),
        ("GM: /init add name:X stats:migth 3", "Did you mean “Might”"),
        ("GM: /init add name:X stats:might 6", "from 1 to 5"),
        ("GM: /init add name:X stats:might", "needs a number"),
        ("GM: /init add name:X stats:might 2 might 3", "clashes"),
        ("GM: /init add name:X stats:minion strain 4", "no Strain Points"),
        ("GM: /init add name:X weapon:Gun damage 4", "needs its range"),
        ("GM: /init add name:X weapon:Gun damage 4 range short peirce 1", "Pierce"),
        ("GM: /init add name:X weapon:Gun", "give its stats"),
        (f"GM: /init add name:{'x' * 41}", "limit is 40"),
        ("GM: /init add name:X count:0", "at least 1"),
        ("GM: /damage target:Rana wounds:-3", "Amounts run from 1"),
        ("GM: /damage target:Rana", "how much"),
        ("Rana: /attack target:Raider 1 range:nearby", "Choose Engaged"),
        ("Rana: /attack target:Rana", "themselves"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(table, line, words):
    await table.fight()
    await table.refused(line, words)
