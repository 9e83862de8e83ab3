import discord
import pytest

from bot.play.universes import built_in
from bot.rules.games import GAMES
from bot.store.documents import Server

SAVE = "/adversary save name:Raider stats:minion might 4 wounds 5 weapon:Club damage +1"

EVERYTHING = b"""
name = "Tides"
characteristics = ["Resonance"]
remove = ["Stun"]
unarmed = "Claws damage +2 crit 3"
maneuver_strain = 1
availability = ["Sunken"]
bands = [
    { name = "Grappled", attack = "hard" },
    { name = "Near", cost = 1, attack = "average" },
    { name = "Far", cost = 2, attack = "severe" },
]
injuries = [{ from = 1, name = "Soaked" }, { from = 50, name = "Drowning", conditions = ["gasping"] }]
rename = { Ranged = "Harpoons", Pierce = "Barbed", Prone = "Floored" }
skills = { Song = { characteristic = "resonance" }, Stealth = { characteristic = "Savvy" } }
initiative.prepared = { characteristic = "Resonance", skill = "Song" }
faces.ability = ["SSS", "B"]
dice_names.ability = "Wave"
symbol_names.success = "Pearl"
conditions.Gasping = { checks = "downgrade 1", wounds = 2, turns = 2 }
conditions.Disoriented = { turns = 3 }
qualities.Numbing = { effect = "stun", cost = 1 }
actions.sing = { label = "Sing", skill = "Song", dice = "hard upgrade difficulty", strain = 2, cost = "maneuver" }
weapons.Harpoon = "damage 5 range near barbed 1 numbing 2 sunken"
armor.Shell = "resistance 2"
adversaries.Eel = { stats = "might 2 wounds 20 strain 9", armor = "Shell" }
characters.Diver = { stats = "agility 2 resonance 3 song 1 harpoons 1 savvy 4 strain 9", weapons = ["Harpoon"] }
"""


async def install(table, data=EVERYTHING, by="GM"):
    await table(f"{by}: /universe import", file=("u.toml", data))
    assert "Imported" in await table(f"{by}: [Import]")


async def test_a_universe_changes_everything_that_the_chapters_allow(table):
    await install(table)
    await table.play("GM: /init begin universe:tides")
    joined = await table.play("Rana: /init join character:diver")
    assert "1 Mastery, 2 Wave (Resonance 3, Song 1)" in joined and "INITIATIVE 6" in joined
    await table.play("GM: /init add name:eel result:blank", "GM: /init start")
    table.dice.load(mastery=["BB"])
    reply = await table.play("Rana: /attack")
    assert "Harpoon · Near" in reply and "Harpoons 1" in reply and "2 Trial (Average)" in reply
    assert "5 + 2 extra Pearls − 3 Resistance + 1 Barbed" in reply
    await table.play("Rana: [Numbing 2 · 1]")
    assert (await table.play("Rana: /act do:sing")).pool == {"mastery": 1, "ability": 2, "crisis": 1, "trial": 2}
    await table.play("Rana: /move toward:Eel")
    assert [(await table.of(name))["strain"] for name in ("Diver", "Eel")] == [3, 2]
    assert "Savvy 4, Stealth 0" in await table.play("Rana: /check skill:stealth")
    assert "is Gasping (2 a turn, 2 turns)" in await table.play("GM: /injury add target:Diver result:50")
    assert "Disoriented (3 turns)" in await table.play("GM: /condition add target:Eel condition:disoriented")
    await table.play("Rana: /init next", "GM: /act do:prone", "GM: /act do:stand")
    assert "Claws · Grappled" in await table.play("GM: /attack")
    await table.refused("GM: /init add name:X weapon:Y damage 1 range near stun 1", "not a weapon stat")


async def test_a_running_encounter_keeps_the_universe_it_began_with(table):
    await install(table)
    await table.play("GM: /init begin universe:tides")
    await install(table, b'name = "tides"')
    await table("GM: /universe delete name:Tides")
    await table("GM: [Delete]")
    await table.server.restart()
    assert "Resonance 3" in await table.play("Rana: /init join character:diver")
    assert await table.suggestions("GM", "init begin", "universe") == [*GAMES, "driftward", "emberfall"]


async def test_defaults_for_the_server_a_channel_and_its_threads(table):
    await table("GM: /universe use name:d20 scope:server")
    await table("GM: /universe use name:ember")
    await table.server.bot.get_channel(table.channel.id).create_thread(name="t", type=discord.ChannelType.public_thread)
    places = {"emberfall": table.channel.threads[0], "the d20 game": table.server.guild.create_text_channel("other")}
    for name, table.channel in places.items():
        await table.play("Kael: /init begin")
        assert name in table.tracker


async def test_changing_universes_takes_manage_server_or_the_gm_role(table):
    await install(table)
    for line in ("use name:d20", "delete name:Tides", "export name:Tides", "role role:GMs"):
        await table.refused(f"Dan: /universe {line}", "Manage Server")
    await table.refused("Dan: /universe import", "Manage Server", file=("u.toml", EVERYTHING))
    assert "Eel" not in await table("Dan: /universe show name:Tides")
    role = table.server.guild.create_role("Narrators")
    table.server.members["eve"] = table.server.guild.add_member(table.env.create_user("Eve"), roles=[role])
    await table("GM: /universe role role:Narrators")
    await install(table, by="Eve")
    assert "Eel" in await table("Eve: /universe show name:Tides")


async def test_export_then_import_gives_the_same_universe(table):
    await install(table)
    exported = await table.download("GM: /universe export name:Tides")
    before = (await table.server.bot.saved_data.read(Server, table.server.guild.id)).universes
    await install(table, exported)
    assert (await table.server.bot.saved_data.read(Server, table.server.guild.id)).universes == before


async def test_a_bad_file_changes_nothing_and_a_long_list_of_faults_comes_as_a_file(table):
    bad = b'name = "X"\n[weapons]\n' + b"".join(b'W%d = "damage 1"\n' % number for number in range(90))
    reply = await table.refused("GM: /universe import", "90 problems", file=("u.toml", bad))
    assert table.env.backend.cdn.get(reply.messages[0].attachments[0].url).count(b"needs its range") == 90
    await table.refused("GM: /universe import", "limit is 2,000,000", file=("u.toml", b" " * 2_000_001))


@pytest.mark.parametrize("name", ["driftward", "emberfall"])
async def test_a_sample_goes_from_nothing_to_a_fight(table, name):
    universe = built_in()[name].game.universe
    assert "not official" in universe.description
    await table.play(
        f"GM: /init begin universe:{name}", f"Rana: /init join character:{next(iter(universe.characters))}"
    )
    for adversary in universe.adversaries:
        await table.play(f"GM: /init add name:{adversary} result:1 success")
    assert "attacks" in await table.play("GM: /init start", "GM: /attack who:all")


def test_the_samples_weapons_use_every_quality():
    games = [built_in()[name].game for name in ("driftward", "emberfall")]
    weapons = [game.parser.read_weapon(*item) for game in games for item in game.universe.weapons.items()]
    assert {quality for weapon in weapons for quality in weapon.qualities} >= {
        "Accurate", "Blast", "Burn", "Burst", "Defensive", "Inaccurate", "Limited Ammo", "Overheat", "Pierce",
        "Slow-Firing", "Stun", "Vicious",
    }  # fmt: skip


async def test_a_character_keeps_a_renamed_skill_and_one_that_this_universe_lacks(table):
    await table("Rana: /character create name:Rana stats:agility 3 ranged 2 piloting 1 weapon:Bow damage 4 range long")
    await table.play("GM: /init begin universe:emberfall")
    await table.play("Rana: /init join")
    assert "Agility 3, Piloting 1" in await table.play("Rana: /check skill:piloting")
    assert "Archery 2" in await table.play("Rana: /check skill:archery")


async def test_saved_adversaries_are_found_by_name_and_kept_from_players(table):
    await table(f"GM: {SAVE}")
    await table.play("GM: /init begin")
    assert await table.suggestions("GM", "init add", "name", "rai") == ["Raider"]
    await table.play("GM: /init add name:Raider count:3")
    assert "might 4" in await table("GM: /init sheet who:Raider 3")
    table.channel = table.server.guild.create_text_channel("snooping")
    await table.play("Rana: /init begin")
    assert await table.suggestions("Rana", "init add", "name") == []
    await table.play("Rana: /init add name:Raider")
    assert "might 4" not in await table("Rana: /init sheet who:Raider")
    assert "Raider" not in await table("Rana: /adversary show")
    assert b"Raider" not in await table.download("Rana: /adversary export")
    assert "for you alone" in await table("Rana: /adversary save name:Raider stats:might 1")
    assert "might 4" in await table("GM: /adversary show name:raider")


@pytest.mark.parametrize(
    ("kind", "save"),
    [
        ("adversary", SAVE),
        ("weapon", "/weapon save weapon:@Club damage +1 crit 4 stun 2 instead; Gun damage 4 range medium only"),
    ],
)
async def test_a_library_exports_and_imports_after_a_preview(table, kind, save):
    await table(f"GM: {save}")
    exported = await table.download(f"GM: /{kind} export")
    assert "Replace" in await table(f"GM: /{kind} import", file=("x.csv", exported))
    await table(f"GM: /{kind} delete name:{'Raider' if kind == 'adversary' else 'Gun'}")
    await table("GM: [Delete]")
    assert await table.download(f"GM: /{kind} export") != exported
    await table("GM: [Import]")
    assert await table.download(f"GM: /{kind} export") == exported


async def test_everyone_can_use_the_servers_weapons_but_not_delete_them(table):
    await table("GM: /weapon save weapon:Pistol damage 5 range medium")
    assert "Pistol damage 5" in await table("Rana: /character create name:Rana weapon:pis")
    await table.refused("Rana: /weapon delete name:Pistol", "Manage Server")


async def test_a_player_who_begins_an_encounter_gets_the_universe_without_its_adversaries(table):
    await install(table)
    assert "wounds 20" in await table("GM: /adversary show name:eel universe:Tides")
    await table.play("Rana: /init begin universe:Tides", "Rana: /init join character:Diver")
    assert await table.suggestions("Rana", "init add", "name") == []
    assert b"Eel" not in await table.download("Rana: /init export") and "Eel" not in await table(
        "Rana: /adversary show"
    )


async def test_a_whole_word_of_a_saved_name_is_asked_about_and_an_export_can_be_imported(table):
    await table("GM: /adversary save name:Guard Captain stats:elite gunnery 3 universe:driftward")
    await table("GM: /adversary save name:Mage stats:spark 3 universe:emberfall")
    assert "1 more follow another Universe" in await table("GM: /adversary export")
    assert b"ranged" in await table.download("GM: /adversary export")
    await table.play("GM: /init begin")
    await table.refused("GM: /init add name:Guard", "Which")
    assert "Captain" not in (await table.play("GM: [A new]")).public
