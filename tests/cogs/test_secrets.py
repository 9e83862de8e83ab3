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
            await table.club.press(name, "View", message)
        # A public reply shows the options that were typed.
        if message.interaction_metadata and not message.flags.ephemeral:
            found.append(table.typed.get(message.interaction_metadata.id, ""))
    for command in table.club.bot.tree.walk_commands():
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
    await table.club.restart()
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


async def test_a_concealed_adversary_is_not_hinted_at_before_it_acts_and_its_roll_is_revealed_after_it(table):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True result:blank", "Rana: /init next")
    assert "unseen" not in text_of(table.card) + table.tracker
    await table.play("GM: /check who:Wyrm skill:stealth secret:gm")
    await table.refused("GM: /reveal roll:6", "Reveal the adversary first")
    reply = await table.play("GM: /init reveal who:Wyrm", "GM: /reveal roll:6")
    assert "Wyrm makes a check" in reply.public and "FAILURE" in reply.public


@pytest.mark.parametrize("who", ["Raider 1, Wyrm", "raider 1, wy"])
async def test_naming_a_concealed_adversary_stays_private_even_if_it_never_gets_to_act(table, who):
    await table.fight()
    await table.play("GM: /init add name:Wyrm concealed:True result:blank", "Rana: /init next")
    reply = await table.play(f"GM: /attack who:{who} target:Rana")
    assert reply.result.response.flags.ephemeral
    assert "Raider 1 attacks Rana" in reply.public and "Wyrm" not in reply.public
