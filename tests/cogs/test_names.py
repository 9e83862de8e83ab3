"""A rename, a reveal or an erasure reaches every step that mentions the character."""

import pytest

from tests.support.table import everything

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
