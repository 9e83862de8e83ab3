"""A rename, a reveal or an erasure reaches every step that mentions the character."""

import pytest

from tests.support.stored import everything

GRANTS = {"d20": "/act do:help target:Kael", "exodus": "/act do:aid target:Kael"}


async def ssek_helps_kael(table, game):
    first, second, last = ("20", "10", "1") if game == "d20" else ("3 success", "2 success", "0 success")
    await table.play(
        f"GM: /init begin universe:{game} light:True",
        "GM: /init options player_results:True",
        f"Owner: /init join name:Ssek result:{first}",
        f"Kael: /init join name:Kael result:{second}",
        f"GM: /init add name:Wolf result:{last}",
        "GM: /init start",
        f"Owner: {GRANTS[game]}",
        "Owner: /init next",
    )
    assert "(from Ssek)" in await table.play("Kael: /attack target:Wolf")


async def story(table, reader="Kael", options=""):
    return (await table.download(f"{reader}: /init story {options}")).decode()


@pytest.mark.parametrize("game", GRANTS)
@pytest.mark.parametrize("then", [[], ["GM: /init remove who:Vess"]], ids=["present", "removed"])
async def test_a_rename_reaches_other_peoples_steps(table, game, then):
    await ssek_helps_kael(table, game)
    await table.play("GM: /init edit who:Ssek name:Vess", *then)
    told = await story(table)
    assert "(from Vess)" in told and told.count("Ssek") == told.count("was Ssek") == 1
    assert "Vess rolls initiative" in await table("Kael: /log")


async def test_undoing_a_rename_brings_the_old_name_back(table):
    await ssek_helps_kael(table, "d20")
    await table.play("GM: /init edit who:Ssek name:Vess", "GM: /undo")
    told = await story(table)
    assert "(from Ssek)" in told and "Vess" not in told


@pytest.mark.parametrize("game", GRANTS)
@pytest.mark.parametrize(
    "before",
    [
        [],
        ["GM: /init remove who:Ssek"],
        ["GM: /init edit who:Ssek name:Ssekka"],
        ["GM: /amend modifiers:{}"],
    ],
    ids=["present", "removed", "renamed", "amended"],
)
async def test_an_erased_name_is_in_nobodys_steps(table, game, before):
    await ssek_helps_kael(table, game)
    for line in before:
        await table.play(line.format("+1" if game == "d20" else "+1 boon"))
    await table("Owner: /data erase")
    await table("Owner: [Erase]")
    assert "Ssek" not in await table.server.bot.store._database.run(everything)
    assert "(from Someone 1)" in await story(table)


async def views(table):
    return [(await table("Kael: /log")).text, (await table("Kael: /recap")).text, await story(table)]


async def test_a_revealed_adversary_is_named_where_the_table_saw_it(table):
    await table.fight()
    await table.play(
        "GM: /init add name:Wyrm stats:wounds 37 weapon:Breath damage 4 range long concealed:True result:0 success",
        "GM: /check skill:stealth who:Wyrm",
        "Rana: /init next",
        "GM: /attack who:Wyrm target:Rana result:1 success",
    )
    for text in await views(table):
        assert "Someone unseen attacks Rana" in text and "Wyrm" not in text and "Breath" not in text
    await table.play("GM: /init reveal who:Wyrm")
    for text in await views(table):
        assert "Wyrm attacks Rana" in text and "Someone unseen" not in text
        assert "Stealth" not in text and "37" not in text, "what the table never saw stays hidden"
    await table.play("GM: /undo")
    for text in await views(table):
        assert "Someone unseen attacks Rana" in text and "Wyrm" not in text


async def test_renaming_a_concealed_adversary_tells_the_table_nothing(table):
    await table.fight()
    await table.play("GM: /init reveal who:Raider 1 what:conceal", "GM: /init edit who:Raider 1 name:Wyrm")
    assert not [text for text in await views(table) if "Wyrm" in text]


async def test_an_amendment_and_its_undo_retell_a_roll_with_the_names_of_now(table):
    await table.fight()
    await table.play(
        "GM: /init add name:Wyrm weapon:Breath damage 4 range long concealed:True result:0 success",
        "Rana: /init next",
        "GM: /attack who:Wyrm target:Rana",
        "GM: /init edit who:Rana name:Vess",
        "GM: /init reveal who:Wyrm",
    )
    for line in ("GM: /amend modifiers:+1 boon", "GM: /undo"):
        told = (await table.play(line)).public
        assert "Wyrm attacks Vess" in told and "attacks Rana" not in told and "unseen" not in told


@pytest.mark.parametrize("back", ["GM: /init edit who:Kael player:Kael", "GM: /undo"])
async def test_erasing_a_stand_in_leaves_the_character_to_its_player(table, back):
    await table.fight()
    kael = (await table.state()).combatants[1]
    await table.play("GM: /init edit who:Kael player:Quorra", back)
    await table("Quorra: /data erase")
    await table("Quorra: [Erase]")
    assert (await table.state()).combatants[1] == kael
    assert str(table.server.member("Quorra").id) not in await table.server.bot.store._database.run(everything)


async def test_a_character_that_was_handed_on_is_blanked_but_keeps_its_new_player(table):
    await table.play("GM: /init begin", "Quorra: /init join", "GM: /init edit who:Quorra player:Kael")
    await table("Quorra: /data erase")
    await table("Quorra: [Erase]")
    (who,) = (await table.state()).combatants
    assert (who.name, who.owner) == ("Someone 1", table.server.member("Kael").id)


async def test_an_erasure_keeps_the_turns_in_the_story_and_amend_says_what_was_erased(table):
    await ssek_helps_kael(table, "d20")
    await table.play("Kael: /init next", "GM: /attack target:Ssek", "GM: /init next")
    await table("Owner: /data erase")
    await table("Owner: [Erase]")
    told = await story(table)
    assert told.index("### Kael") < told.index("Kael attacks Wolf")
    await table.refused("GM: /amend modifiers:+1", "erased")


async def test_an_unseen_attack_of_opportunity_opens_no_turn_in_the_story(table):
    await table.play(
        "GM: /init begin universe:d20",
        "GM: /init add name:Shade concealed:True result:19",
        "GM: /init add name:Ssek player:Rana result:15",
        "GM: /init add name:Guard result:2",
        "GM: /init start",
        "GM: /move who:Shade toward:Ssek",
        "GM: /init next who:Shade",
        "Rana: /move away:Guard",
        "GM: /act who:Shade do:opportunity",
    )
    told = await story(table)
    assert "Someone unseen attacks Ssek" in told and "### Someone unseen" not in told
