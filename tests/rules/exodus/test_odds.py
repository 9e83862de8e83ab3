"""Expected figures are counted by hand from the faces in the rulings."""

import pytest

from bot.rules.dice.pool_odds import PoolOdds
from bot.rules.encounter.parts import AttackOdds
from bot.rules.engine.odds import attack_odds, rehearsed_roll
from bot.rules.errors import Refusal
from bot.rules.exodus.facts import Assumption
from bot.rules.model import requests as r
from bot.rules.narrative.facts import Source
from tests.support.fight import GM, RANA, Events, Fight, exodus

SHOOT = r.Attack("Rana", target="Raider 1")


def pool_odds(dice):
    fight = Fight()
    return PoolOdds(rehearsed_roll(fight.rehearsal(RANA, r.Roll(dice)), dice).result.pool, fight.game.universe.faces)


def odds(fight, actor, request=SHOOT):
    rolled, found = attack_odds(fight.rehearsal(actor, request), request)
    return Events([rolled]).added, found


@pytest.fixture
def fight():
    return exodus(rana="agility 1", weapon="Gun damage 4 crit 1 range long", raider="might 2 wounds 4")


def test_a_typed_pools_chance_of_success():
    # Ability shows 1 Success on 3 faces and 2 on one; Trial shows no Failure on 5 and one on 2.
    assert pool_odds("g easy").success == (3 * 5 + 1 * 7) / 64
    assert pool_odds("g easy").successes.chance(lambda net: net == 2) == 5 / 64
    # Mastery shows 1 Success on 6 faces and 2 on 2.
    assert pool_odds("y easy").success == (6 * 5 + 2 * 7) / 96


@pytest.mark.parametrize(("dice", "breakthrough", "calamity"), [("g easy", 0, 0), ("yyr", 23 / 144, 1 / 12)])
def test_a_typed_pools_chance_of_a_breakthrough_or_a_calamity(dice, breakthrough, calamity):
    assert (pool_odds(dice).breakthrough, pool_odds(dice).calamity) == (breakthrough, calamity)


def test_attack_odds_use_the_real_pool_and_resistance(fight):
    # One net Success on 17 of 64 rolls deals 3 Wounds, and two on 5 deal 4. Only SB against a blank has a Boon too.
    assert odds(fight, GM) == ([], AttackOdds(hit=22 / 64, damage=(17 * 3 + 5 * 4) / 64, critical=1 / 64, drop=5 / 64))


def test_a_players_odds_leave_out_defenses_until_an_attack_and_dropping_until_a_reveal(fight):
    _, unknown = before = odds(fight, RANA)
    assert unknown.note == Assumption("defenses_unknown") and unknown.drop is None
    fight.do(GM, r.Edit("Raider 1", stats="might 5 defense 3 wounds 9"))
    assert odds(fight, RANA) == before
    fight.do(RANA, SHOOT)
    added, known = odds(fight, RANA)
    assert added == [(Source("defense"), {"bane": 3})] and known.note is None and known.drop is None
    fight.do(GM, r.Reveal())
    assert odds(fight, RANA)[1].drop == 0


def test_a_player_gets_no_odds_for_an_adversary(fight):
    with pytest.raises(Refusal, match="not your character"):
        odds(fight, RANA, r.Attack("Raider 1", target="Kael"))
