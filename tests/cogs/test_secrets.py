import json
import re

import pytest

from bot.playground.transcript import text_of

KITS = {
    "exodus": (
        "wounds 777 strain 778",
        "Zyxfang damage +1 crit 1 burn 1 limited ammo 1",
        "1 success 4 boons",
        "wounds",
    ),
    "d20": ("hp 777", "Zyxfang damage 1d4", "20", "hp"),
}
SECRETS = ("zyx", "777", "778", "31337", "42424", "hush")


async def everything_seen_by(table, name):
    """All that a player can get out of the bot."""
    found = []
    for line in (
        "/init show", "/recap", "/log", "/log player:GM", "/waiting", "/condition list", "/init sheet who:Wolf",
        "/attack target:z", "/attack target:Zyxwyrn", "/attack", "/move", "/damage target:nobody wounds:1",
        "/reveal roll:99",
        "/act do:stand who:Zyxwyrn", "/init join name:Other", "/init export", "/init story secrets:True", "/undo",
        "/odds target:Wolf", "/odds target:Zyxwyrn", "[GM view]",
    ):  # fmt: skip
        found.append((await table(f"{name}: {line}")).text.replace("Zyxwyrn", ""))
    found.append((await table.download(f"{name}: /init story")).decode())
    for message in table.seen(name):
        if any(row.children[0].label == "View" for row in message.components if hasattr(row.children[0], "label")):
            await table.server.press(name, "View", message)
        # A public reply shows the options that were typed.
        if message.interaction_metadata and not message.flags.ephemeral:
            found.append(table.typed.get(message.interaction_metadata.id, ""))
    for command in table.server.bot.tree.walk_commands():
        for option in getattr(command, "parameters", ()):
            if option.autocomplete:
                found += await table.suggestions(name, command.qualified_name, option.display_name)
    for message in table.seen(name):
        raw = [message.content, [embed.to_dict() for embed in message.embeds], text_of(message)]
        found.append(json.dumps(raw).replace("Zyxwyrn", ""))
    return re.sub(r"[0-9]{10,}", "", "\n".join(found)).lower()


@pytest.mark.parametrize("game", KITS)
async def test_nothing_that_a_player_can_see_holds_a_secret(table, game):
    stats, weapon, hit, harm = KITS[game]
    first, last = ("20", "1") if game == "d20" else ("9 success", "blank")
    await table.play(
        f"GM: /init begin universe:{game} clock:1h",
        f"GM: /init add name:Zyxwyrm stats:{stats} weapon:{weapon} concealed:True result:{first}",
        "Rana: /init join",
        "Kael: /init join",
        f"GM: /init add name:Wolf stats:{stats} result:{last}",
        "GM: /init start",
    )
    await table.env.advance_time(3600)
    await table.play(
        "GM: /condition add target:Zyxwyrm condition:Zyxrage amount:1",
        f"GM: /attack who:Zyxwyrm target:Rana close:True result:{hit} say:Something stirs.",
    )
    if game == "exodus":
        await table.play("GM: /spend on:burn", "GM: /spend on:setup", "GM: /spend on:critical", "GM: /undo")
    await table("GM: /attack who:Zyxwyrm target:Kael")
    await table.play(
        "GM: [Do it anyway]",
        f"GM: /damage target:Zyxwyrm {harm}:3",
        f"GM: /damage target:Wolf {harm}:3",
        "GM: /init edit who:Zyxwyrm name:Zyxdrake",
        "GM: /init next",
        "Rana: /move away:Wolf",
        "GM: /roll dice:d6+31336 label:hush secret:gm",
        "Kael: /roll dice:d6+42423 label:hush secret:gm",
        "GM: /check who:Wolf skill:stealth secret:blind",
        "GM: /init add name:Zyxling concealed:True",
        "GM: /undo",
        "GM: /redo",
        "GM: /init remove who:Zyxling",
    )
    seen = await everything_seen_by(table, "Rana")
    assert "someone unseen" in seen and "something stirs" in seen
    assert [line for line in seen.splitlines() if any(secret in line for secret in SECRETS)] == []
    story = (await table.download("GM: /init story secrets:True")).decode().lower()
    assert all(secret in story for secret in ("zyxwyrm", "777", "31337", "42424"))
    await table.play("GM: /init reveal who:Zyxdrake")
    assert "Zyxdrake hurt" in table.tracker


async def test_a_blind_roll_gives_a_receipt_and_the_gm_reads_and_reveals_it_days_later(table):
    await table.play("GM: /init begin")
    reply = await table.play("Rana: /roll dice:d6+500 secret:blind")
    assert (
        "Only the GM can see the result" in reply.private and "Rana rolls blind" in reply.public and "501" not in reply
    )
    await table.env.advance_time(5 * 86400)
    await table.server.restart()
    for name in ("Rana", "Admin"):
        await table.refused(f"{name}: [View]", "Only the GM")
        await table.refused(f"{name}: /reveal roll:1", "Only the GM")
    assert "501" in (await table("GM: [View]")).private
    assert "501" in (await table.play("GM: [Reveal to the table]")).public


async def test_a_secret_roll_is_for_its_roller_and_outside_a_fight_the_servers_gms(table):
    assert "501" in (await table.play("Rana: /roll dice:d6+500 secret:gm")).private
    await table.refused("Kael: [View]", "Only the GM")
    assert "501" in (await table("Admin: [View]")).private
    await table.play("Kael: /init begin")
    await table.refused("Kael: [View]", "Only the GM")
    assert "501" in (await table.play("Rana: /reveal roll:1")).public


async def test_a_lurker_is_offered_to_the_gm_and_its_secret_roll_is_revealed_after_it(table):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True result:blank", "Rana: /init next")
    assert "Act: Wyrm" in (await table("GM: [GM view]")).labels
    await table.play("GM: /check who:Wyrm skill:stealth secret:gm")
    await table.refused("GM: /reveal roll:6", "Reveal the adversary first")
    reply = await table.play("GM: /init reveal who:Wyrm", "GM: /reveal roll:6")
    assert "Wyrm rolls Stealth" in reply.public and "FAILURE" in reply.public
    await table.refused("GM: /init reveal what:presence", "already so")


@pytest.mark.parametrize("who", ["Raider 1, Wyrm", "raider 1, wy"])
async def test_naming_a_concealed_adversary_stays_private_even_if_it_never_gets_to_act(table, who):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True result:blank", "Rana: /init next")
    reply = await table.play(f"GM: /attack who:{who} target:Rana")
    assert reply.result.response.flags.ephemeral
    assert "Raider 1 attacks Rana" in reply.public and "Wyrm" not in reply.public


def as_the_table_saw_it(table):
    """Each public message, and whether it answers a command, without what differs between any two channels."""
    told = [(bool(m.interaction_metadata), text_of(m)) for m in table.seen("Onlooker")]
    return [(typed, re.sub(r"#[0-9]+", "#", text)) for typed, text in told]


@pytest.mark.parametrize("game", KITS)
@pytest.mark.parametrize(("pace", "rank"), [("live", 3), ("post", 1), ("sides", 9)])
async def test_the_table_sees_the_same_with_a_lurker_and_without(table, game, pace, rank):
    result = "" if game == "d20" else " success"
    script = [
        f"GM: /init begin universe:{game} pace:{pace}",
        f"GM: /init add name:Rana player:Rana result:4{result}",
        f"? GM: /init add name:Wolf count:2 concealed:True result:{rank}{result}",
        f"GM: /init add name:Kael player:Kael result:2{result}",
        f"GM: /init add name:Wolf result:2{result}",
        "GM: /init start",
        "? GM: /condition add target:Wolf 2 condition:Prone amount:1",
        "? GM: /check who:Wolf 2 skill:stealth",
        *["GM: /init next who:" + name for name in ("Rana", "Kael", "Wolf")],
        "? GM: /move who:Wolf 2 toward:Rana",
        "? GM: /undo",
        "? GM: /redo",
        f"GM: /init add name:Wolf result:1{result}",
        "? GM: /init remove who:Wolf 3",
        "Rana: /attack target:Wolf close:True end:True",
        "Kael: /init next",
        "GM: /attack who:all target:Rana",
        "GM: /init show",
    ]
    views = []
    for lurking in (False, True):
        table.go_to(f"lurking-{lurking}")
        for line in script:
            if lurking or not line.startswith("?"):
                await table.play(line.removeprefix("? ")) if "show" not in line else await table(line)
        asked = [(await table(f"Rana: {line}")).text for line in ("/recap", "/log", "/condition list")]
        story = (await table.download("Rana: /init story")).decode()
        views.append((as_the_table_saw_it(table), re.sub(r"#[0-9]+|[0-9]{10,}", "", "\n".join([*asked, story]))))
    assert views[0] == views[1]


@pytest.mark.parametrize("gone", ["GM: /init remove who:Wyrm", "GM: /roll dice:d6"])
async def test_any_roll_of_a_concealed_adversary_can_be_revealed(table, gone):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True", "GM: /check who:Wyrm skill:stealth", gone)
    await table.refused("Rana: /reveal roll:6", "no such roll")
    for number in (5, 6):
        await table.refused(f"GM: /reveal roll:{number}", "concealed adversary")
        assert "Wyrm" not in (await table.play("GM: [Show it with no name]")).public
    assert "Someone unseen makes a check · FAILURE" in await table("Rana: /log")


async def test_a_revealed_roll_is_revealed_everywhere_and_once(table):
    await table.fight()
    await table.play("GM: /request skill:stealth secret:blind")
    table.dice.load(ability=["SS", "SS", "SS"])
    await table.play("Rana: [Roll]")
    receipt = table.seen("Onlooker")[-1]
    revealed = (await table.play("GM: /reveal roll:5")).messages
    assert ["6 Successes" in message.embeds[0].description for message in revealed] == [True] * 3
    await table.refused("GM: /reveal roll:5", "already been revealed")
    assert (
        "6 Successes"
        in (await table.server.member("Kael").slash(table.channel, "recap")).response.embeds[0].description
    )
    assert (await table("Kael: /log")).text.count("6 Successes (revealed)") == 1
    assert (await table.download("Kael: /init story")).count(b"6 Successes") == 1
    stored = table.env.backend.get_message(receipt.channel.id, receipt.id)
    stored.components = [row.to_dict() for row in receipt.components]
    assert "6 Successes" in text_of((await table.server.press("Kael", "View", receipt)).response.message)
    assert "7 Successes" in (await table.play("GM: /amend modifiers:+1 success")).public


async def test_an_unseen_step_does_not_stand_between_a_player_and_their_undo(table):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True", "Rana: /act do:aim", "GM: /damage target:Wyrm wounds:2")
    await table.refused("Kael: /undo", "someone else's")
    assert "Rana aims" in await table.play("Rana: /undo") and "aiming" not in text_of(table.card)
    assert (await table.of("Wyrm"))["wounds"] == 2
    await table.play("Rana: /redo")
    assert (await table.of("Wyrm"))["wounds"] == 2 and "aiming" in text_of(table.card)
    await table.play("GM: /undo", "GM: /undo")
    assert (await table.of("Wyrm"))["wounds"] == 0


async def test_an_unseen_step_does_not_stand_between_a_player_and_their_redo(table):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True", "Rana: /act do:aim")
    await table.play("Rana: /condition add target:Rana condition:Soaked", "Rana: /undo", "Rana: /undo")
    await table.play("GM: /damage target:Wyrm wounds:2", "GM: /damage target:Wyrm wounds:1", "GM: /undo")
    await table.refused("Kael: /redo", "nothing of yours")
    assert "Rana aims" in await table.play("Rana: /redo") and "aiming" in text_of(table.card)
    assert "Soaked" in await table.play("Rana: /redo")
    await table.refused("Rana: /redo", "nothing of yours")
    await table.play("GM: /undo", "GM: /undo")
    assert (await table.of("Wyrm"))["wounds"] == 2 and "aiming" not in text_of(table.card)


async def test_a_step_that_is_redone_after_an_unseen_one_still_says_that_the_gm_allowed_it(table):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True", "Rana: /attack target:Raider 1")
    await table.refused("Rana: /act do:aid target:Kael", "already used")
    await table.play("Rana: [Ask the GM]", "GM: [Allow]", "Rana: /undo", "GM: /damage target:Wyrm wounds:1")
    await table.play("Rana: /redo")
    assert "overrules the rules" in text_of(table.card)


async def test_a_lurker_in_mid_turn_does_not_keep_a_player_from_redoing_the_end_of_a_round(table):
    await table.play("GM: /init begin", "GM: /init add name:Wyrm concealed:True result:20 successes")
    await table.play("Rana: /init join", "GM: /init start", "Rana: /init next", "Rana: /undo")
    await table.play("GM: /act who:Wyrm do:aim", "Rana: /redo")
    assert (await table.state()).round == 2
