"""What each viewer is given of a step."""

import pytest

from bot.rules.encounter.projection import TABLE, UNSEEN, Viewer, for_table, project, shows_result, viewer
from bot.rules.model import requests as r
from bot.rules.model.events import Rolled, Said, Undone
from tests.support.fight import GM, KAEL, RANA, Events, exodus
from tests.support.party import with_wyrm


@pytest.mark.parametrize(("secret", "readers"), [("", [GM, RANA, KAEL]), ("gm", [GM, RANA]), ("blind", [GM])])
def test_who_may_read_a_roll(secret, readers):
    fight = exodus()
    events = fight.do(RANA, r.Roll("d6+500", secret=secret))
    assert [who for who in (GM, RANA, KAEL) if project(events, viewer(fight.state, who.id))[0].result] == readers


def test_whoever_asks_for_a_blind_check_may_read_it():
    roll = exodus().do(RANA, r.Check("perception", secret="blind", asker=KAEL.id)).roll
    assert shows_result(roll, KAEL.id) and not shows_result(roll, RANA.id)


@pytest.mark.parametrize(
    "asked",
    [
        r.Add("Wyrmling", concealed=True),
        r.AddCondition("Wyrm", "Prone", amount=1),
        r.Check("stealth", who="Wyrm"),
        r.Check("stealth", who="Wyrm", secret="gm"),
        r.Move("Wyrm", toward="Rana"),
        r.Adjust("Wyrm", wounds=3),
        r.Edit("Wyrm", name="Drake"),
        r.Remove("Wyrm"),
    ],
)
def test_players_get_nothing_of_a_lurkers_step_or_of_its_undoing(asked):
    fight = with_wyrm()
    fight.next_round()
    before, events = for_table(fight.state), fight.do(GM, asked)
    after = for_table(fight.state)
    assert events and project([*events, Undone(GM.id, GM.name, events)], Viewer(RANA.id)) == []
    assert (after.slots, after.window, after.turn_log) == (before.slots, before.window, before.turn_log)


def test_an_attack_by_someone_unseen_shows_its_dice_and_narration_but_no_name_or_weapon():
    fight = with_wyrm(weapon="Spit damage 1 range long")
    fight.next_round()
    seen = Events(project(fight.do(GM, r.Attack("Wyrm", "Something stirs.", "Rana")), TABLE))
    assert seen.one(Rolled).result and seen.roll.target.name == "Rana"
    assert seen.one(Said) == Said("Something stirs.", who=UNSEEN)
    assert "Wyrm" not in repr(seen) and "Spit" not in repr(seen)
