"""The two dice chapters and the rulings on pools."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.dice.pool import DICE, POSITIVE, Part, PoolRoll, build, difficulty, roll_pool, trained
from bot.rules.dice.symbols import Net, cancel
from bot.rules.errors import Refusal


def adding(**dice):
    return Part(add=dice)


def removing(**dice):
    return Part(remove=dice)


@pytest.mark.parametrize(
    ("characteristic", "skill", "dice"),
    [
        (3, 2, {"mastery": 2, "ability": 1}),
        (2, 4, {"mastery": 2, "ability": 2}),
        (3, 0, {"ability": 3}),
        (5, 5, {"mastery": 5}),
    ],
)
def test_the_higher_rating_counts_the_dice_and_the_lower_upgrades_them(characteristic, skill, dice):
    assert build([trained(characteristic, skill, "")]).dice == dice


@pytest.mark.parametrize(("name", "trial"), [("Easy", 1), ("Average", 2), ("Hard", 3), ("Severe", 4), ("Extreme", 5)])
def test_difficulty_adds_trial_dice(name, trial):
    assert build([adding(ability=1), difficulty(name)]).dice == {"ability": 1, "trial": trial}


def test_a_simple_check_succeeds_with_no_dice():
    pool = build([trained(3, 2, ""), difficulty("Simple"), adding(bane=2)])
    assert pool.size == 0
    assert PoolRoll(pool).succeeded


@pytest.mark.parametrize(
    ("change", "dice"),
    [
        (Part(upgrade=1), {"mastery": 2, "ability": 1, "crisis": 1, "trial": 2}),
        (Part(upgrade=5), {"mastery": 3, "crisis": 1, "trial": 2}),
        (Part(downgrade=1), {"ability": 3, "crisis": 1, "trial": 2}),
        (Part(downgrade=5), {"ability": 3, "crisis": 1, "trial": 2}),
        (Part(upgrade_difficulty=1), {"mastery": 1, "ability": 2, "crisis": 2, "trial": 1}),
        (Part(upgrade_difficulty=5), {"mastery": 1, "ability": 2, "crisis": 3}),
        (Part(downgrade_difficulty=1), {"mastery": 1, "ability": 2, "trial": 3}),
        (Part(downgrade_difficulty=5), {"mastery": 1, "ability": 2, "trial": 3}),
    ],
)
def test_upgrades_and_downgrades_change_the_kind_of_dice_and_never_their_number(change, dice):
    assert build([adding(mastery=1, ability=2, crisis=1, trial=2), change]).dice == dice


def test_the_order_is_add_upgrade_downgrade_remove():
    parts = [removing(ability=1), Part(downgrade=1), Part(upgrade=3), adding(ability=2)]
    assert build(parts).dice == {"mastery": 1}


def test_boon_and_bane_dice_do_not_cancel():
    assert build([adding(ability=2, boon=1), adding(bane=1)]).dice == {"ability": 2, "boon": 1, "bane": 1}


def test_removing_every_positive_die_leaves_one_ability_die():
    pool = build([adding(mastery=1, trial=2), removing(mastery=3)])
    assert (pool.dice, pool.raised_to_minimum) == ({"ability": 1, "trial": 2}, True)


def test_removing_every_negative_die_leaves_the_check_unopposed():
    assert build([adding(mastery=1, trial=2), removing(trial=3)]).dice == {"mastery": 1}


def test_negative_dice_alone_roll_as_typed():
    assert build([adding(trial=2, bane=1)]).dice == {"trial": 2, "bane": 1}


def test_a_pool_over_the_guideline_rolls_whole_unless_conversion_is_on():
    assert build([adding(ability=8, trial=7)]).size == 15


def test_a_pool_over_the_limit_is_refused():
    with pytest.raises(Refusal, match="limit is 100"):
        build([adding(ability=60), adding(trial=41)])


@pytest.mark.parametrize(
    ("dice", "left", "automatic"),
    [
        ({"ability": 6, "trial": 6}, {"ability": 6, "trial": 6}, ""),
        ({"ability": 9, "boon": 2, "bane": 2}, {"ability": 9, "boon": 2, "bane": 1}, "N"),
        ({"ability": 10, "boon": 3, "bane": 1}, {"ability": 10, "boon": 1, "bane": 1}, "BB"),
        ({"ability": 7, "boon": 1, "trial": 7}, {"ability": 6, "trial": 6}, "BBN"),
        ({"mastery": 8, "crisis": 5, "trial": 1}, {"mastery": 7, "crisis": 5}, "BN"),
    ],
)
def test_conversion_takes_the_smallest_dice_first_from_the_side_with_more(dice, left, automatic):
    pool = build([adding(**dice)], convert=True)
    assert (pool.dice, "".join(sorted(pool.automatic))) == (left, automatic)


@pytest.mark.parametrize(
    ("symbols", "net", "succeeded"),
    [
        pytest.param("SSBFN", Net(1, 0, 0, 0), True, id="the crumbling wall"),
        pytest.param("TF", Net(0, 0, 1, 0), False, id="example 1"),
        pytest.param("TFF", Net(-1, 0, 1, 0), False, id="example 2"),
        pytest.param("TC", Net(0, 0, 1, 1), False, id="example 3"),
        pytest.param("SSC", Net(1, 0, 0, 1), True, id="example 4"),
        pytest.param("TSF", Net(1, 0, 1, 0), True, id="Breakthrough, Success and Failure"),
        pytest.param("", Net(0, 0, 0, 0), False, id="blanks fail"),
        pytest.param("SFBBN", Net(0, 1, 0, 0), False, id="a tie fails and keeps its Boon"),
        pytest.param("SNN", Net(1, -2, 0, 0), True, id="Banes cancel no Success"),
    ],
)
def test_reading_the_results(symbols, net, succeeded):
    roll = PoolRoll(build([adding(ability=1)]), entered=symbols)
    assert (cancel(symbols), roll.net, roll.succeeded) == (net, net, succeeded)


def test_a_roll_counts_its_faces_and_its_automatic_symbols():
    class LastFace:
        def roll(self, count, sides, kind):
            return [sides] * count

    pool = build([adding(ability=2, bane=1), Part(symbols="F")])
    roll = roll_pool(pool, {"ability": ["", "SB"], "bane": ["", "", "N"]}, LastFace())
    assert (roll.faces, roll.net) == ({"ability": ["SB", "SB"], "bane": ["N"]}, Net(1, 1, 0, 0))


counts = st.dictionaries(st.sampled_from(DICE), st.integers(1, 5))
shifts = st.integers(0, 3)
parts = st.lists(st.builds(Part, st.just(""), counts, counts, shifts, shifts, shifts, shifts), max_size=3)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(parts)
def test_any_pool_has_a_die_ignores_order_and_converts_one_for_one(parts):
    whole, converted = build(parts), build(parts, convert=True)
    assert whole.size >= 1
    assert whole.dice == build(parts[::-1]).dice
    assert converted.size == min(whole.size, 12) == whole.size - len(converted.automatic)
    assert any(die in POSITIVE for die in converted.dice) == any(die in POSITIVE for die in whole.dice)
