"""One test or more for each paragraph of the d20 chapter."""

import pytest

RANA = "erpon strength +1 dexterity +3 stealth +5 ac 14 hp 20"
SHOOT = "Rana: /attack target:Thug 1"


async def fight(table, rana=RANA, weapon="Blaster Rifle blaster damage 1d10", thug="Club melee damage 1d6", begin=""):
    """Rana, then Kael, then two thugs, 10 m away."""
    await table.play(
        f"GM: /init begin universe:d20 {begin}",
        f"GM: /init add name:Rana player:Rana stats:{rana} weapon:{weapon} result:18",
        "GM: /init add name:Kael player:Kael stats:pithik strength +2 ac 12 hp 20 weapon:Axe damage 1d8+1 result:15",
        f"GM: /init add name:Thug count:2 stats:pithik ac 13 hp 30 weapon:{thug} result:7",
        "GM: /init start",
    )


async def hp(table, name="Thug 1"):
    return (await table.of(name))["hp"]


async def acting(table):
    return (await table.export())["acting"]


async def test_initiative_is_a_bare_d20_once_for_each_group_highest_first_and_players_win_ties(table):
    table.dice.load(d20=[12, 12, 19, 12])
    await table.play("GM: /init begin universe:d20")
    assert (await table.play("GM: /init add name:Thug count:2 stats:dexterity +9")).pool == {"d20": 1}
    await table.play("Rana: /init join stats:dexterity -3", "Kael: /init join", "Dan: /init join", "GM: /init start")
    assert "▸ Kael (19) › Rana (12) › Dan (12) › Thug 1 (12) › Thug 2 (12)" in table.tracker
    await table.refused("Rana: /attack target:Thug 1 range:2", "It is Kael's turn")
    for name in ("Kael", "Rana", "Dan", "Thug 1", "Thug 2", "Kael"):
        assert await acting(table) == [name]
        await table.play("GM: /init next")
    await table.refused("Eve: /init join modifiers:+2", "bare d20")


async def test_movement_action_and_bonus_action_in_any_order_each_once(table):
    await fight(table)
    await table.play("Rana: /act do:bonus detail:taunts", "Rana: /move away:Thug 1 range:15", SHOOT)
    assert "now 22.5 m" in await table.play("Rana: /move away:Thug 1")
    await table.refused("Rana: /act do:bonus detail:again", "already used their Bonus Action")
    await table.refused("Rana: /act do:device detail:beacon", "already used their Action")
    await table.refused("Rana: /move away:Thug 1 range:23.5", "0 m left")


@pytest.mark.parametrize(
    ("stats", "speed"), [("pithik", 10), ("arkoa", 7.5), ("Erpons", 12.5), ("arkoa speed 6,5 m", 6.5)]
)
async def test_speeds_and_dash(table, stats, speed):
    await fight(table, rana=stats)
    assert f"now {10 + speed:g} m" in await table.play("Rana: /move away:Thug 1")
    assert f"now {10 + 2 * speed:g} m" in await table.play("Rana: [Dash]", "Rana: /move away:Thug 1")
    await table.refused(SHOOT, "already used their Action")


async def test_someone_too_slow_to_reach_melee_stops_at_three_metres(table):
    await fight(table, rana="arkoa")
    assert "now 3 m" in await table.play("Rana: /move toward:Thug 1")


@pytest.mark.parametrize(
    ("deed", "words"),
    [
        ("ability detail:strength difficulty:12", "d20 (11) + 1 Strength = 12 against 12"),
        ("skill detail:stealth", "d20 (11) + 5 Stealth = 16"),
        ("device detail:the distress beacon", "uses a device: the distress beacon"),
        ("dash", "dashes"),
        ("help", "helps Kael"),
        ("ready detail:blast whoever comes in", "readies an action"),
    ],
)
async def test_each_action_uses_the_turns_action(table, deed, words):
    await fight(table)
    table.dice.load(d20=[11])
    assert words in await table.play(f"Rana: /act do:{deed}")
    await table.refused("Rana: /act do:dash", "already used their Action")


async def test_checks_succeed_on_meeting_their_target_and_naturals_do_not_matter(table):
    await fight(table)
    table.dice.load(d20=[10, 9, 20, 1, 3])
    for difficulty, verdict in ((15, "SUCCESS · 15"), (15, "FAILURE · 14"), (30, "FAILURE · 25"), (5, "SUCCESS · 6")):
        assert verdict in await table.play(f"Rana: /check skill:stealth difficulty:{difficulty}")
    assert "(3, ~~1~~) + 1 Strength + 2 = 6" in await table.play("Rana: /roll dice:brawn adv +2")


async def test_an_attack_hits_on_meeting_armour_class_and_damage_has_no_ability_modifier(table):
    await fight(table)
    table.dice.load(d20=[9, 10], d10=[6])
    assert "MISS" in await table.play(SHOOT)
    reply = await table.play("GM: /undo", SHOOT)
    assert "HIT · 6 hit points" in reply and "d20 (10) + 3 Dexterity = 13 against AC 13" in reply
    assert await hp(table) == 24 and "Thug 1 hurt · AC 13" in table.tracker


async def test_melee_uses_strength_needs_two_metres_and_has_advantage_against_a_blaster(table):
    await fight(table, thug="Pistol blaster damage 1d6")
    await table.play("Rana: /init next")
    await table.refused("Kael: /attack target:Thug 1", "melee reaches 2 m")
    table.dice.load(d20=[3, 11], d8=[4])
    reply = await table.play("Kael: [Close in and attack]")
    assert "d20 (~~3~~, 11) + 2 Strength = 13" in reply and "Advantage (melee against a blaster)" in reply
    assert await hp(table) == 25
    await table.next_round()
    await table.play("Rana: /init next")
    table.dice.load(d20=[5, 5])
    assert (await table.play("Kael: /attack target:Thug 1 weapon:unarmed")).pool == {"d20": 1}
    await table.play("GM: /undo", "GM: /init edit who:Thug 1 weapon:Club damage 1d6")
    assert (await table.play("Kael: /attack target:Thug 1")).pool == {"d20": 1}


@pytest.mark.parametrize(
    ("modifiers", "faces"),
    [("adv", "(~~4~~, 17)"), ("dis", "(4, ~~17~~)"), ("adv adv dis", "(4)"), ("advantage, adv", "(~~4~~, 17)")],
)
async def test_advantage_and_disadvantage(table, modifiers, faces):
    await fight(table)
    table.dice.load(d20=[4, 17])
    assert f"d20 {faces}" in await table.play(f"{SHOOT} modifiers:{modifiers}")


async def test_help_grants_advantage_once_and_lapses_with_the_receivers_next_turn(table):
    await fight(table)
    await table.play("Rana: /act do:help", "Rana: /init next")
    assert (await table.play("Kael: /check skill:brawn")).pool == {"d20": 1}
    assert "Advantage (from Rana)" in await table.play("Kael: /act do:skill detail:brawn")
    assert "waiting" not in table.tracker
    await table.next_round()
    await table.play("Rana: /act do:help")
    await table.next_round()
    assert (await table.play("Rana: /init next", "Kael: /act do:skill detail:brawn")).pool == {"d20": 1}


async def test_a_natural_20_always_hits_and_rolls_damage_twice(table):
    await fight(table, weapon="Gun blaster damage 1d10+2")
    table.dice.load(d20=[20], d10=[3, 8])
    assert "NATURAL 20" in await table.play("GM: /init edit who:Thug 1 stats:ac 40", SHOOT)
    assert await hp(table) == 15


@pytest.mark.parametrize(("check", "falls"), [(6, True), (7, False)])
async def test_a_natural_1_misses_and_a_dexterity_check_under_10_is_a_fall(table, check, falls):
    await fight(table)
    table.dice.load(d20=[1, check], d4=[3])
    reply = await table.play("GM: /init edit who:Thug 1 stats:ac 2", SHOOT)
    assert "MISS · NATURAL 1" in reply and f"d20 ({check}) + 3 Dexterity" in reply
    assert (await hp(table, "Rana"), await table.conditions("Rana")) == ((17, ["Prone"]) if falls else (20, []))
    assert ("Stand" in table.offered) == falls


async def test_damage_never_heals_and_at_no_hit_points_a_combatant_is_skipped(table):
    await fight(table, weapon="Toy blaster damage 1d4-3")
    table.dice.load(d20=[15])
    await table.play(SHOOT, "GM: /damage target:Kael hp:99", "Rana: /init next")
    assert (await hp(table), await hp(table, "Kael"), await acting(table)) == (30, 0, ["Thug 1"])
    await table.play("GM: /heal target:Kael hp:4")
    assert await hp(table, "Kael") == 4


async def test_a_readied_action_stands_on_the_tracker_fires_once_and_keeps_the_reaction(table):
    await fight(table)
    await table.play("Rana: /act do:ready detail:blast whoever comes through the door", "Rana: /init next")
    assert "readied: blast whoever comes through the door" in table.tracker
    await table.refused("Kael: [Trigger: Rana]", "not your character")
    table.dice.load(d20=[15], d10=[5])
    reply = await table.play("GM: /act do:trigger target:Thug 1")
    assert "takes the readied action" in reply and await hp(table) == 25 and await acting(table) == ["Kael"]
    await table.refused("Rana: /act do:trigger", "no readied action")
    await table.play("Rana: /act do:reaction detail:ducks")


async def test_a_readied_action_lapses_at_the_next_turn(table):
    await fight(table)
    await table.play("Rana: /act do:ready detail:wait for it")
    await table.next_round()
    assert "readied" not in table.tracker


async def test_one_reaction_a_round_which_returns_with_the_round(table):
    await fight(table)
    await table.play("Kael: /act do:reaction detail:parries", "Rana: /init next")
    await table.refused("Kael: /act do:reaction detail:parries", "already used their reaction")
    await table.next_round()
    await table.play("Kael: /act do:reaction detail:parries")


async def engaged(table, **options):
    await fight(table, **options)
    await table.play("GM: /init edit who:Rana range:2 to:Thug 1", "GM: /init edit who:Kael range:2 to:Thug 1")


async def test_a_party_running_past_suffers_one_attack_of_opportunity(table):
    await engaged(table)
    reply = await table.play("Rana: /move away:Thug 1")
    assert "Thug 1: Attack of Opportunity on Rana" in reply.labels
    await table.play("Rana: /init next", "Kael: /move away:Thug 1")
    await table.refused("Rana: [Thug 1: Attack of Opportunity on Kael]", "not your character")
    table.dice.load(d20=[12], d6=[4])
    await table.play("GM: [Thug 1: Attack of Opportunity on Kael]")
    assert await hp(table, "Kael") == 16 and "Engaged" not in table.tracker
    await table.refused("GM: [Thug 1: Attack of Opportunity on Rana]", "no such Attack")


async def test_an_offer_counts_against_its_own_round_is_unarmed_with_a_blaster_and_closes_after_the_next_turn(table):
    await engaged(table)
    await table.play("Rana: /init next", "Kael: /init next", "GM: /move away:Rana")
    await table.next_round()
    table.dice.load(d20=[15])
    await table.play("Rana: /act do:reaction detail:swears")
    assert (await table.play("Rana: /act do:opportunity")).pool == {"d20": 1, "d4": 1}
    await table.play("Rana: /init next")
    assert "Kael: Attack of Opportunity on Thug 1" in table.offered
    await table.play("Kael: /init next")
    await table.refused("Kael: /act do:opportunity", "no such Attack")


async def test_timed_conditions_overrides_groups_and_amending_work_here_too(table):
    await fight(table, thug="Gun blaster damage 1d6")
    table.dice.load(d20=[5, 16, 5, 5, 5], d10=[7])
    await table.play("GM: /condition add target:Rana condition:Poisoned turns:1 amount:2", SHOOT)
    assert "(~~5~~, 16)" in await table.play("GM: /amend modifiers:adv") and await hp(table) == 23
    await table.refused(SHOOT)
    await table.play("Rana: [Ask the GM]", "GM: [Allow]", "Rana: /init next", "Kael: /init next")
    assert (await table.play("GM: /attack who:Thug target:Kael")).public.count("attacks Kael") == 2
    assert await hp(table, "Rana") == 18
    await table.play("Rana: [End turn]")
    assert await table.conditions("Rana") == []


async def test_each_game_offers_only_its_own_choices_and_refuses_the_others_by_name(table):
    await fight(table)
    assert {"Dash", "Help", "Use a skill", "Bonus Action…"} < set(table.offered) and "Aim" not in table.offered
    assert not [name for name in await table.suggestions("Rana", "act", "do") if name.startswith("aim")]
    for line in (
        "Rana: /act do:aim", "Rana: /spend on:critical", "GM: /damage target:Rana wounds:1", f"{SHOOT} range:short",
        f"{SHOOT} modifiers:+1 boon", "Rana: /check skill:stealth difficulty:hard",
        "GM: /init add name:X stats:might 2",
        "Dan: /init join surprised:True", "GM: /injury add target:Rana",
        "GM: /init add name:X weapon:Y damage 4 crit 3",
        "Rana: /check skill:ranged", "GM: /attack target:Thug 1 result:2 success",
    ):  # fmt: skip
        await table.refused(line, "belongs to Exodus NDS")
    assert (await table.play("Rana: /roll dice:yyp")).pool == {"mastery": 2, "trial": 1}
    table.channel = table.server.guild.create_text_channel("exodus")
    await table.fight()
    for line in (
        "Rana: /act do:dash", "GM: /damage target:Rana hp:1", "Rana: /attack target:Raider 1 range:10",
        "Rana: /attack target:Raider 1 modifiers:adv", "Rana: /check skill:stealth difficulty:15",
        "GM: /init add name:X stats:hp 7", "GM: /attack who:Rana target:Raider 1 result:17",
    ):  # fmt: skip
        await table.refused(line, "belongs to the d20 game")


async def test_real_numeric_dice_can_be_entered(table):
    reply = await table.play("Rana: /roll dice:d20+5 result:17")
    assert "= 22" in reply and "Entered" in reply and reply.pool == {}
    await table.refused("Rana: /roll dice:2d6 result:7", "from 1 to 6")


async def test_a_readied_attack_has_no_movement_of_its_own(table):
    await fight(table)
    await table.play("Rana: /init next", "Kael: /act do:ready detail:chop", "Kael: /init next")
    assert (await table.refused("Kael: /attack target:Thug 1", "melee reaches")).labels == ["Ask the GM"]
    await table.refused("Kael: /attack target:Thug 1 close:True", "0 m left")


async def test_what_is_ambiguous_in_a_line_is_asked_about(table):
    await fight(table, weapon="Pistol ranged damage 1d6; Sword 1d8+1")
    sheet = await table("Rana: /init sheet")
    assert "Pistol damage 1d6 blaster" in sheet and "Sword damage 1d8+1 melee" in sheet
    await table.refused("GM: /init add name:X weapon:Laser Rifle damage 1d10", "blaster or a melee weapon")
    await table.refused("GM: /init add name:X stats:DEX 16", "modifier, not a score")
    await table.refused("GM: /init add name:X stats:hp 5/20", "two numbers")
    await table.refused("Rana: /check skill:strength modifiers:2", "not a modifier")
