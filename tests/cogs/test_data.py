import json
from contextlib import suppress

import discord
import pytest

from tests.support.stored import everything, on_disk
from tests.support.table import RANA


async def play_a_little(table):
    await table(
        f"Private: /character create name:Zyxana stats:{RANA} notes:zyxnote portrait:https://example.com/zyx.png"
    )
    await table("GM: /adversary save name:Wolf stats:wounds 9")
    await table.play(
        "GM: /init begin universe:driftward", "Private: /init join", "GM: /init add name:Wolf", "GM: /init start"
    )
    await table.play("Private: /roll dice:d6+500 label:zyxlabel secret:blind", "Private: /away order order:zyxorder")
    await table.play("Private: /attack close:True say:zyxwords", "GM: /undo", "GM: /damage target:Zyxana wounds:1")
    await table.play("GM: /request skill:stealth", "Private: [Roll]", "Kael: /roll dice:d8 label:kept")


async def test_a_user_exports_their_own_data_but_not_the_gms_secrets(table):
    await play_a_little(table)
    exported = await table.download("Private: /data export")
    assert json.loads(exported)["saved"]["characters"][0]["sheet"]["notes"] == "zyxnote"
    assert b"zyxlabel" in exported and b'"total":501' not in exported and b"kept" not in exported


async def test_erasing_a_user_leaves_nothing_of_theirs_and_the_fight_goes_on(table):
    await play_a_little(table)
    await table.refused("Private: /data erase", "for good")
    await table("Private: [Erase]")
    stored = (await table.server.bot.store._database.run(everything)).lower()
    assert not [
        word
        for word in ("zyx", "'private'", '"private"', str(table.server.member("Private").id))
        if word in stored.replace('"private":true', "")
    ]
    log = await table("Kael: /log")
    assert "kept" in log and "#3` Someone rolls" in log
    await table.play("GM: /init next", "GM: /undo", "GM: /undo")
    assert "Someone" in table.tracker


async def test_an_admin_exports_and_erases_only_their_own_server(table):
    await play_a_little(table)
    elsewhere = table.env.create_guild("Elsewhere")
    stranger = elsewhere.add_member(table.env.create_user("Stranger"))
    await stranger.slash(elsewhere.create_text_channel("there"), "init begin", name="Untouched")
    exported = await table.download("Admin: /data export scope:server")
    assert b"Wolf" in exported and b"kept" in exported and b"Untouched" not in exported
    await table("Admin: /data erase scope:server")
    await table("Admin: [Erase]")
    stored = await table.server.bot.store._database.run(everything)
    assert "Untouched" in stored and "zyxnote" in stored
    assert "Wolf" not in stored and "driftward" not in stored and str(table.server.guild.id) not in stored
    await table.refused("GM: /init next", "no encounter")


async def test_one_unreadable_encounter_does_not_stop_the_others(table):
    await table.fight(begin="clock:1h")
    broken, table.channel = table.channel, table.server.guild.create_text_channel("other")
    await table.fight()
    await table.server.bot.store._database.run(
        lambda db: [
            db.execute("UPDATE snapshots SET state = x'7b7b' WHERE encounter_id = 1"),
            db.execute("UPDATE encounters SET unshown = 1, board = 'x' WHERE id = 1"),
            db.execute("UPDATE steps SET events = '?', message_id = NULL WHERE id = 2"),
        ]
    )
    await table.server.restart()
    await table.env.advance_time(7200)
    await table.play("Rana: /init claim")
    table.channel = broken
    await table.refused("Rana: /init claim", "damaged")
    await table.play("Rana: /roll dice:d6", "GM: /init begin")


async def test_rolls_and_odds_work_in_direct_messages_and_as_a_user_install(table):
    user = table.env.create_user("Alone")
    assert (await user.slash("roll", dice="yyp")).response.embeds[0].title == "FAILURE"
    assert "to succeed" in (await user.slash("odds", dice="yyp")).response.content
    assert "no GM" in (await user.slash("roll", dice="d6", secret="blind")).response.content
    (synced,) = [request.json for request in table.env.http_requests if request.path.endswith("/commands")]
    anywhere = {c["name"] for c in synced if 1 in c["integration_types"] and {1, 2} <= set(c["contexts"])}
    assert anywhere == {"roll", "odds", "pool", "help", "data"}


@pytest.mark.parametrize(
    "permission", ["send_messages", "embed_links", "attach_files", "read_message_history", "pin_messages"]
)
async def test_the_doctor_names_a_missing_permission(table, permission):
    assert "every permission" in await table("Rana: /doctor")
    guild = table.server.guild
    table.channel = guild.create_text_channel(
        "strict", overwrites={guild.me: discord.PermissionOverwrite(**{permission: False})}
    )
    assert f"lacks {permission.replace('_', ' ').title()}" in await table("Rana: /doctor")


@pytest.mark.logs_errors
async def test_an_error_reply_carries_a_reference_to_its_log_line(table, caplog):
    table.dice.loaded["d6"].append("not a number")
    reply = await table.refused("Rana: /roll dice:d6", "Something went wrong")
    assert f"roll failed in channel {table.channel.id}, reference {reply.text.split('`')[1]}" in caplog.text


async def test_a_servers_export_is_whole_json_despite_damaged_rows(table):
    await table.fight()
    await table.end()
    store = table.server.bot.store
    await store.maintain()
    for damage in ("packs SET data = x'00'", "universes SET data = x'00'", "steps SET replay = x'00' WHERE id = 2"):
        await store._database.run(lambda db, damage=damage: db.execute(f"UPDATE {damage}"))
    exported = json.loads(await table.download("Admin: /data export scope:server"))
    assert exported["encounters"][0]["state"] is None and len(exported["steps"]) == await table.steps()


async def type_a_sheet(table):
    await table.play("GM: /init begin", "GM: /init add name:Wolf")
    sheet = (
        "stats:zyxlore (savvy) 2 wounds 424 weapon:Zyxgun damage 5 range long limited ammo 3 armor:Zyxmail defense 1"
    )
    await table.play(f"Private: /init join name:Zyxana {sheet}", "Kael: /init join", "GM: /init start")
    await table.play("GM: /damage target:Zyxana wounds:3", "GM: /condition add target:Zyxana condition:Zyxcurse")
    table.dice.load(ability=["SB"])
    await table.play("GM: /attack who:Zyxana", "GM: /amend modifiers:+1 boon", "GM: /undo")


async def test_an_export_holds_a_typed_sheet_and_the_harm_of_a_running_fight(table):
    await type_a_sheet(table)
    exported = json.loads(await table.download("Private: /data export"))
    (character,) = exported["encounters"][0]["characters"]
    assert character["sheet"]["stats"]["wounds"] == 424 and character["harm"]["wounds"] == 3
    assert "zyxlore" in exported["steps"][0]["typed"]["stats"] and "Zyxcurse" in json.dumps(exported["steps"])
    assert b"Zyxgun" not in await table.download("Kael: /data export")


async def kept(table):
    return (await on_disk(table.server.bot.store)).lower()


async def test_an_erased_sheet_is_in_no_file_and_two_erased_players_stay_apart(table):
    await type_a_sheet(table)
    assert b"zyx" in await kept(table)
    for name in ("Private", "Kael"):
        await table(f"{name}: /data erase")
        await table(f"{name}: [Erase]")
    assert b"zyx" not in await kept(table) and "Zyx" not in table.tracker
    assert [who.name for who in (await table.state()).combatants] == ["Wolf", "Someone 1", "Someone 2"]
    await table.play("GM: /init next", "GM: /attack who:Someone 2 target:Wolf close:True", *["GM: /undo"] * 3)


async def test_an_erasure_that_is_cut_short_is_finished_at_the_next_start(table, monkeypatch):
    await type_a_sheet(table)
    await table("Private: /data erase")
    with monkeypatch.context() as patch:
        patch.setattr("bot.store.store.Erasure.leave_steps", stop)
        with suppress(AssertionError):
            await table("Private: [Erase]")
    assert b"zyx" in await kept(table)
    await table.server.restart()
    assert b"zyx" not in await kept(table) and str(table.server.member("Private").id).encode() not in await kept(table)


async def test_an_erased_user_is_not_named_by_a_loan_a_gms_post_or_a_request_to_the_gm(table):
    await table("Zyxuser: /character create name:Zyxana weapon:Zyxknife damage +1")
    await table.play("GM: /init begin", "Zyxuser: /init join", "Kael: /init join", "GM: /init add name:Wolf")
    await table.play("GM: /init start", "GM: /init gm user:Zyxuser", "GM: /undo", "Kael: /away lend to:Zyxuser")
    await table.play("Zyxuser: /away lend to:Kael")
    await table("Kael: /attack who:Zyxana")
    await table.play("Kael: [Ask the GM]")
    exported = await table.download("GM: /init export")
    table.go_to("other")
    await table("Eve: /init import", file=("e.json", exported))
    await table("Zyxuser: /data erase")
    await table("Zyxuser: [Erase]")
    assert b"zyx" not in await kept(table)


async def test_a_roll_that_has_nothing_of_an_erased_players_can_still_be_amended(table):
    await table.fight()
    await table.play("Rana: /attack target:Raider 1")
    await table("Kael: /data erase")
    await table("Kael: [Erase]")
    await table.play("GM: /amend modifiers:+1 success")
    assert (await table.of("Raider 1"))["wounds"] == 4


def stop(*arguments):
    raise OSError("stopped")
