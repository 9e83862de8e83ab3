import pytest

from bot.rules.model import requests as r
from bot.rules.model.reasons import Obstacle
from bot.rules.narrative.facts import Hindrance, MovedBands, Source
from tests.support.fight import GM, KAEL, RANA, exodus


def ranges(fight, name):
    """To each of the others, in the order Rana, Kael, Raider 1, Raider 2."""
    return [fight.range(name, who.name) for who in fight.state.combatants if who.name != name]


def test_medium_is_one_maneuver_away_and_each_band_beyond_it_two():
    fight = exodus()
    for band, strain in (("Medium", 0), ("Long", 2), ("Extreme", 4)):
        assert fight.do(RANA, r.Move(away="Raider 1")).one(MovedBands).band == band
        assert fight["Rana"].harm.strain == strain
        fight.next_round()
    assert ranges(fight, "Rana") == ["Extreme"] * 3


def test_nothing_is_beyond_extreme_and_no_move_takes_a_third_maneuver():
    fight = exodus(range="extreme")
    third = [Hindrance("third_maneuver", fight["Rana"].mention)]
    assert "already at Extreme" in fight.refused(RANA, r.Move(away="Raider 1")).message
    assert fight.objections(RANA, r.Move(toward="Raider 1", range="medium")) == third
    fight.do(RANA, r.Act(do="aim"))
    assert fight.objections(RANA, r.Move(toward="Raider 1")) == third


def test_engagements_gather_and_dissolve():
    fight = exodus(range="medium")
    fight.do(RANA, r.Move(toward="Raider 1", range="engaged", pay="action"), r.EndTurn())
    fight.do(GM, r.Move("Raider 2", toward="Rana"))
    assert ranges(fight, "Raider 2") == ["Engaged", "Medium", "Engaged"] and ranges(fight, "Kael") == ["Medium"] * 3
    fight.do(GM, r.Move(away="Rana"))
    assert ranges(fight, "Rana") == ["Medium", "Engaged", "Short"]


def test_leaving_an_engagement_ends_at_short_whoever_is_named():
    fight = exodus()
    fight.do(GM, r.Edit("Kael", range="engaged", to="Raider 1"))
    fight.do(KAEL, r.Move(away="Raider 2"))
    assert ranges(fight, "Kael") == ["Medium", "Short", "Medium"]


def test_one_maneuver_never_crosses_to_long_and_running_at_a_group_nears_all_of_it():
    fight = exodus(range="medium")
    fight.do(KAEL, r.Move(away="Rana"))
    assert ranges(fight, "Kael") == ["Medium", "Medium", "Medium"]
    fight.do(KAEL, r.Move(toward="Raider 1"))
    assert ranges(fight, "Kael") == ["Medium", "Short", "Short"]


def test_the_gms_range_corrects_the_pair_until_either_moves():
    fight = exodus()
    fight.do(GM, r.Attack("Rana", target="Raider 1", range="medium"))
    assert ranges(fight, "Rana") == ["Short", "Medium", "Short"]
    fight.do(RANA, r.Move(toward="Kael"))
    assert ranges(fight, "Rana") == ["Engaged", "Short", "Short"]


def test_terrain_that_the_gm_states_adds_maneuvers_and_a_player_cannot_lower_it():
    fight = exodus()
    fight.do(GM, r.Configure(terrain=1))
    assert fight.objections(RANA, r.Move(toward="Raider 1", terrain=0)) == [Obstacle("terrain", amount=1)]
    assert fight.do(RANA, r.Move(toward="Raider 1")).one(MovedBands).maneuvers == 2
    assert fight["Rana"].harm.strain == 2


def test_someone_prone_may_move_and_stays_prone():
    fight = exodus()
    fight.do(RANA, r.AddCondition("Rana", "Prone"), r.Move(toward="Raider 1"))
    assert fight.range("Rana", "Raider 1") == "Engaged" and fight.conditions("Rana") == ["Prone"]


@pytest.mark.parametrize(
    ("attack", "banes"),
    [({}, [(Source("heavy_cover"), 2)]), ({"flanking": True}, []), ({"weapon": "unarmed", "close": True}, [])],
)
def test_cover_stops_shots_not_blows_and_the_gm_can_waive_it(attack, banes):
    fight = exodus()
    fight.do(RANA, r.Act(do="cover", detail="heavy"), r.EndTurn())
    parts = fight.do(GM, r.Attack(target="Rana", **attack)).roll.result.pool.parts
    assert [(part.reason, part.add["bane"]) for part in parts if "bane" in part.add] == banes


def test_cover_lasts_until_its_holder_moves():
    fight = exodus()
    fight.do(RANA, r.Act(do="cover", detail="heavy"))
    fight.next_round()
    assert fight["Rana"].cover == 2
    fight.do(RANA, r.Move(away="Raider 1"))
    assert fight["Rana"].cover == 0
