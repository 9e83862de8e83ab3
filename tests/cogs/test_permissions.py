"""Who may use each command and button. Rana is the player whose turn it is, and Dan is a stranger to the fight.

Where the rules decide, tests/rules/encounter/test_control.py tries everyone, and only two people are tried here.
"""

import re

import discord
import pytest
from discord import app_commands

from bot.playground.server import controls

ANYONE = {"Dan", "Kael", "Rana", "GM", "Admin"}
OWNER, GM, MANAGERS = {"Rana", "GM"}, {"GM"}, {"GM", "Admin"}
REFUSALS = (
    "Only the",
    "not your character",
    "no character in",
    "Manage Server",
    "someone else's",
    "other players",
    "nothing to spend",
    "your own post",
    "already a GM",
)

COMMANDS = [
    *(
        (line, ANYONE)
        for line in (
            "/roll dice:d6",
            "/pool",
            "/odds dice:yyp",
            "/help",
            "/doctor",
            "/recap",
            "/waiting",
            "/log",
            "/pings on:True",
            "/init show",
            "/init story",
            "/init sheet who:Rana",
            "/init join name:New",
            "/condition list",
            "/universe show",
            "/universe export",
            "/character create name:A stats:might 1",
            "/character show",
            "/character edit stats:might 2",
            "/character switch character:A",
            "/character export",
            "/character import",
            "/character delete character:A",
            "/data export",
            "/data erase",
            "/init begin",
            "/init import",
            *(f"/{kind} {verb}" for kind in ("adversary", "weapon") for verb in ("show", "export", "import")),
            "/adversary save name:A",
            "/adversary delete name:A",
            "/weapon save weapon:A damage +1",
            "/weapon delete name:A",
        )
    ),
    *(
        (line, OWNER)
        for line in (
            "/init claim who:Rana",
            "/init next who:Rana",
            "/init reserve who:Rana",
            "/attack who:Rana target:Raider 1",
            "/move who:Rana toward:Kael",
            "/act who:Rana do:aim",
            "/check who:Rana skill:might",
            "/odds who:Rana target:Raider 1",
            "/spend on:position",
            "/damage target:Rana wounds:1",
            "/heal target:Rana wounds:1",
            "/injury add target:Rana",
            "/injury remove target:Rana",
            "/condition add target:Rana condition:Prone",
            "/condition remove target:Rana condition:Wet",
            "/away lend to:Eve who:Rana",
            "/away order order:x who:Rana",
            "/away back who:Rana",
            "/undo",
            "/reveal roll:5",
        )
    ),
    *(
        (line, GM)
        for line in (
            "/init add name:X",
            "/init start",
            "/init remove who:Rana",
            "/init end",
            "/init export",
            "/init reveal",
            "/init edit who:Rana stats:might 5",
            "/init reorder slot:2 to:3",
            "/init options light:True",
            "/init gm user:Eve",
            "/init next rest:True",
            "/init sheet who:Raider 1",
            "/init story secrets:True",
            "/amend modifiers:+1 boon",
            "/request skill:stealth",
            "/damage target:Raider 1 wounds:1",
            "/attack who:Raider 1 target:Rana",
            "/roll dice:yyp result:1 success",
            "/redo",
        )
    ),
    *(
        (line, MANAGERS)
        for line in (
            "/universe use name:exodus",
            "/universe role",
            "/universe delete name:x",
            "/universe import",
            "/data export scope:server",
            "/data erase scope:server",
        )
    ),
    ("/init takeover", {"Admin"}),
]
# The commands whose permission the rules decide.
RULED = (
    "/init claim", "/init next", "/init reserve", "/init add", "/init start", "/init remove", "/init reveal",
    "/init edit", "/init reorder", "/init options", "/init gm", "/init takeover", "/roll", "/check", "/request",
    "/attack", "/move", "/act", "/spend", "/damage", "/heal", "/injury", "/condition add", "/condition remove", "/away",
)  # fmt: skip


async def rana_is_acting(table):
    """With symbols to spend, and her own step on top of the stack."""
    await table.fight()
    table.dice.load(mastery=["BB"], ability=["BB"])
    await table.play(
        "Rana: /roll dice:d6 secret:gm",
        "Rana: /attack target:Raider 1",
        "Rana: /condition add target:Rana condition:Wet",
    )


async def allowed_among(table, people, permitted, attempt):
    """Those who may not are tried first, so that what is tried is still there to be done."""
    allowed = set()
    for name in sorted(people, key=lambda name: (name in permitted, name == "GM")):
        before, record = await table.steps(), (await table.server.bot.channels.fight(table.channel.id)).record
        reply = await attempt(name)
        if "Saved for you" not in reply and any(words in reply for words in REFUSALS):
            assert await table.steps() == before
        else:
            allowed.add(name)
        if (depth := (await table.server.bot.channels.fight(table.channel.id)).record.depth) != record.depth:
            await table.play("GM: /undo" if depth > record.depth else "GM: /redo")
    return allowed


async def test_the_table_covers_every_command(table):
    commands = {c.qualified_name for c in table.server.bot.tree.walk_commands() if isinstance(c, app_commands.Command)}
    assert [name for name in commands if not any(f"{line} ".startswith(f"/{name} ") for line, _ in COMMANDS)] == []


@pytest.mark.parametrize(
    "permitted", [ANYONE, OWNER, GM, MANAGERS, {"Admin"}], ids=lambda names: "+".join(sorted(names))
)
async def test_who_may_use_each_command(table, permitted):
    await rana_is_acting(table)
    for line in [line for line, names in COMMANDS if names == permitted]:
        files = {"file": ("x", b"name")} if line.endswith("import") else {}
        if line == "/redo":
            await table.play("GM: /undo")
        people = ANYONE
        if line.startswith(RULED):
            people = {max(permitted), max({"Kael", "Rana"} - permitted, default="Dan")}
        found = await allowed_among(
            table, people, permitted, lambda name, line=line, files=files: table(f"{name}: {line}", **files)
        )
        assert found == permitted & people, line


async def test_nothing_done_in_another_server_reaches_this_fight(table):
    await rana_is_acting(table)
    await table("GM: /adversary save name:Zyx")
    before, home = await table.export(), (table.channel, dict(table.server.members))
    buttons = [m for m in table.seen("GM") if m.components]
    elsewhere = table.env.create_guild("Elsewhere")
    admins = elsewhere.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    table.channel = elsewhere.create_text_channel("there")
    for name in ("outsider", "eve"):
        table.server.members[name] = elsewhere.add_member(table.env.create_user(name), roles=[admins])
    for line, _ in sorted(COMMANDS, key=lambda row: row[0] == "/init begin"):
        reply = await table(f"Outsider: {line}", **({"file": ("x", b"name")} if line.endswith("import") else {}))
        assert "Zyx" not in reply and "Raider 2" not in reply, line
    # Even a message that somehow carried this fight's buttons would get nowhere.
    for message in buttons:
        copy = await table.server.bot.get_channel(table.channel.id).send(
            "copy", view=discord.ui.View.from_message(message)
        )
        for label, _, _ in controls(copy):
            result = await table.server.press("Outsider", label, copy)
            (answer,) = result.followups or [result.response]
            assert answer.ephemeral and not answer.embeds, label
    table.channel, table.server.members = home
    assert await table.export() == before


BUTTONS = [
    ([], {"Join": ANYONE, "Recap": ANYONE, "GM view": GM, "View": OWNER}),
    ([], dict.fromkeys(("Set up an ally", "Small advantage", "Quick Action", "End turn"), OWNER)),
    (
        ["GM: /check who:Rana skill:might result:2 banes 1 calamity"],
        dict.fromkeys(("GM: Strain", "GM: narrate the"), GM),
    ),
    (["Rana: /attack target:Raider 1", "Rana: [Ask the GM]"], {"Allow": GM}),
    (["Rana: /attack target:Raider 1", "Rana: [Ask the GM]"], {"Deny": GM}),
    (["GM: /request skill:stealth"], {"Roll": {"Rana", "Kael"}}),
    (["GM: /init end", "GM: [End encounter]"], {"Undo": GM}),
    (["GM: /init end", "GM: [End encounter]", "GM: /init begin", "GM: /init add name:X"], {"Start": GM}),
]


@pytest.mark.parametrize(("lines", "buttons"), BUTTONS, ids=[next(iter(buttons)) for _, buttons in BUTTONS])
async def test_who_may_tap_each_public_button(table, lines, buttons):
    await rana_is_acting(table)
    for line in lines:
        await table(line)

    async def tap(name, label):
        reply = await table(f"{name}: [{label}]")
        # A shared button means the tapper's own character, who may not be the one that is up.
        return (
            "not your character" if re.search("'s turn, not|already had a turn|open slot is", reply.private) else reply
        )

    for label, permitted in buttons.items():
        found = await allowed_among(table, ANYONE, permitted, lambda name, label=label: tap(name, label))
        assert found == permitted, label
