from bot.playground.transcript import text_of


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


async def test_a_second_maneuver_by_button_asks_how_to_pay(table):
    await table.fight()
    await table.play("Rana: [Rana]", "Rana: [Aim]")
    assert (await table.refused("Rana: [Aim]")).labels == ["Suffer 2 Strain", "Give up the Action"]
    await table.play("Rana: [Give up the Action]")
    assert (await table.of("Rana"))["strain"] == 0 and "Attack" not in table.offered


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


async def test_a_menu_is_reset_even_when_its_answer_is_a_new_message(table):
    await table.fight()
    await table.play("Rana: [Rana]")
    for label in ("Take cover", "Quick Action"):
        before = len(table.env.http_requests)
        await table(f"Rana: [{label}]")
        assert any(r.method == "PATCH" or r.json.get("type") == 7 for r in table.env.http_requests[before:])


async def test_the_gms_buttons_play_a_whole_group(table):
    await table.play(
        "GM: /init begin",
        "GM: /init add name:Grunt count:3 stats:minion wounds 3 weapon:Club damage +1 result:1 success",
        "Rana: /init join",
        "Kael: /init join",
        "GM: /init start",
    )
    await table.refused("GM: [All attack]", "whom")
    assert (await table.play("GM: [Kael]")).public.count("attacks Kael") == 3
    await table.play("Rana: /init next", "Kael: /init next")
    assert "Grunt 2 attacks Kael" in await table.play("GM: /attack who:Grunt 2 end:True")
    await table.play("GM: [Skip the rest]")
    assert "Player slot open" in table.tracker


async def test_the_options_of_move_reach_the_rules(table):
    await table.fight(begin="range:medium")
    await table.play("GM: /init options terrain:1")
    await table.refused("Rana: /move away:Kael terrain:0", "terrain")
    await table.play("GM: /move who:Kael toward:Raider 1 range:engaged terrain:0 pay:action")
    assert "Engaged: Kael and Raider 1" in table.tracker and (await table.of("Kael"))["strain"] == 0


async def test_the_options_of_act_and_attack_reach_the_rules(table):
    await table.fight()
    await table.play("GM: /condition add target:Rana condition:Burning difficulty:easy")
    await table.refused("Rana: /act do:extinguish target:Kael", "Engaged ally")
    await table.refused("Rana: /act do:hide difficulty:simple", "unless the GM says otherwise")
    pool = (await table.play("Rana: /act do:extinguish modifiers:+1 bane")).pool
    assert pool == {"ability": 2, "trial": 1, "bane": 1}
    await table.play("GM: /act who:Rana do:cover detail:heavy", "Rana: /init next")
    shot = "GM: /attack target:Rana"
    assert (await table.play(f"{shot} flanking:True range:medium")).pool == {"ability": 2, "trial": 2}
    assert "engages Rana" in await table.play("GM: /undo", f"{shot} weapon:unarmed close:True")
