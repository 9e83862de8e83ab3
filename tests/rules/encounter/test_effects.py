import pytest

from bot.rules.encounter import effects
from bot.rules.encounter.effects import Situation
from bot.rules.encounter.parts import Attempt
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.effects import Effect, Filter
from bot.rules.model.reasons import Cause, Granted
from bot.rules.model.sheet import Weapon
from bot.rules.narrative.facts import Aim, Source
from tests.support.fight import GM, KAEL, PISTOL, RANA, exodus

GUN, CLUB = Weapon("Gun", "5"), Weapon("Club", "5", melee=True)
BOON, BANE = "+1 boon", "+1 bane"
AIM = r.Act("Rana", do="aim")


def on_attack(fight, weapon=GUN, target="Raider 1", **traits):
    traits = effects.attack_traits(weapon, action=True, **traits)
    return effects.apply(fight.game, Situation(fight["Rana"], traits, "Agility", fight[target], weapon))


def on_check(fight, characteristic="Agility", **how):
    rana = fight["Rana"]
    return effects.on_check(fight.game, Attempt(who=rana, sheet=rana.sheet, skill="", **how), characteristic)


def grant(fight, against=0):
    """Kael grants Rana a die. Returns how a roll lists it."""
    effects.grant(fight["Kael"], fight["Rana"], BOON, against)
    return Granted(fight["Kael"].mention), BOON


@pytest.mark.parametrize(
    ("weapon", "others", "traits"),
    [
        (GUN, {}, {"attack", "ranged"}),
        (CLUB, {"action": True, "flanking": False}, {"attack", "melee", "action"}),
    ],
)
def test_an_attack_is_melee_or_ranged_and_has_the_other_traits_that_hold(weapon, others, traits):
    assert effects.attack_traits(weapon, **others) == traits


@pytest.mark.parametrize(
    ("only", "applies"),
    [
        (Filter(), True),
        (Filter(needs=("attack", "ranged")), True),
        (Filter(needs=("attack", "melee")), False),
        (Filter(unless=("check", "melee")), True),
        (Filter(unless=("check", "ranged")), False),
        (Filter(characteristics=("Might", "Agility")), True),
        (Filter(characteristics=("Might",)), False),
        (Filter(needs=("attack",), unless=("melee",), characteristics=("Agility",)), True),
        (Filter(needs=("attack",), unless=("melee",), characteristics=("Might",)), False),
    ],
)
def test_every_stated_part_of_a_filter_must_hold(only, applies):
    fight = exodus()
    fight["Rana"].effects = [Effect("Luck", BOON, only=only)]
    assert on_attack(fight) == [("Luck", BOON)] * applies


def test_an_effect_for_being_targeted_does_not_change_its_holders_own_roll():
    fight = exodus()
    fight["Rana"].effects = [Effect("Smoke", BANE, "targeted")]
    assert on_attack(fight) == []


def test_a_roll_uses_up_only_the_once_effects_that_change_it():
    fight = exodus()
    lasting, unmet = Effect("Lasting", BOON), Effect("Unmet", BOON, only=effects.MELEE, once=True)
    fight["Rana"].effects = [Effect("Once", BOON, once=True), lasting, unmet]
    assert on_attack(fight) == [("Once", BOON), ("Lasting", BOON)]
    assert fight["Rana"].effects == [lasting, unmet]


def test_all_sources_count_in_a_fixed_order():
    fight = exodus(weapon=f"{PISTOL} accurate 2 inaccurate 1", raider="defense 1")
    fight.do(GM, r.AddCondition("Raider 1", "Prone"), r.Edit("Raider 1", cover=2))
    granted = grant(fight)
    fight.do(GM, r.AddCondition("Rana", "Hidden"), r.AddCondition("Rana", "Disoriented"), AIM)
    assert on_attack(fight, fight["Rana"].weapon) == [
        ("Accurate", "+2 boon"),
        ("Inaccurate", BANE),
        (Aim(1), BOON),
        (Source("defense"), BANE),
        (Source("heavy_cover"), "+2 bane"),
        ("Hidden", BOON),
        ("Disoriented", BANE),
        granted,
        (Cause("target_condition", "Prone"), BANE),
    ]


@pytest.mark.parametrize(
    ("condition", "characteristic", "found"),
    [
        ("Disoriented", "Intellect", [("Disoriented", BANE)]),
        ("Restrained", "Might", [("Restrained", BANE)]),
        ("Restrained", "Intellect", []),
        ("Prone", "Agility", []),
        ("On the ledge", "Agility", []),
    ],
)
def test_a_condition_changes_checks_alike_in_a_fight_and_on_a_saved_sheet(condition, characteristic, found):
    fight = exodus()
    fight.do(GM, r.AddCondition("Rana", condition))
    assert on_check(fight, characteristic) == on_check(fight, characteristic) == found
    assert effects.apply(fight.game, Situation(None, {"check"}, characteristic, afflictions=[condition])) == found


def test_of_a_targets_conditions_only_those_against_it_count():
    fight = exodus()
    fight.do(GM, *(r.AddCondition("Raider 1", name) for name in ("Disoriented", "Prone", "Hidden")))
    prone, hidden = Cause("target_condition", "Prone"), Cause("target_condition", "Hidden")
    assert on_attack(fight, GUN) == [(prone, BANE), (hidden, BANE)]
    assert on_attack(fight, CLUB) == [(prone, BOON), (hidden, BANE)]


@pytest.mark.parametrize("first", [on_attack, lambda fight: on_check(fight, escape=True)], ids=["attack", "escape"])
def test_hidden_helps_the_first_attack_or_escape_and_no_other_check(first):
    fight = exodus()
    fight.do(GM, r.AddCondition("Rana", "Hidden"))
    assert on_check(fight) == []
    assert first(fight) == [("Hidden", BOON)]
    assert on_attack(fight) == on_check(fight, escape=True) == []


def test_grants_add_up_on_the_next_action_and_a_free_check_leaves_them():
    fight = exodus()
    granted = [grant(fight), grant(fight)]
    assert on_check(fight, free=True) == []
    assert on_check(fight, free=False) == granted
    assert on_attack(fight) == []


def test_a_grant_against_one_target_waits_for_that_target():
    fight = exodus()
    granted = grant(fight, against=fight["Raider 2"].id)
    assert on_attack(fight, target="Raider 1") == on_check(fight, free=False) == []
    assert on_attack(fight, target="Raider 2") == [granted]


@pytest.mark.parametrize(("in_her_turn", "held"), [(False, [0]), (True, [1, 0])])
def test_a_grant_lapses_when_the_receivers_next_turn_ends(in_her_turn, held):
    fight = exodus()
    if in_her_turn:
        fight.do(RANA, r.Claim())
    grant(fight)
    for count in held:
        fight.next_round()
        assert len(fight["Rana"].effects) == count


def test_a_grant_outlasts_other_turns():
    fight = exodus()
    granted = grant(fight)
    fight.do(KAEL, r.EndTurn())
    fight.do(GM, r.EndTurn())
    assert on_attack(fight) == [granted]


def test_grants_stop_at_a_limit():
    fight = exodus()
    for _ in range(effects.MAX_HELD):
        grant(fight)
    with pytest.raises(Refusal, match="the limit"):
        grant(fight)
    assert len(fight["Rana"].effects) == effects.MAX_HELD


@pytest.mark.parametrize("times", [1, 2])
def test_each_aim_is_a_boon_die_on_one_attack_and_no_check(times):
    fight = exodus()
    fight.do(RANA, *[AIM] * times)
    assert on_check(fight, free=False) == []
    assert on_attack(fight) == [(Aim(times), f"+{times} boon")]
    assert on_attack(fight) == []


def test_aim_lapses_with_the_turn():
    fight = exodus()
    fight.do(RANA, AIM)
    fight.next_round()
    fight.do(RANA, r.Claim())
    assert on_attack(fight) == []


@pytest.mark.parametrize(("cover", "kind"), [(1, "light_cover"), (2, "heavy_cover")])
def test_cover_hinders_every_shot_that_does_not_flank_and_nothing_else(cover, kind):
    fight = exodus()
    fight.do(GM, r.Edit("Raider 1", cover=cover), r.Edit("Rana", cover=cover))
    assert on_attack(fight) == on_attack(fight) == [(Source(kind), f"+{cover} bane")]
    assert on_attack(fight, flanking=True) == on_attack(fight, CLUB) == []
    assert on_attack(fight, target="Raider 2") == on_check(fight, target=fight["Raider 1"]) == []


def test_a_quality_counts_on_every_attack_with_that_weapon_only():
    fight = exodus(weapon=f"{PISTOL} accurate 1")
    pistol = fight["Rana"].weapon
    assert on_attack(fight, pistol) == on_attack(fight, pistol) == [("Accurate", BOON)]
    assert on_attack(fight, GUN) == on_check(fight) == []


def test_defensive_hinders_blows_until_its_holder_drops():
    fight = exodus(gun="Shield damage +0 defensive 1")
    assert on_attack(fight, CLUB) == [("Defensive", BANE)] and on_attack(fight, GUN) == []
    fight.do(GM, r.Adjust("Raider 1", wounds=8))
    assert on_attack(fight, CLUB) == []
