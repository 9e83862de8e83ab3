"""The sheet that is used is the one that was meant."""

import pytest

from tests.cogs.test_universes import install
from tests.support.table import PISTOL, RANA

TIDAL = "stats:agility 3 resonance 3 song 2 harpoons 2 wounds 9 weapon:Spear damage 5 range far barbed 1 skill harpoons"


async def latest(table):
    return (await table.state()).combatants[-1]


async def test_joining_by_a_near_name_offers_the_saved_character(table):
    await table(f"Rana: /character create name:Rána stats:{RANA}")
    await table.play("GM: /init begin")
    assert (await table.refused("Rana: /init join name:Ran stats:might 4", "Who joins")).labels[0] == "Rána"
    await table.play("Rana: [Rána]")
    who = await latest(table)
    assert who.character and (who.sheet.stats["Might"], who.sheet.stats["wounds"]) == (4, 12)


async def test_an_adversary_that_resembles_a_saved_one_is_never_a_silent_blank(table):
    await table("GM: /adversary save name:Sniper stats:wounds 7")
    await table.play("GM: /init begin")
    assert (await table.refused("GM: /init add name:Snipper")).labels == ["Sniper", "A new “Snipper”"]
    await table.refused("GM: /init add name:Dock Thug", "another game")
    await table.play("GM: [A new]")


async def test_a_character_of_the_other_game_never_rolls_a_blank_sheet(table):
    await table("Rana: /character create name:Ssek universe:d20 stats:stealth +4 hp 9")
    assert "+ 4 Stealth" in await table.play("Rana: /check skill:stealth difficulty:15")
    assert "+ 2 added by the roller" in await table.play("Rana: /amend modifiers:+2")
    await table.refused("Rana: /check skill:stealth difficulty:hard", "another game")
    await table.play("GM: /init begin")
    for line in ("/check skill:stealth", "[Join]"):
        await table.refused(f"Rana: {line}", "Ssek is a character of another game")


async def test_a_skill_saved_under_another_universes_name_keeps_its_ranks(table):
    await table("Rana: /character create name:Rana universe:driftward stats:agility 3 gunnery 2 hacking 1")
    assert "Ranged 2" in await table.play("Rana: /check skill:ranged")
    await table("GM: /adversary save name:Bandit universe:emberfall stats:archery 3 weapon:Hunting Bow")
    await table.play(
        "GM: /init begin universe:driftward", "GM: /init add name:Bandit", "Rana: /init join", "GM: /init start"
    )
    assert "Gunnery 3" in await table.play("Rana: /init next", "GM: /attack")


async def test_ones_own_weapon_comes_before_the_servers(table):
    await table("GM: /weapon save weapon:Pístol damage 9 range long")
    await table(f"Kael: /weapon save weapon:{PISTOL}")
    await table.play("GM: /init begin", "Kael: /init join weapon:Pístol")
    assert (await latest(table)).weapon.damage == "5"


async def test_saving_a_character_tells_of_what_is_doubtful_or_missing(table):
    await table.refused(
        "Rana: /character create name:Rana stats:resistance 1 armor:Vest resistance 2", "would not count"
    )
    assert "no Strain limit" in await table("Rana: /character create name:Rana stats:wounds 9")


@pytest.mark.parametrize("game", ["emberfall", "d20"])
async def test_every_suggestion_means_the_same_when_it_is_sent_as_shown(table, game):
    await table(f"GM: /character create name:Boss universe:{game} stats:stealth 1")
    await table(f"GM: /character edit roll:Sneak: {'d20+1' if game == 'd20' else 'yyg'}")
    for _ in range(2):
        await table.play(f"GM: /init begin universe:{game} name:Twice")
        await table.end()
    await table.play(
        f"GM: /init begin universe:{game}", "GM: /init add name:Rat count:2", "Rana: /init join", "GM: /init start"
    )
    gm, tried = table.server.member("GM"), set()
    filled = {"condition add": {"target": "Rat 1"}, "spend": {"on": "condition"}, "attack": {"target": "Rana"}}

    async def outcome(command, options):
        steps, state = await table.steps(), await table.state()
        response = (await gm.slash(table.channel, command, **options)).response
        after = await table.state()
        if after != state:
            await table.play("GM: /undo")
        told = (
            response and response.content if await table.steps() == steps else [w.conditions for w in after.combatants]
        )
        return told, after.round, [(who.acted, who.turn and who.turn.action) for who in after.combatants]

    for command in table.server.bot.tree.walk_commands():
        for option in [option for option in getattr(command, "parameters", ()) if option.autocomplete]:
            name, others = command.qualified_name, filled.get(command.qualified_name, {})
            for choice in await gm.autocomplete(table.channel, name, option.display_name, ""):
                if choice["name"] != choice["value"]:
                    tried.add(name)
                    shown, sent = ({**others, option.display_name: choice[key]} for key in ("name", "value"))
                    assert await outcome(name, shown) == await outcome(name, sent), choice
    assert tried == {"roll", "attack", "act", "spend", "condition add"}
    titles = await table.suggestions("GM", "init story", "fight")
    assert len(set(titles)) == 3 and b"# Twice" in await table.download(f"GM: /init story fight:{titles[2]}")


async def test_the_forms_lose_nothing(table):
    skills = " ".join(f"lore of the {a}{b} marches (intellect) 1" for a in "abcdef" for b in "ghijk")
    await table("Rana: /character create portrait:https://example.com/r.png")
    await table(f"Rana: form name:Rana stats:{skills}")
    before = await table.sheet("Rana")
    assert len(before["sheet"]["stats"]) == 30 and before["sheet"]["portrait"]
    await resubmit(table)
    assert await table.sheet("Rana") == before


async def resubmit(table):
    shown = (await table("Rana: /character edit")).result
    values = {c["component"]["custom_id"]: c["component"].get("value", "") for c in shown.modal["components"]}
    assert "Saved" in (await table.server.member("Rana").submit_modal(shown, values)).response.content


async def test_what_is_deleted_from_an_exported_game_stays_deleted(table):
    text = (
        (await table.download("GM: /universe export name:exodus")).decode().replace('name = "exodus"', 'name = "Cut"')
    )
    cut = text.replace('[skills.Piloting]\ncharacteristic = "Agility"\n', "").replace("spoken = true\n", "", 1)
    assert "skills.Piloting and skills.Persuasion.spoken" in await table(
        "GM: /universe import", file=("u.toml", cut.encode())
    )
    needed = text.replace('    "Intellect",\n', "").replace('[skills.Stealth]\ncharacteristic = "Agility"\n', "")
    reply = await table("Admin: /universe import", file=("u.toml", needed.encode()))
    assert reply.labels == ["Import with the game's"] and "keeps Intellect" in reply
    await table("GM: [Import without]")
    await install(table, await table.download("GM: /universe export name:Cut"))
    await table.play("GM: /init begin universe:Cut")
    universe = (await table.server.bot.channels.fight(table.channel.id)).game.universe
    assert "Piloting" not in universe.skills and not universe.skills["Persuasion"].spoken


@pytest.mark.parametrize("loss", ["/universe delete name:Tides", "/data erase scope:server"])
async def test_a_character_outlives_their_universe(table, loss):
    await install(table)
    await table(f"Rana: /character create name:Rana universe:Tides {TIDAL}")
    before, saved = await table.sheet("Rana"), await table.download("Rana: /character export")
    await table(f"GM: {loss}")
    await table("GM: [Delete]" if "delete" in loss else "GM: [Erase]")
    await resubmit(table)
    await table("Rana: /character import", file=("c.csv", await table.download("Rana: /character export")))
    assert "Imported" in await table("Rana: [Import]")
    assert (await table.sheet("Rana"))["sheet"] == before["sheet"]
    reply = await table.play("Rana: /attack")
    if "delete" in loss:
        assert "Ranged 2" in reply and "out of range" not in reply
        await table("Kael: /character import", file=("c.csv", saved))
        assert "Imported" in await table("Kael: [Import]")
    else:
        assert "has no Resonance, Song or Harpoons" in reply


async def test_the_answer_to_a_doubt_about_a_file_is_what_is_imported(table):
    await table("GM: /weapon import", file=("w.csv", b"name,damage,range\nAxe,2,engaged\n"))
    await table("GM: [Import as Might]")
    assert "Axe damage might+2 " in await table("GM: /weapon show")
    await table("GM: /adversary import universe:d20", file=("a.csv", b"name,str,dex\nOgre,4,8"))
    await table("GM: [Import as scores]")
    assert "strength -3 dexterity -1" in await table("GM: /adversary show universe:d20")


async def test_an_arrow_that_the_user_typed_cuts_nothing_off(table):
    for dice in ("1d20+5 → +2", "yyg → ppp"):
        await table.refused(f"Rana: /roll dice:{dice}")
    assert "north → south." in await table.play("Rana: /roll dice:1d20 # north → south.")


async def test_ranks_and_saved_rolls_follow_a_skill_when_its_universe_is_replaced(table):
    await install(table, b'name = "Tides"\nrename = { Ranged = "Harpoons" }')
    await table("GM: /universe use name:Tides")
    await table("Rana: /character create name:Ash stats:agility 4 harpoons 3")
    await table("Rana: /character edit roll:Snipe: harpoons hard")
    swapped = b'name = "Tides"\nrename = { Melee = "Harpoons" }'
    assert "was Ranged and becomes Melee" in await table("GM: /universe import", file=("u.toml", swapped))
    await install(table, b'name = "Tides"\nrename = { Ranged = "Guns" }')
    assert "Guns 3" in await table.play("Rana: /roll dice:snipe") and "guns 3" in await table("Rana: /character show")


async def test_an_export_holds_what_a_character_brought_from_another_universe(table):
    await table("Rana: /character create name:Ash universe:emberfall stats:spark 4 kindling 2 weapon:Cudgel; Ember Rod")
    await table("Rana: /character edit roll:Glow: kindling hard; Snipe: archery easy")
    assert "no effect" not in await table("Rana: /character edit universe:exodus")
    await table("Kael: /character import", file=("c.csv", await table.download("Rana: /character export")))
    await table("Kael: [Import]")
    assert (await table.sheet("Kael"))["sheet"] == (await table.sheet("Rana"))["sheet"]


async def test_a_character_file_with_a_fault_is_refused_with_its_place(table):
    await table.refused(
        "Rana: /character import", "Row 2, wounds taken", file=("c.csv", b"name,wounds taken\nRana,1 2")
    )


async def test_a_preview_says_when_resistance_leaves_armor_out(table):
    file = b"name,might,resistance,armor item\nBrute,3,2,Flak resistance 1"
    assert "Brute is a total that leaves their armor out" in await table("GM: /adversary import", file=("a.csv", file))
