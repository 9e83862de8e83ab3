import csv
import io

import pytest

from tests.support.table import PISTOL, RANA

CREATE = f"Rana: /character create name:Rana stats:{RANA} sailing (savvy) 1 weapon:{PISTOL}"


async def sheet(table):
    return (await table("Rana: /character show")).private


async def fight(table):
    await table.play("GM: /init begin", "Rana: /init join", "GM: /init add name:Raider", "GM: /init start")


async def end(table):
    await table("GM: /init end")
    await table.play("GM: [End encounter]")


async def test_from_a_stat_line_to_a_fight(table):
    await table(CREATE)
    await fight(table)
    reply = await table.play("Rana: /attack")
    assert "Rana attacks Raider: MISS\nPistol" in reply and reply.pool == {"mastery": 1, "ability": 2, "trial": 1}


async def test_a_form_survives_a_restart_and_gives_back_what_was_typed_after_a_mistake(table):
    await table("Rana: /character create universe:d20")
    await table.server.restart()
    refusal = await table("Rana: form name:Ssek stats:erpon dextrity +3 hp 20 weapons:Blaster Rifle notes:owes money")
    assert "Did you mean “Dexterity”" in refusal.private
    assert "owes money" in str((await table("Rana: [Back to the form]")).result.modal)
    await table("Rana: form name:Ssek stats:erpon dexterity +3 hp 20 weapons:Blaster Rifle notes:owes money")
    assert "HP 20/20" in await sheet(table) and "Blaster Rifle damage 1d10 blaster" in await sheet(table)
    assert "dexterity 3" in str((await table("Rana: [Edit]")).result.modal)
    await table("Rana: form name:Ssek stats:erpon hp 25")
    assert "HP 25/25" in await sheet(table) and "Blaster" not in await sheet(table)


async def test_editing_parts_of_a_sheet(table):
    await table(CREATE)
    await table(
        "Rana: /character edit stats:ranged 2 weapon:Knife damage +1 portrait:https://example.com/r.png name:Ran"
    )
    reply = await table("Rana: /character edit remove:pistol armor:Vest resistance 1")
    assert "agility 3 ranged 2" in reply and "Knife damage might+1" in reply and "Pistol" not in reply
    assert reply.messages[0].embeds[0].thumbnail.url == "https://example.com/r.png"
    await table.refused("Rana: /character edit portrait:javascript:alert(1)", "https://")
    await table.refused("Rana: /character create name:ran stats:might 1", "already have")


async def test_rolling_from_the_sheet_with_its_own_skills_and_saved_rolls(table):
    await table(CREATE)
    await table("Rana: /character edit roll:Snipe shot: ranged hard +1 boon; Sting: 2d6+1")
    hard_shot = {"mastery": 1, "ability": 2, "boon": 1, "trial": 3}
    for line in (
        "/roll dice:ranged hard +1 boon",
        "/check skill:ran difficulty:hard modifiers:+1 boon",
        "/roll dice:snipe shot",
    ):
        assert (await table.play(f"Rana: {line}")).pool == hard_shot
    assert (await table.play("Rana: /roll dice:SNIPE SHOT +1 bane")).pool == hard_shot | {"bane": 1}
    assert (await table.play("Rana: /roll dice:sting")).pool == {"d6": 2}
    assert (await table.play("Rana: /roll dice:sailing")).pool == {"mastery": 1, "ability": 1}
    assert "Might 2, Ranged 1" in await table.play("Rana: /check skill:ranged characteristic:might")
    await table.refused("Rana: /character edit roll:Bad: yyg hrad", "hard")
    await fight(table)
    await table.play("GM: /condition add target:Rana condition:Disoriented")
    assert "1 Bane (Disoriented)" in await table.play("Rana: /roll dice:snipe shot")


async def test_the_bot_remembers_who_is_played_in_each_channel(table):
    await table(CREATE)
    first, table.channel = table.channel, table.server.guild.create_text_channel("other")
    await table("Rana: /character create name:Brute stats:might 5")
    await table.server.restart()
    assert "Brute rolls Might" in await table.play("Rana: /check skill:might")
    table.channel = first
    assert "Rana rolls Might" in await table.play("Rana: /check skill:might")
    await table("Rana: /character switch character:bru")
    assert "Brute rolls Might" in await table.play("Rana: /check skill:might")
    await table.play("GM: /init begin", "Rana: /init join character:rana")
    assert (await sheet(table)).startswith("Rana")


async def test_deleting_asks_first_and_leaves_a_fight_whole(table):
    await table(CREATE)
    await fight(table)
    await table.refused("Rana: /character delete character:Rana", "for good")
    assert "Wounds 0/12" in await sheet(table)
    await table("Rana: [Delete]")
    await table.play("GM: /damage target:Rana wounds:1")
    await end(table)
    assert "no saved characters" in await sheet(table)


async def test_harm_carries_from_fight_to_fight_until_healed(table):
    await table(CREATE)
    await fight(table)
    await table.play("GM: /damage target:Rana wounds:5 strain:2", "GM: /injury add target:Rana result:45")
    assert "Wounds 0/12" in await sheet(table)
    await end(table)
    assert "Wounds 5/12 · Strain 2/10" in await sheet(table) and "(45)" in await sheet(table)
    await table.play("GM: /undo")
    assert "Wounds 0/12" in await sheet(table) and "(45)" not in await sheet(table)
    await table.play("GM: /redo", "Rana: /heal target:Rana wounds:1")
    await table.refused("Kael: /heal target:Rana wounds:1", "no encounter")
    await fight(table)
    assert (
        "= 11" in await table.play("GM: /injury add target:Rana result:1") and (await table.of("Rana"))["wounds"] == 4
    )
    await table.play("GM: /init remove who:Rana")
    await end(table)
    await table.play("Rana: /injury remove target:Rana injury:45")
    assert "(11)" in await sheet(table) and "(45)" not in await sheet(table)


@pytest.mark.parametrize(
    ("one", "other", "both", "first_only"),
    [("/damage wounds:2", "/damage wounds:3", 9, 6), ("/heal wounds:4", "/heal wounds:4", 0, 0)],
)
async def test_two_fights_at_once_lose_nothing(table, one, other, both, first_only):
    await table(CREATE)
    await table.play("Rana: /damage target:Rana wounds:4")
    channels = [table.channel, table.server.guild.create_text_channel("other")]
    for table.channel, line in zip(channels, (one, other), strict=True):
        await fight(table)
        await table.play(f"GM: {line} target:Rana")
    for table.channel in channels:
        await end(table)
    assert f"Wounds {both}/12" in await sheet(table)
    await table.play("GM: /undo")
    assert f"Wounds {first_only}/12" in await sheet(table)


async def test_hit_points_carry_too(table):
    await table("Rana: /character create name:Ssek stats:hp 20 universe:d20")
    await table.play("GM: /init begin universe:d20", "Rana: /init join", "GM: /damage target:Ssek hp:25")
    await end(table)
    await table.play("Rana: /heal target:Ssek hp:6")
    assert "HP 6/20" in await sheet(table)


async def test_a_check_outside_a_fight_spends_its_boons_on_strain_once(table):
    await table(CREATE)
    await table.play("Rana: /damage target:Rana strain:5", "Rana: /check skill:stealth result:2 boons")
    await table.refused("Kael: [Recover Strain]", "your latest check")
    await table.play("Rana: [Recover Strain]")
    await table.refused("Rana: /spend on:strain", "already spent")
    await table.play("Rana: /check skill:stealth result:9 boons", "Rana: /spend on:strain")
    assert "Strain 0/10" in await sheet(table)


async def test_export_then_import_gives_back_the_same_characters_after_a_preview(table):
    await table(f'{CREATE}; Knife damage +1 armor:Vest resistance 1 bulky notes:=1+1, "really"')
    await table("Rana: /character edit roll:Snipe: ranged hard name:=Rana")
    await table("Rana: /character create name:Wick stats:spark 3 kindling 2 weapon:Ember Rod universe:emberfall")
    await table("Rana: /character create name:Ssek stats:erpon dexterity -1 speed 7.5 hp 9 universe:d20")
    await table.play("Rana: /damage target:=Rana wounds:3", "Rana: /injury add target:=Rana result:45")
    exported = await table.download("Rana: /character export")
    assert b"\n'=Rana," in exported and b"'=1+1" in exported
    await table("Kael: /character create name:wick stats:might 5")
    preview = await table("Kael: /character import", file=("c.csv", exported))
    assert "Add 2 characters: Ssek and =Rana" in preview and "Replace 1 character: Wick" in preview
    assert "might 5" in await table("Kael: /character show")
    await table("Kael: [Import]")
    again = await table.download("Kael: /character export")
    assert sorted(map(sorted, map(dict.items, rows(again)))) == sorted(map(sorted, map(dict.items, rows(exported))))


def rows(data):
    return csv.DictReader(io.StringIO(data.decode("utf-8-sig")))


async def test_an_import_keeps_what_the_file_has_no_column_for(table):
    await table(f"{CREATE} notes:owes money")
    await table.play("Rana: /damage target:Rana wounds:5")
    await table("Rana: /character import", file=("c.csv", b"Name,Ranged,Might\nrana,2,"))
    await table("Rana: [Import]")
    shown = await sheet(table)
    assert all(kept in shown for kept in ("Wounds 5/12", "ranged 2", "sailing (savvy) 1", "Pistol", "owes money"))
    assert "might" not in shown


async def test_a_player_brings_their_sheet_to_a_character_that_the_gm_added(table):
    await table(CREATE)
    await table.play("Rana: /damage target:Rana wounds:5", "GM: /init begin")
    assert "/init join" in await table.play("GM: /init add name:Rana player:Rana")
    await table.play("GM: /damage target:Rana wounds:1", "Rana: /init join")
    assert (await table.export())["slots"] == ["player"] and "Wounds 6/12" in table.tracker
    await end(table)
    assert "Wounds 6/12" in await sheet(table)


async def test_a_character_follows_the_table_into_another_universe(table):
    await table(CREATE)
    await table.refused("Rana: /character edit stats:spark 3", "the universe option")
    await table.refused("Rana: /character edit universe:d20", "other game")
    await table("Rana: /character edit universe:emberfall")
    assert "archery 1" in await table("Rana: /character edit stats:spark 3")
