import pytest

from bot.rules.exodus.facts import QualityOffered, Unbuyable
from bot.rules.model import requests as r
from bot.rules.narrative.facts import Hindrance, Price, WeaponChanged
from tests.support.fight import GM, PISTOL, RANA, exodus, shot

KAEL_CLOSES = r.Edit("Kael", range="engaged", to="Raider 1")


def wounds(fight, name="Raider 1"):
    return fight[name].harm.wounds


def test_accurate_adds_boon_dice_and_inaccurate_bane_dice():
    events = exodus(weapon=f"{PISTOL} accurate 2 inaccurate 1").do(GM, shot())
    assert events.added == [("Accurate", {"boon": 2}), ("Inaccurate", {"bane": 1})]


@pytest.mark.parametrize(
    ("in_hand", "weapon", "added"),
    [(True, "unarmed", [("Defensive", {"bane": 2})]), (True, "Pistol", []), (False, "unarmed", [])],
)
def test_defensive_counts_in_melee_while_in_hand(in_hand, weapon, added):
    fight = exodus(gun="Shield damage +0 defensive 2; Gun damage 1 range long")
    if not in_hand:
        fight.do(GM, r.Edit("Raider 1", weapon="Gun damage 1 range long"))
    assert fight.do(GM, shot(weapon=weapon, close=True)).added == added


@pytest.mark.parametrize(("pierce", "expected"), [(2, 4), (9, 5)])
def test_pierce_never_takes_resistance_below_zero(pierce, expected):
    fight = exodus(weapon=f"{PISTOL} pierce {pierce}", raider="might 4 armor 1")
    fight.do(GM, shot("1 success"))
    assert wounds(fight) == expected


def test_blast_hits_everyone_else_in_the_engagement_less_each_ones_resistance_once():
    fight = exodus(weapon=f"{PISTOL} blast 4")
    fight.do(GM, KAEL_CLOSES, r.Move("Rana", toward="Raider 1"), r.Adjust("Kael", wounds=14), shot("1 success 4 boons"))
    offers = {choice.label: choice.request for choice in fight.refused(RANA, r.Spend()).choices}
    fight.do(RANA, offers[Price(QualityOffered("Blast", 4, (fight["Kael"].mention,)), "boons", 2)])
    assert [wounds(fight, name) for name in ("Rana", "Kael", "Raider 1", "Raider 2")] == [0, 16, 4, 0]
    assert len(fight["Kael"].harm.injuries) == 1
    assert fight.objections(RANA, r.Spend("blast")) == [Unbuyable("triggered")]


def test_blast_catches_those_who_were_there_at_the_hit():
    fight = exodus(weapon=f"{PISTOL} blast 4")
    fight.do(GM, KAEL_CLOSES, shot("1 success 4 boons"), r.Edit("Kael", range="long", to="Raider 1"))
    fight.do(RANA, r.Spend("blast"))
    assert wounds(fight, "Kael") == 2


def test_burst_hits_one_more_target_with_the_weapons_pierce():
    fight = exodus(weapon=f"{PISTOL} burst 3 pierce 1")
    fight.do(GM, shot("1 success 2 boons"))
    fight.do(RANA, r.Spend("burst"))
    assert wounds(fight, "Raider 2") == 3


def test_burst_needs_its_target_within_range():
    fight = exodus(weapon=f"{PISTOL} burst 3")
    fight.do(GM, shot("1 success 2 boons"), r.Edit("Raider 2", range="long", to="Rana"))
    for target in ("Raider 2", ""):
        assert Unbuyable("nobody_in_range") in fight.objections(RANA, r.Spend("burst", target=target))


def test_burn_strikes_at_the_start_of_the_targets_turn():
    fight = exodus(weapon=f"{PISTOL} burn 2", raider="wounds 20")
    fight.do(GM, shot("1 success 2 boons"))
    fight.do(RANA, r.Spend("burn"), r.EndTurn())
    assert wounds(fight) == 4
    fight.do(GM, r.Claim())
    assert wounds(fight) == 6


@pytest.mark.parametrize(
    ("stun", "raider", "expected"),
    [("stun 3", "strain 9", (4, 3)), ("stun 3 instead", "strain 9", (0, 3)), ("stun 3", "elite", (7, 0))],
)
def test_stun_adds_strain_or_replaces_the_wounds(stun, raider, expected):
    fight = exodus(weapon=f"{PISTOL} {stun}", raider=raider)
    fight.do(GM, shot("1 success 2 boons"))
    fight.do(RANA, r.Spend("stun"))
    assert (wounds(fight), fight["Raider 1"].harm.strain) == expected


def test_limited_ammo_runs_out_and_reloads():
    fight = exodus(weapon=f"{PISTOL} limited ammo 2")
    for spent in (1, 2):
        fight.do(GM, shot())
        assert fight["Rana"].harm.shots == {"Pistol": spent}
        fight.next_round()
    assert fight.objections(GM, shot()) == [Hindrance("empty", fight["Rana"].mention, "Pistol")]
    fight.do(RANA, r.Act(do="reload"))
    fight.do(GM, shot())
    assert fight["Rana"].harm.shots == {"Pistol": 1}
    fight.do(GM, r.Edit("Rana", ammo=2))
    assert fight["Rana"].harm.shots == {}


@pytest.mark.parametrize(("result", "jams"), [("2 banes", True), ("1 calamity", True), ("2 banes 1 boon", False)])
def test_overheat_counts_net_banes_and_takes_an_action_to_clear(result, jams):
    fight = exodus(weapon=f"{PISTOL} overheat")
    assert [event.kind for event in fight.do(GM, shot(result)).all(WeaponChanged)] == ["overheated"] * jams
    fight.next_round()
    if jams:
        assert fight.objections(GM, shot()) == [Hindrance("jammed", fight["Rana"].mention, "Pistol")]
        fight.do(RANA, r.Act(do="clear"))
        assert [reason.kind for reason in fight.objections(GM, shot())] == ["action_used"]
        fight.next_round()
    assert fight.do(GM, shot()).roll.label == "Pistol"


def test_slow_firing_waits_its_rounds():
    fight = exodus(weapon=f"{PISTOL} slow-firing 2")
    fight.do(GM, shot())
    unready = Hindrance("not_ready", fight["Rana"].mention, "Pistol", amount=2, round=4)
    for _ in range(2):
        fight.next_round()
        assert fight.objections(GM, shot()) == [unready]
    fight.next_round()
    fight.do(GM, shot())
    assert fight["Rana"].gear["Pistol"].ready_round == 7


def test_slow_firing_is_ready_sooner_after_as_many_actions():
    fight = exodus(weapon=f"{PISTOL} slow-firing 2")
    fight.do(GM, shot())
    for ready_round in (4, 0):
        fight.next_round()
        fight.do(RANA, r.Act(do="ready"))
        assert fight["Rana"].gear["Pistol"].ready_round == ready_round
    assert fight.state.round == 3
