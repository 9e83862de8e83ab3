import discord

from tests.support.table import RANA


async def test_a_fight_gathers_starts_and_goes_round(table):
    table.dice.load(ability=["SS", "", "S"])
    await table.play("GM: /init begin", "Rana: [Join]", "GM: /init add name:Raider count:2", "GM: /init start")
    await table.play("Rana: /init claim", "Rana: [End turn]", "GM: [Raider 2]", "GM: /init remove who:Raider 1")
    assert (await table.export())["acting"] == ["Raider 2"]
    await table.play("GM: /init next")
    exported = await table.export()
    assert (exported["round"], exported["slots"]) == (2, ["player", "gm", "gm"])


async def test_the_options_of_begin_and_join_reach_the_rules(table):
    await table.play("GM: /init begin surprised:players light:True", "GM: /init options player_results:True")
    assert "players are surprised" in table.tracker
    await table.refused("Kael: /init join surprised:False", "surprised")
    joined = await table.play("Kael: /init join stats:willpower 2 readiness 4 modifiers:+1 bane")
    assert joined.pool == {"mastery": 2, "ability": 2, "bane": 1}
    assert (await table.play("Rana: /init join name:Scout result:1 success")).pool == {}
    assert "Scout" in table.tracker and "Range" not in table.tracker


async def test_the_tracker_is_pinned_current_and_keeps_adversary_numbers_back(table):
    await table.fight()
    await table.play("GM: /damage target:Raider 1 wounds:3")
    assert "Raider 1 hurt" in table.tracker
    assert "/8" not in "".join(str(m.embeds and m.embeds[0].to_dict()) for m in table.seen("Rana"))
    await table.refused("Rana: [GM view]", "Only the GM")
    assert "Raider 1 Wounds 3/8" in (await table("GM: [GM view]")).private
    await table.play("GM: /init reveal who:Raider 1")
    assert "Raider 1 Wounds 3/8" in table.tracker and "Raider 2 unhurt" in table.tracker


async def test_adding_adversaries_answers_privately_with_a_stub_for_the_table(table):
    await table.play("GM: /init begin")
    reply = await table.play("GM: /init add name:Raider count:3 stats:minion savvy 4 wounds 5")
    assert reply.result.ephemeral and "Savvy 4" in reply.private
    assert "Raider 3" in reply.public and "Savvy" not in reply.public
    await table.refused("Rana: [View]", "Only the GM")
    assert "Savvy 4" in (await table("GM: [View]")).private


async def test_names_are_suggested_and_an_unclear_one_gets_a_picker(table):
    await table.play("GM: /init begin", "Dan: /init join", "Daniel: /init join", "GM: /init add name:Raider")
    assert await table.suggestions("GM", "damage", "target", "DA") == ["Dan", "Daniel"]
    assert (await table.refused("GM: /damage target:da wounds:2", "Which")).labels == ["Dan", "Daniel"]
    await table.play("GM: [Daniel]")
    assert (await table.of("Daniel"))["wounds"] == 2


async def test_with_everyone_down_the_card_goes_and_comes_back_with_a_healing(table):
    await table.play("GM: /init begin", "Rana: /init join stats:wounds 5", "GM: /init start")
    assert "waits for the GM" in await table.play("GM: /damage target:Rana wounds:5")
    await table.play("GM: /heal target:Rana wounds:5", "Rana: [Rana]")
    assert "Acting: Rana" in table.tracker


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
    await table.play("GM: /init start", "Rana: /init claim")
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


async def test_bad_input_is_refused_in_private_with_its_cause(table):
    await table.play("GM: /init begin")
    await table.refused("GM: /init begin", "already under way")
    await table.refused("GM: /init add name:X stats:migth 3", "Did you mean “Might”")
    await table.refused("GM: /init add name:X count:0", "at least 1")
