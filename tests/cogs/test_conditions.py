async def test_a_condition_is_added_with_its_options_listed_and_removed(table):
    await table.fight()
    await table.play("GM: /condition add target:Rana condition:Burning turns:2 amount:3 at_end:True")
    (burning,) = (await table.state()).combatants[0].conditions
    assert (burning.name, burning.turns, burning.amount, burning.at_end) == ("Burning", 2, 3, True)
    assert "Rana: Burning" in await table("Kael: /condition list")
    await table.play("GM: /condition remove target:Rana condition:bur")
    assert await table.conditions("Rana") == []


async def test_conditions_stop_commands_and_the_card_offers_the_ways_out(table):
    await table.fight()
    await table.play(*(f"GM: /condition add target:Rana condition:{name}" for name in ("Restrained", "Burning")))
    await table.play("Rana: /init claim")
    assert {"Escape", "Put out Burning"} <= set(table.offered)
    await table.refused("Rana: /move toward:Raider 1", "can't move while Restrained")
    assert (await table.play("Rana: /check skill:Stealth")).pool == {"ability": 3, "bane": 1}
    await table.play("Rana: /act do:aim", "Rana: /act do:escape", "Rana: /init next")
    await table.next_round()
    assert await table.conditions("Rana") == ["Restrained", "Burning"] and (await table.of("Rana"))["wounds"] == 1


async def test_a_misspelt_condition_is_asked_about(table):
    await table.fight()
    await table.refused("GM: /condition add target:Rana condition:disorientated", "Which condition")
    await table.play("GM: [Disoriented]")
    assert await table.conditions("Rana") == ["Disoriented"]
