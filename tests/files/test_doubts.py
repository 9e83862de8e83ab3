"""Spreadsheet cells that could be read as something that was not meant."""

import pytest

from bot.files.sheet_files import read_adversaries, read_characters, read_weapons
from bot.play.universes import built_in
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Library

EXODUS, D20 = built_in()["exodus"].game, built_in()["d20"].game


def characters(text):
    return read_characters(text, {"exodus": EXODUS}, EXODUS, {"exodus": Library()}, 1)


def reading(doubt, button):
    (fields,) = [fields for label, fields in doubt.readings if label.startswith(button)]
    return fields


@pytest.mark.parametrize(("button", "damage"), [("Import as flat", "2"), ("Import as Might", "+2")])
def test_damage_that_may_have_lost_its_plus_is_asked_about(button, damage):
    text = "name,damage,range\nAxe,2,engaged\nGun,6,long\n"
    weapons, _ = read_weapons(text, EXODUS, **reading(read_weapons(text, EXODUS)[1], button))
    assert [weapon.damage for weapon in weapons] == [damage, "6"]


@pytest.mark.parametrize(
    ("cells", "button", "modifiers"), [("4,8", "Import as scores", [-3, -1]), ("4,3", "Import as modifiers", [4, 3])]
)
def test_abilities_that_may_be_scores_are_asked_about(cells, button, modifiers):
    file = (f"name,str,dex\nOgre,{cells}", D20, Library())
    (ogre,), _ = read_adversaries(*file, **reading(read_adversaries(*file)[1], button))
    assert [ogre.stats["Strength"], ogre.stats["Dexterity"]] == modifiers


def test_one_sign_shows_that_abilities_are_modifiers():
    assert read_adversaries("name,str,dex\nOgre,4,-1", D20, Library())[1] is None


@pytest.mark.parametrize("column", ["injuries", "weapons", "rolls", "conditions", "shots fired"])
def test_a_list_in_one_cell_has_a_limit(column):
    with pytest.raises(Refusal, match="A sheet holds at most"):
        characters(f'name,{column}\nRana,"{"a 1;" * 32_000}"')


@pytest.mark.parametrize("cell", ["03-Dec", "1.00E+01", "3+2", "1 2"])
def test_a_harm_cell_is_one_number(cell):
    with pytest.raises(Refusal, match="Row 2, wounds taken"):
        characters(f"name,wounds taken\nRana,{cell}")
