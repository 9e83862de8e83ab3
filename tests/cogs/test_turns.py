import pytest

from bot.playground.transcript import text_of
from tests.support.table import RANA

SHOOT = "Rana: /attack target:Raider 1"
AIM = "Rana: /act do:aim"


async def test_one_action_one_free_maneuver_a_second_for_strain_and_never_a_third(table):
    await table.fight()
    await table.play(AIM)
    assert (await table.of("Rana"))["strain"] == 0
    await table.play(AIM)
    assert (await table.of("Rana"))["strain"] == 2
    await table.refused(AIM, "more than two Maneuvers")
    assert "2 Boon (aim)" in await table.play(SHOOT)
    await table.refused(SHOOT, "already used their Action")
    await table.play("Rana: /act do:quick detail:shouts", "Rana: /act do:quick detail:drops the mug")


async def test_a_second_maneuver_can_cost_the_action_instead(table):
    await table.fight()
    await table.play("Rana: [Rana]", "Rana: [Aim]")
    assert (await table.refused("Rana: [Aim]")).labels == ["Suffer 2 Strain", "Give up the Action"]
    await table.play("Rana: [Give up the Action]")
    assert (await table.of("Rana"))["strain"] == 0 and "Attack" not in table.offered
    await table.refused(SHOOT, "already used their Action")


async def test_aim_lasts_only_this_turn(table):
    await table.fight()
    await table.play(AIM)
    await table.next_round()
    assert "boon" not in (await table.play(SHOOT)).pool


async def test_strain_that_would_incapacitate_is_refused_and_minions_pay_in_wounds(table):
    await table.fight(raider="minion wounds 5")
    await table.play("GM: /damage target:Rana strain:8", AIM)
    await table.refused(AIM, "would incapacitate")
    await table.play("GM: /init next", "GM: /act do:aim", "GM: /act do:aim", "GM: /damage target:Raider 1 strain:1")
    raider = await table.of("Raider 1")
    assert (raider["wounds"], raider["strain"]) == (3, 0)
    await table.refused("GM: /heal target:Raider 1 strain:1", "no Strain to recover")


async def test_the_card_offers_only_what_is_legal(table):
    await table.fight(weapon="Pistol damage 5 range medium limited ammo 1; Knife damage +1")
    await table.play("Rana: [Rana]")
    assert {"Attack", "Move", "Aim", "Take cover", "Drop prone", "Change weapon", "Hide", "Aid an ally"} < set(
        table.offered
    )
    assert not {"Stand", "Reload", "Escape", "Treat Bleeding", "Put out Burning", "Clear jam"} & set(table.offered)
    await table.play("GM: /condition add target:Rana condition:Prone", SHOOT)
    assert {"Stand", "Reload", "Move"} < set(table.offered)
    assert not {"Attack", "Aim", "Hide", "Drop prone"} & set(table.offered)


async def test_a_turn_by_buttons_is_one_card_and_one_message_for_each_roll(table):
    await table.fight()
    before = {message.id for message in table.seen("Onlooker")}
    requests = len(table.env.http_requests)
    table.dice.load(mastery=["SB"], ability=["BB"])
    for label in ("Rana", "Aim", "Attack", "Raider 1", "Set up an ally", "Inflict a condition", "Prone", "End turn"):
        await table(f"Rana: [{label}]")
    roll, next_card = [message for message in table.seen("Onlooker") if message.id not in before]
    assert (
        "Raider 1 is Prone" in text_of(roll) and "against that target for Kael" in text_of(roll) and not roll.components
    )
    assert next_card.id == table.card.id and table.pings() == [["Rana", "Kael"], ["GM"]]
    posted = [r for r in table.env.http_requests[requests:] if r.method == "POST" and r.path.startswith("/channels")]
    assert not posted


async def test_attacking_and_ending_is_one_tap_once_there_is_a_target(table):
    await table.fight()
    await table.play(SHOOT)
    await table.next_round()
    reply = await table.play("Rana: [Rana]", "Rana: [Attack Raider 1 & end]")
    assert "Rana attacks Raider 1" in reply and "GM slot open" in table.tracker


async def test_other_deeds_take_the_players_own_words_through_a_form(table):
    await table.fight()
    await table.play("Rana: [Rana]")
    assert (await table("Rana: [Another Action]")).result.modal
    await table.server.restart()
    assert "takes an Action: hacks the door" in await table.play("Rana: form detail:hacks the door")
    assert "Attack" not in table.offered


async def test_a_skill_check_by_buttons(table):
    await table.fight()
    await table.play("Rana: [Rana]")
    await table("Rana: [Skill check]")
    await table("Rana: [Stealth]")
    assert (await table.play("Rana: [Hard]")).pool == {"ability": 3, "trial": 3}
    assert "Attack" not in table.offered


async def test_a_bare_pool_can_be_built_with_buttons(table):
    await table("Rana: /pool")
    for label in ("+ Mastery", "+ Mastery", "+ Ability", "+ Trial", "+ Trial", "+ Trial", "− Trial", "+ Bane"):
        reply = await table(f"Rana: [{label}]")
    assert "2 Mastery, 1 Ability, 2 Trial, 1 Bane" in reply.private
    assert (await table.play("Rana: [Roll]")).pool == {"mastery": 2, "ability": 1, "trial": 2, "bane": 1}


async def test_aid_arrives_in_the_check_of_the_next_action_once_and_lapses_after_the_next_turn(table):
    await table.fight()
    await table.play("Kael: /act do:aid")
    assert "boon" not in (await table.play("Rana: /check skill:Stealth")).pool
    await table.play("Kael: /init next", "GM: /init next")
    assert "1 Boon (from Kael)" in await table.play("Rana: /act do:check detail:Stealth")
    assert "waiting" not in table.tracker
    await table.next_round()
    await table.play("Kael: /act do:aid")
    await table.next_round()
    assert "boon" not in (await table.play("Rana: /act do:check detail:Stealth")).pool


async def test_burning_is_put_out_by_oneself_or_an_engaged_ally_with_a_check_if_the_gm_asks(table):
    await table.fight()
    await table.play("GM: /condition add target:Kael condition:Burning")
    await table.refused("Rana: /act do:extinguish target:Kael", "Engaged ally")
    reply = await table.play("Rana: /move toward:Kael", "Rana: /act do:extinguish")
    assert reply.pool == {} and await table.conditions("Kael") == []
    await table.next_round()
    await table.play("GM: /condition add target:Rana condition:Burning difficulty:easy")
    assert (await table.play("Rana: /act do:extinguish")).pool["trial"] == 1
    assert await table.conditions("Rana") == ["Burning"]


@pytest.mark.parametrize(
    ("condition", "deed", "pool"),
    [
        ("Bleeding", "treat", {"mastery": 1, "ability": 3, "trial": 2}),
        ("Restrained", "escape", {"ability": 2, "trial": 2, "bane": 1}),
    ],
)
async def test_treating_and_escaping_are_average_checks_that_cost_the_action(table, condition, deed, pool):
    await table.fight(rana=f"{RANA} intellect 4 medicine 1")
    await table.play(f"GM: /condition add target:Rana condition:{condition}")
    assert (await table.play(f"Rana: /act do:{deed}")).pool == pool
    assert await table.conditions("Rana") == [condition]
    await table.refused(f"Rana: /act do:{deed}", "already used")
    await table.next_round()
    table.dice.load(ability=["S"])
    await table.play(f"Rana: /act do:{deed}")
    assert await table.conditions("Rana") == []


async def test_hiding_gives_a_boon_die_to_the_first_escape_only(table):
    await table.fight()
    table.dice.load(ability=["S"])
    assert (await table.play("Rana: /act do:hide")).pool == {"ability": 3, "trial": 2}
    await table.play("GM: /condition add target:Rana condition:Restrained")
    for boons in (1, 0):
        await table.next_round()
        assert (await table.play("Rana: /act do:escape")).pool.get("boon", 0) == boons


async def test_movement_costs_between_bands(table):
    await table.fight()
    for band, strain in (("Medium", 0), ("Long", 2), ("Extreme", 4)):
        assert band in await table.play("Rana: /move away:Raider 1")
        assert (await table.of("Rana"))["strain"] == strain
        await table.next_round()
    assert "From Rana: Kael, Raider 1 and Raider 2 at Extreme" in table.tracker
    await table.refused("Rana: /move away:Raider 1", "already at Extreme")
    await table.refused("Rana: /move toward:Raider 1 range:medium", "more than two")
    await table.play(AIM)
    await table.refused("Rana: /move toward:Raider 1", "more than two")


async def test_engagements_gather_and_dissolve(table):
    await table.fight(begin="range:medium")
    await table.play("Rana: /move toward:Raider 1 range:engaged pay:action", "Rana: /init next")
    await table.play("GM: /move who:Raider 2 toward:Rana")
    assert (
        "Engaged: Rana, Raider 1 and Raider 2" in table.tracker
        and "From Kael: Rana, Raider 1 and Raider 2 at Medium" in table.tracker
    )
    await table.play("GM: /move away:Rana")
    assert "Engaged: Rana and Raider 1\n" in table.tracker


async def test_the_gms_range_corrects_the_pair_until_either_moves(table):
    await table.fight()
    await table.play("GM: /attack who:Rana target:Raider 1 range:medium")
    assert "Raider 1 at Medium" in table.tracker
    await table.play("Rana: /move toward:Kael")
    assert "Medium" not in table.tracker


async def test_terrain_that_the_gm_states(table):
    await table.fight()
    await table.play("GM: /init options terrain:1")
    await table.refused("Rana: /move toward:Raider 1 terrain:0", "terrain")
    assert "2 Maneuvers" in await table.play("Rana: /move toward:Raider 1")
    assert (await table.of("Rana"))["strain"] == 2


async def test_cover_stops_shots_not_blows_ends_on_moving_and_the_gm_can_waive_it(table):
    await table.fight()
    await table.play("Rana: /act do:cover detail:heavy", "Rana: /init next")
    shot = "GM: /attack target:Rana"
    assert "2 Bane (heavy cover)" in await table.play(shot)
    assert "bane" not in (await table.play("GM: /undo", f"{shot} flanking:True")).pool
    assert "bane" not in (await table.play("GM: /undo", f"{shot} weapon:unarmed close:True")).pool
    await table.next_round()
    await table.play("Rana: /move away:Raider 1")
    assert "cover" not in table.tracker


async def test_changing_weapons_is_a_maneuver(table):
    await table.fight(weapon="Pistol damage 5 range medium; Rifle damage 7 range long")
    assert "readies Rifle" in await table.play(AIM, f"{SHOOT} weapon:rif")
    assert (await table.of("Rana"))["strain"] == 2


async def test_six_minions_attack_in_one_tap_and_remember_their_target(table):
    await table.play(
        "GM: /init begin",
        "GM: /init add name:Grunt count:6 stats:minion wounds 3 weapon:Club damage +1 result:1 success",
        "Rana: /init join",
        "Kael: /init join",
        "GM: /init start",
    )
    await table.refused("GM: [All attack]", "whom")
    reply = await table.play("GM: [Kael]")
    assert reply.public.count("attacks Kael") == 6 and "Player slot open" in table.tracker
    await table.next_round()
    assert (await table.play("GM: [All attack]")).public.count("attacks Kael") == 6
    await table.next_round()
    assert (await table.play("GM: /attack who:Grunt 2, Grunt 5 target:Rana")).public.count("attacks Rana") == 2
    await table.play("GM: [Skip the rest]")
    assert "Player slot open" in table.tracker and (await table.export())["round"] == 3


async def test_a_group_stops_at_a_player_slot_and_when_its_target_drops(table):
    await table.fight()
    await table.play("GM: /init next")
    assert (await table.play("GM: /attack who:all target:Kael")).public.count("attacks") == 1
    await table.play("GM: /undo", "GM: /init reorder slot:4 to:3", "GM: /damage target:Kael wounds:13")
    table.dice.load(ability=["S"])
    assert (await table.play("GM: /attack who:all target:Kael")).public.count("attacks") == 1
    assert "GM slot open: Raider 2" in table.tracker


async def test_an_initiative_list_never_nags_about_maneuvers_or_range(table):
    await table.fight(begin="light:True range:extreme")
    await table.play(SHOOT, SHOOT, AIM, AIM, AIM, f"{SHOOT} weapon:unarmed")
    assert (await table.of("Rana"))["strain"] == 0
    assert "Range" not in table.tracker and "Maneuver" not in text_of(table.card) and "Move" not in table.offered


async def test_a_group_advances_without_strain_and_leaves_a_hindered_member_to_the_gm(table):
    await table.play(
        "GM: /init begin range:long",
        "GM: /init add name:Wolf count:3 stats:minion wounds 3 result:1 success",
        "Rana: /init join",
        "GM: /init start",
    )
    for band in ("Medium", "Engaged"):
        assert (await table.play("GM: [All attack]")).pool == {} and band in table.tracker
        await table.play("Rana: /init next")
    reply = await table.play("GM: /condition add target:Wolf 1 condition:Staggered", "GM: [All attack]")
    assert reply.public.count("attacks Rana") == 2 and "GM slot open: Wolf 1" in table.tracker
    assert [who["wounds"] for who in (await table.export())["combatants"]] == [0] * 4


async def test_the_card_says_when_a_side_is_down(table):
    await table.fight()
    await table.play("GM: /damage target:Raider 1 wounds:8", "GM: /damage target:Raider 2 wounds:8")
    assert "Every adversary is down" in text_of(table.card)
    await table.refused("Rana: [End encounter]", "Only the GM")


async def test_a_menu_is_reset_even_when_its_answer_is_a_new_message(table):
    await table.fight()
    await table.play("Rana: [Rana]")
    for label in ("Take cover", "Quick Action"):
        before = len(table.env.http_requests)
        await table(f"Rana: [{label}]")
        assert any(r.method == "PATCH" or r.json.get("type") == 7 for r in table.env.http_requests[before:])
