import pytest

from bot.rules.dice.pool import Difficulty
from bot.rules.exodus.facts import ExtraSuccesses, Working
from bot.rules.model import requests as r
from bot.rules.model.events import Harmed, Term
from bot.rules.model.reasons import Cause, Label
from bot.rules.narrative.facts import DamageRolled, Hindrance, MovedBands, Rated, Source
from tests.support.fight import GM, KAEL, PISTOL, RANA, Fight, exodus, shot

SHOOT = r.Attack(target="Raider 1")


def test_the_attack_example():
    fight = exodus(raider="might 3 armor 1 wounds 8")
    fight.do(GM, r.Edit("Raider 1", cover=1))
    fight.dice.load(mastery=["SS"], ability=["B"])
    events = fight.do(RANA, SHOOT)
    assert events.pool == {"mastery": 1, "ability": 2, "trial": 1, "bane": 1}
    reasons = [part.reason for part in events.roll.result.pool.parts]
    assert reasons == [Rated("Agility", 3, False, "Ranged", 1), Difficulty("Easy"), Source("light_cover")]
    assert events.one(Harmed).working == [Term(5), Term(1, ExtraSuccesses(1)), Term(-3, Working("resistance"))]
    assert fight["Raider 1"].harm.wounds == 3


@pytest.mark.parametrize(
    ("band", "trial", "bane"), [("engaged", 1, 1), ("short", 1, 0), ("medium", 2, 0), ("long", 3, 0), ("extreme", 4, 0)]
)
def test_range_sets_the_difficulty_and_is_noted_if_the_record_differs(band, trial, bane):
    events = exodus(weapon="Rifle damage 5 range extreme").do(RANA, r.Attack(target="Raider 1", range=band))
    assert (events.pool["trial"], events.pool.get("bane", 0)) == (trial, bane)
    assert events.roll.notes == ([] if band == "short" else [Cause("range_stated", "Short")])


def test_unarmed_needs_no_set_up_and_deals_might():
    fight = exodus()
    fight.dice.load(mastery=["S"])
    events = fight.do(KAEL, r.Attack(target="Raider 1", close=True))
    assert events.pool == {"mastery": 1, "ability": 2, "trial": 2}
    assert events.one(Harmed).working == [Term(3, "Might"), Term(-1, Working("resistance"))]
    assert fight["Raider 1"].harm.wounds == 2


def test_melee_out_of_reach_offers_to_close_in():
    fight = exodus()
    objection = fight.refused(KAEL, SHOOT)
    assert objection.reasons == [Hindrance("out_of_range", fight["Raider 1"].mention, "Unarmed", "Short", ("Engaged",))]
    (choice,) = objection.choices
    assert choice.label == Label("close_in")
    events = fight.do(KAEL, choice.request)
    assert events.one(MovedBands).kind == "engage" and fight.range("Kael", "Raider 1") == "Engaged"
    assert (events.roll.label, events.roll.range) == ("Unarmed", "Engaged")


@pytest.mark.parametrize(
    ("raider", "result", "wounds"),
    [
        ("might 1", "1 success", 4),
        ("might 2", "3 success", 6),
        ("might 3", "1 success", 3),
        ("might 5 armor 4", "2 success", 0),
        ("might 2", "1 success 1 failure", 0),
        ("might 2", "1 breakthrough", 4),
    ],
)
def test_damage_is_base_plus_extra_successes_less_resistance(raider, result, wounds):
    fight = exodus(raider=raider)
    fight.do(GM, shot(result))
    assert fight["Raider 1"].harm.wounds == wounds


@pytest.mark.parametrize(
    ("raider", "ranged", "melee"),
    [("defense 1", 1, 1), ("ranged defense 2", 2, 0), ("melee defence 5 ranged 1", 0, 5)],
)
def test_each_point_of_defense_is_a_bane_die(raider, ranged, melee):
    assert exodus(raider=raider).do(GM, shot()).pool.get("bane", 0) == ranged
    assert exodus(raider=raider).do(GM, shot(weapon="unarmed", range="engaged")).pool.get("bane", 0) == melee


def test_armor_adds_resistance_and_defense_and_gear_keeps_its_tags():
    fight = exodus(weapon=f"{PISTOL} military")
    fight.do(GM, r.Edit("Raider 1", armor="Flak Vest resistance 2 ranged defense 1 bulky restricted"))
    assert fight.do(GM, shot("1 success")).added == [(Source("defense"), {"bane": 1})]
    assert fight["Raider 1"].harm.wounds == 2
    assert fight["Raider 1"].sheet.armor.tags == ["Bulky", "Restricted"] and fight["Rana"].weapon.tags == ["Military"]


def test_a_listed_range_is_exact():
    fight = exodus(weapon="Mortar damage 5 range medium, long")
    too_near = Hindrance("out_of_range", fight["Raider 1"].mention, "Mortar", "Short", ("Medium", "Long"))
    assert fight.objections(RANA, SHOOT) == [too_near]


@pytest.mark.parametrize(
    ("harder", "extra", "against"), [(False, "bane", {"trial": 3, "bane": 2}), (True, "trial", {"trial": 5})]
)
def test_each_band_out_of_range_needs_the_gm_and_is_a_bane_die_or_harder(harder, extra, against):
    fight = exodus(weapon="Mortar damage 5 range medium, long")
    fight.do(GM, r.Edit("Rana", weapon="Pistol damage 5 range short"))
    events = fight.overruled(GM, shot(range="long", harder=harder))
    assert events.pool == {"mastery": 1, "ability": 2} | against
    assert events.added == [(Source("out_of_range"), {extra: 2})]


def test_a_weapon_may_add_might_and_state_its_own_difficulty_and_skill():
    spear = "Spear damage +2 range short melee difficulty hard skill athletics"
    fight = exodus(weapon=spear, rana="might 3 athletics 1")
    fight.dice.load(ability=["S"])
    assert fight.do(RANA, SHOOT).pool == {"mastery": 1, "ability": 2, "trial": 3}
    assert fight["Raider 1"].harm.wounds == 4


def test_outside_an_encounter_an_attack_gives_damage_before_resistance():
    fight = Fight()
    fight.dice.load(ability=["SS", "S"])
    events = fight.do(RANA, r.Attack(weapon=f"{PISTOL} pierce 1", range="medium"))
    assert events.pool == {"ability": 2, "trial": 2}
    assert events.one(DamageRolled) == DamageRolled([Term(5), Term(2, ExtraSuccesses(2))], [Term(1, "Pierce")])


def test_a_named_difficulty_or_typed_ratings_replace_the_usual_ones():
    events = Fight().do(RANA, r.Attack(weapon=PISTOL, modifiers="3/2 hard"))
    assert events.pool == {"mastery": 2, "ability": 1, "trial": 3}


@pytest.mark.parametrize(
    ("stats", "weapon"),
    [
        ("Wounds: 0/12, Might=3 (minion)", "Pistol (Damage 5, Critical Rating 3, Range Short, Pierce 1)"),
        ("MINION  mig3 wp 12/12", "Pistol: dmg5 crit:3 range:sho pierce 1"),
    ],
)
def test_stat_lines_as_people_type_them(stats, weapon):
    fight = Fight()
    fight.do(GM, r.Begin(), r.Add("X", stats, weapon))
    who, pistol = fight["X"], fight["X"].weapon
    assert (who.sheet.stats, who.sheet.kind, who.harm.wounds) == ({"Might": 3, "wounds": 12}, "Minion", 0)
    assert (pistol.name, pistol.damage, pistol.crit, pistol.qualities) == ("Pistol", "5", 3, {"Pierce": 1})
    assert pistol.bands == ["Engaged", "Short"]


def test_the_only_one_left_to_act_is_offered_their_last_target_in_one_tap():
    fight = exodus()
    fight.do(RANA, SHOOT)
    fight.next_round()
    fight.do(GM, r.EndTurn("Kael"), r.EndTurn())
    assert r.Attack(target=fight["Raider 1"].id, end=True, turn=fight.state.window) in fight.offered


def test_gm_turns_in_a_row_are_offered_as_one_attack():
    fight = exodus()
    fight.do(GM, r.Adjust("Kael", wounds=14), r.EndTurn("Rana"))
    assert r.Attack("all", turn=fight.state.window) in fight.offered
