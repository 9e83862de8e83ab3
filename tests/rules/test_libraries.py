"""Saved adversaries and weapons: what is added, replaced, refused and exported."""

import pytest

from bot.play.universes import built_in
from bot.rules.content.universe import MAX_ENTRIES
from bot.rules.engine import libraries
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Library, Sheet, Weapon

EXODUS = built_in()["exodus"].game


def test_an_import_is_split_by_folded_name():
    assert libraries.added_and_replaced(["Ogre", "CAVE-TROLL"], ["Cave Troll", "Imp"]) == (["Ogre"], ["CAVE-TROLL"])


def test_saving_replaces_a_namesake_of_the_same_kind_only():
    library = Library({"Stinger": Sheet("Stinger"), "Imp": Sheet("Imp")}, {"Stinger": Weapon("Stinger", "3")})
    assert libraries.namesakes(library, "adversaries", [Sheet("STINGER")]) == ["Stinger"]
    libraries.put(library, "adversaries", [Sheet("STINGER")])
    assert (list(library.adversaries), list(library.weapons)) == (["Imp", "STINGER"], ["Stinger"])


def test_a_full_library_takes_a_replacement_but_no_addition():
    library = Library()
    libraries.put(library, "weapons", [Weapon(f"Gun {number}", "5") for number in range(MAX_ENTRIES)])
    libraries.put(library, "weapons", [Weapon("gun 0", "6")])
    with pytest.raises(Refusal):
        libraries.put(library, "weapons", [Weapon("Knife", "2")])


def test_removing_what_is_already_gone_is_harmless():
    library = Library({"Imp": Sheet("Imp")})
    libraries.remove(library, "adversaries", ["Imp", "Ogre"])
    assert library == Library()


def test_an_export_leaves_out_what_the_universe_could_not_read_back():
    plain, foreign = Weapon("Gun", "5", bands=["Medium"]), Weapon("Wand", "5", qualities={"Sparkling": 1})
    library = Library({"Imp": Sheet("Imp"), "Mage": Sheet("Mage", weapons=[foreign])}, {"Gun": plain, "Wand": foreign})
    assert [weapon.name for weapon in libraries.exportable(EXODUS, library, "weapons")] == ["Gun"]
    assert [sheet.name for sheet in libraries.exportable(EXODUS, library, "adversaries")] == ["Imp"]
