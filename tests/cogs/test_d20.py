"""The paths that only the d20 game has. Its rules are tested in tests/rules/d20."""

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


async def test_a_turn_by_command_and_button(table):
    await fight(table)
    await table.play("Rana: /act do:bonus detail:taunts", "Rana: /move away:Thug 1 range:15")
    assert "now 35 m" in await table.play("Rana: [Dash]", "Rana: /move away:Thug 1")
    await table.play("Rana: /init next")
    await table.refused("Kael: /attack target:Thug 1", "melee reaches 2 m")
    table.dice.load(d20=[11], d8=[4])
    await table.play("Kael: [Close in and attack]", "GM: /damage target:Kael hp:9", "GM: /heal target:Kael hp:4")
    assert (await hp(table), await hp(table, "Kael")) == (25, 15)
    assert "Axe damage 1d8+1 melee" in await table("Kael: /init sheet")


async def test_reactions_have_buttons_that_only_their_owner_can_use(table):
    await fight(table)
    await table.play("GM: /init edit who:Rana range:2 to:Thug 1", "Rana: /act do:ready detail:blast them")
    assert "Thug 1: Attack of Opportunity on Rana" in (await table.play("Rana: /move away:Thug 1")).labels
    await table.play("Rana: /init next")
    await table.refused("Kael: [Thug 1: Attack of Opportunity on Rana]", "not your character")
    await table.refused("Kael: [Trigger: Rana]", "not your character")
    table.dice.load(d20=[14, 14, 15], d6=[4], d10=[5])
    await table.play("GM: [Thug 1: Attack of Opportunity on Rana]")
    assert "takes the readied action" in await table.play("GM: /act do:trigger target:Thug 1")
    assert (await hp(table, "Rana"), await hp(table)) == (16, 25)


async def test_amending_undoing_and_overruling_work_here_too(table):
    await fight(table)
    table.dice.load(d20=[5, 16, 5], d10=[7])
    await table.play(SHOOT)
    assert "(~~5~~, 16)" in await table.play("GM: /amend modifiers:adv") and await hp(table) == 23
    await table.refused(SHOOT)
    assert "MISS" in await table.play("Rana: [Ask the GM]", "GM: [Allow]")
    await table.play("GM: /undo", "GM: /undo")
    assert await hp(table) == 30


async def test_each_channel_suggests_and_takes_only_its_own_games_words(table):
    await fight(table)
    assert not [name for name in await table.suggestions("Rana", "act", "do") if name.startswith("aim")]
    await table.refused("Dan: /init join surprised:True", "belongs to Exodus NDS")
    table.go_to("exodus")
    await table.fight()
    await table.refused("Rana: /act do:dash", "belongs to the d20 game")
