"""What each format version stored opens whole. Each sample is formats/sample.txt, as that version played it."""

import shutil
from pathlib import Path

import pytest

from bot.playground.server import new_bot

SAMPLES = sorted((Path(__file__).parent / "formats").glob("*.sqlite"))


@pytest.fixture(params=SAMPLES, ids=lambda sample: sample.stem)
def make_bot(request, tmp_path, dice):
    path = Path(shutil.copy(request.param, tmp_path / "boonbane.db"))
    return lambda: new_bot(path, dice)


async def test_a_stored_table_plays_on(table):
    assert await table.server.catch_up()
    assert "Wounds 2/12" in await table("Rana: /character show character:Rana")
    assert "might 4" in await table("GM: /adversary show name:Brute")
    assert "Resonance" in await table("GM: /universe show name:Tides")
    story = (await table.download("GM: /init story secrets:True fight:Dockside")).decode()
    assert "Attack of Opportunity" in story and "damaged" not in story
    assert "damaged" not in (await table.download("GM: /data export scope:server")).decode()
    exported = await table.export()
    assert (exported["round"], exported["acting"]) == (1, ["Rana"])
    assert await table.conditions("Brute 1") == ["Burning"] and (await table.of("Lurker"))["wounds"] == 0
    await table.play("Rana: /spend on:critical", "GM: /amend modifiers:+1 boon", *["GM: /undo"] * 4)
    assert (await table.of("Brute 1"))["wounds"] == 0
