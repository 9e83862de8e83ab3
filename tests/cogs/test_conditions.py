import pytest

SHOOT = "Rana: /attack target:Raider 1"


def add(target, condition):
    return f"GM: /condition add target:{target} condition:{condition}"


async def test_disoriented_ends_with_her_own_next_turn_whichever_slot_she_takes(table):
    await table.fight()
    await table.play("Kael: /init next", "GM: /init next", "Rana: /init claim", add("Rana", "Disoriented"))
    await table.play("Rana: /init next", "GM: /init next")
    assert await table.conditions("Rana") == ["Disoriented"]
    assert "1 Bane (Disoriented)" in await table.play(SHOOT)
    assert "no longer Disoriented" in await table.play("Rana: /init next")


async def test_disoriented_twice_is_one_bane_die_for_longer(table):
    await table.fight()
    await table.play(add("Rana", "Disoriented"), add("Rana", "dis"))
    for banes in (1, 1, 0):
        assert (await table.play(SHOOT)).pool.get("bane", 0) == banes
        await table.next_round()


async def test_staggered_costs_exactly_one_action(table):
    await table.fight()
    await table.play(add("Rana", "Staggered"))
    await table.refused(SHOOT, "Staggered")
    await table.play("Rana: /act do:aim")
    await table.refused("Rana: /act do:aim pay:action", "Staggered")
    await table.next_round()
    await table.play("Rana: /init claim", add("Rana", "Staggered"))
    await table.refused(SHOOT, "Staggered")
    await table.next_round()
    await table.play(SHOOT, add("Rana", "Staggered"))
    await table.next_round()
    await table.refused(SHOOT, "Staggered")
    await table.next_round()
    await table.play(SHOOT)


@pytest.mark.parametrize("condition", ["Immobilized", "Restrained"])
async def test_some_conditions_stop_movement_but_not_acting_in_place(table, condition):
    await table.fight()
    await table.play(add("Rana", condition))
    await table.refused("Rana: /move toward:Raider 1", f"can't move while {condition}")
    await table.play("Rana: /act do:aim", SHOOT)
    await table.next_round()
    assert await table.conditions("Rana") == ([] if condition == "Immobilized" else [condition])


async def test_prone_is_harder_to_shoot_and_easier_to_hit(table):
    await table.fight()
    await table.play(add("Raider 1", "Prone"))
    assert "1 Bane (target Prone)" in await table.play(SHOOT)
    assert "1 Boon (target Prone)" in await table.play("GM: /undo", f"{SHOOT} weapon:unarmed close:True")


async def test_standing_is_a_maneuver_that_the_immobilized_cannot_take(table):
    await table.fight()
    await table.play(add("Rana", "Prone"), add("Rana", "Immobilized"))
    await table.refused("Rana: /act do:stand", "Immobilized")
    await table.play(
        "GM: /condition remove target:Rana condition:imm", "Rana: /act do:stand", "Rana: /move toward:Kael"
    )
    assert await table.conditions("Rana") == [] and (await table.of("Rana"))["strain"] == 2


async def test_restrained_hinders_might_and_agility_only(table):
    await table.fight()
    await table.play(add("Rana", "Restrained"))
    for skill, banes in {"Athletics": 1, "Stealth": 1, "Knowledge": 0}.items():
        assert (await table.play(f"Rana: /check skill:{skill}")).pool.get("bane", 0) == banes


async def test_silenced_fails_spoken_skills_without_a_roll(table):
    await table.fight()
    await table.play(add("Rana", "Silenced"))
    reply = await table.play("Rana: /check skill:Persuasion difficulty:easy")
    assert "fails Persuasion" in reply and reply.pool == {}
    assert (await table.play("Rana: /check skill:Stealth")).pool == {"ability": 3}


async def test_ongoing_wounds_ignore_resistance_and_keep_their_first_amount(table):
    await table.fight()
    await table.play(
        add("Rana", "Bleeding"), add("Rana", "Burning amount:3 at_end:True"), add("Rana", "Burning amount:5")
    )
    await table.play("Rana: /init claim")
    assert (await table.of("Rana"))["wounds"] == 1
    await table.play("Rana: /init next")
    assert (await table.of("Rana"))["wounds"] == 4
    assert await table.conditions("Rana") == ["Bleeding", "Burning"]


async def test_the_incapacitated_bleed_at_the_end_of_the_round_and_nobody_ticks_twice(table):
    await table.fight()
    await table.play("GM: /damage target:Rana wounds:11", add("Rana", "Bleeding"))
    reply = await table.play(SHOOT)
    assert "Rana is incapacitated" in reply and reply.pool == {}
    await table.next_round()
    assert (await table.of("Rana"))["wounds"] == 12
    await table.next_round()
    rana = await table.of("Rana")
    assert rana["wounds"] == 13 and rana["critical_injuries"] == []


async def test_hidden_protects_helps_one_attack_and_ends_with_it(table):
    await table.fight()
    await table.play(add("Rana", "Hidden"), add("Raider 1", "Hidden"))
    reply = await table.play(SHOOT)
    assert "1 Boon (Hidden)" in reply and "1 Bane (target Hidden)" in reply
    assert await table.conditions("Rana") == [] and await table.conditions("Raider 1") == ["Hidden"]


async def test_free_text_counts_down_and_a_stated_duration_limits_an_open_one(table):
    await table.fight()
    await table.play(add("Rana", "On the ledge turns:2"), add("Rana", "Prone turns:1"), add("Rana", "Marked turns:0"))
    assert "On the ledge (2 turns), Prone (1 turn), Marked" in await table("Kael: /condition list")
    await table.next_round()
    assert await table.conditions("Rana") == ["On the ledge", "Marked"]
    await table.next_round()
    assert await table.conditions("Rana") == ["Marked"]


async def test_a_misspelt_condition_is_asked_about(table):
    await table.fight()
    await table.refused(add("Rana", "disorientated"), "Which condition")
    await table.play("GM: [Disoriented]")
    assert await table.conditions("Rana") == ["Disoriented"]
