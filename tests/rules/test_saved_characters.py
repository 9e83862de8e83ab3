"""A player's list of characters: limits, name clashes, imports and edits."""

import pytest

from bot.play.universes import built_in
from bot.rules.engine import saved_characters as rules
from bot.rules.engine.characters import MAX_CHARACTERS
from bot.rules.errors import Refusal
from bot.rules.model.saved_requests import EditCharacter, SaveSheet
from bot.rules.model.sheet import Character, Harm, Library, Sheet

EXODUS, D20 = built_in()["exodus"].game, built_in()["d20"].game
PISTOL = "Pistol damage 5 crit 3 range medium"


def character(id, name, universe="exodus", server=0):
    return Character(id, "exodus", Sheet(name), Harm(), universe, server)


def typed(**fields):
    return rules.typed_sheet(EXODUS, SaveSheet(name="Rana", **fields), Library())


def test_a_character_is_found_by_id_or_by_a_unique_prefix():
    saved = [character(1, "Rana"), character(2, "Rook")]
    assert rules.by_id(saved, 2) is rules.by_name(saved, "ro") is saved[1]
    with pytest.raises(Refusal):
        rules.by_name(saved, "r")
    with pytest.raises(Refusal):
        rules.by_id(saved, 3)


def test_names_clash_whatever_their_case_and_hyphens():
    rules.require_unique([character(1, "Old Tom"), character(2, "Old Tomas")], "Old Tom")
    with pytest.raises(Refusal):
        rules.require_unique([character(1, "Old Tom"), character(2, "old-tom")], "old-tom")


def test_an_import_replaces_in_place_and_adds_at_the_end():
    saved = [character(1, "Rana"), character(2, "Rook")]
    rules.merge(saved, [character(3, "Ssek"), character(4, "RANA")])
    assert [one.id for one in saved] == [4, 2, 3]


def test_a_full_list_takes_a_replacement_but_no_addition():
    saved = [character(id, f"Clone {id}") for id in range(MAX_CHARACTERS)]
    rules.merge(saved, [character(99, "Clone 0")])
    with pytest.raises(Refusal):
        rules.merge(saved, [character(100, "Newcomer")])
    assert len(saved) == MAX_CHARACTERS


@pytest.mark.parametrize(
    ("universe", "stated", "expected"), [("Far", 0, 7), ("Both", 0, 1), ("Unknown", 0, 1), ("Far", 9, 9)]
)
def test_an_imported_character_looks_elsewhere_only_for_a_universe_that_is_not_here(universe, stated, expected):
    saved = [character(1, "Rana", "Far", 7), character(2, "Rook", "Both", 7)]
    [placed] = rules.with_servers([character(3, "Ssek", universe, stated)], saved, ["Both"], 1)
    assert placed.server == expected


def test_a_character_moves_only_within_their_game():
    moved = rules.moved(character(1, "Rana", "Far", 7), EXODUS.universe, 1)
    assert (moved.universe, moved.server) == ("exodus", 1)
    with pytest.raises(Refusal):
        rules.moved(moved, D20.universe, 1)


def test_an_edit_changes_only_what_it_names():
    old = typed(stats="might 3 agility 2", weapons=PISTOL, notes="Owes Rook")
    new = rules.edited(EXODUS, old, EditCharacter(stats="agility 4", remove="pistol"), Library())
    assert (new.name, new.notes, new.weapons) == ("Rana", "Owes Rook", [])
    assert new.stats == {"Might": 3, "Agility": 4}


def test_the_form_replaces_what_it_shows_and_keeps_the_rest():
    old = typed(stats="might 3", weapons=PISTOL, portrait="https://example.com/rana.png")
    old = rules.edited(EXODUS, old, EditCharacter(roll="Snipe: ranged hard"), Library())
    new = rules.retyped(EXODUS, old, typed(stats="agility 4"), Library(), is_new=False)
    assert (new.stats, new.weapons) == ({"Agility": 4}, [])
    assert (new.portrait, new.rolls) == (old.portrait, {"Snipe": "ranged hard"})


def test_a_form_sent_back_unchanged_gives_the_same_sheet():
    sheet = typed(stats="might 3 ranged 2", weapons=PISTOL, armor="Vest resistance 1", notes="Owes Rook")
    form = rules.as_typed(EXODUS, Character(1, "exodus", sheet, Harm()))
    assert rules.typed_sheet(EXODUS, form, Library()) == sheet
