"""What format 1 stored where features meet. Commit 3144da0 wrote formats/crossed, in three channels.

table: Rana joined with 1 Wound and ended the fight with 6 and an injury, then healed 4 and the injury.
other: Kael took 3 Wounds. The fight was exported to encounter.json, and ended.
third: The export was imported, and Kael took 2 more. He hit Wolf with a Breakthrough that is still open, and is Prone.
  His blind roll #2 was revealed, a roll request waits for him, Wolf attacked (#3) and Rana joined. Wyrm is concealed.
"""

import shutil
from pathlib import Path

import pytest

from bot.playground.server import new_bot

FOLDER = Path(__file__).parent / "formats" / "crossed"


@pytest.fixture
def make_bot(tmp_path, dice):
    path = Path(shutil.copy(FOLDER / "1.sqlite", tmp_path / "boonbane.db"))
    return lambda: new_bot(path, dice)


@pytest.fixture
async def channels(table):
    found = [table.channel, table.go_to("other"), table.go_to("third")]
    assert await table.server.catch_up()
    return found


async def wounds(table, name):
    return (await table.sheet(name))["harm"].get("wounds", 0)


async def test_harm_that_was_healed_stays_healed(table, channels):
    table.channel = channels[0]
    await table.play("GM: /undo", "GM: /redo")
    assert (await table.sheet("Rana"))["harm"] == {"wounds": 2}
    await table.play("GM: /undo", "GM: /damage target:Rana wounds:3")
    await table.end()
    assert (await table.sheet("Rana"))["harm"] == {"wounds": 5}


async def test_a_moved_fight_adds_only_its_own_harm(table, channels):
    assert await wounds(table, "Kael") == 3
    await table.end()
    assert await wounds(table, "Kael") == 5
    table.go_to("fourth")
    await table("GM: /init import", file=("e.json", (FOLDER / "encounter.json").read_bytes()))
    await table.play("GM: /condition add target:Kael condition:Prone", "Kael: /move toward:Wolf")
    await table.end()
    assert await wounds(table, "Kael") == 5


async def test_a_running_fight_goes_on_under_todays_rules(table, channels):
    assert "Stealth" in await table("Kael: /waiting")
    await table.refused("GM: /reveal roll:2", "already been revealed")
    await table.play("GM: /amend modifiers:+1 bane roll:3", "Kael: /spend on:critical roll:1")
    rana = (await table.state()).combatants[-1]
    assert rana.character and rana.harm.wounds == 2
    await table.next_round()
    await table.play("Kael: /move away:Wolf", "Kael: /init next")
    assert [who.name for who in (await table.state()).combatants if who.lurking] == ["Wyrm"]
