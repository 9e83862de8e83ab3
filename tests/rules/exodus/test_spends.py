import pytest

from bot.rules.exodus.facts import Offered, QualityOffered
from bot.rules.model import requests as r
from bot.rules.model.questions import TextWanted
from bot.rules.model.reasons import Granted
from bot.rules.narrative import spends
from bot.rules.narrative.facts import Hindrance, Price, Spent
from tests.support.fight import GM, KAEL, PISTOL, RANA, exodus, shot


def labels(fight):
    return [choice.label for choice in spends.choices(fight.game, fight.state, fight.state.rolls[-1])]


def strained(result):
    fight = exodus()
    fight.do(GM, r.Adjust("Rana", strain=5), shot(result))
    return fight


def test_only_what_is_affordable_and_would_change_something_is_offered():
    fight = exodus(weapon=f"{PISTOL} burn 1 blast 2")
    fight.do(GM, shot("1 success 2 boons"))
    for_one = {Price(Offered("setup"), "boons", 1), Price(Offered("position"), "boons", 1)}
    for_one.add(Price(Offered("narrate"), "boons", 1))
    for_two = {Price(what, "boons", 2) for what in (QualityOffered("Burn", 1), Offered("inflict"), Offered("detail"))}
    assert set(labels(fight)) == for_one | for_two
    fight.do(RANA, r.Spend("position"))
    assert fight.state.rolls[-1].boons == 1 and set(labels(fight)) == for_one


def test_an_offer_buys_once_and_only_for_the_roller():
    fight = strained("2 boons")
    (recover,) = [spend for spend in fight.choices(RANA, r.Spend()) if spend.on == "strain"]
    assert "not your character" in fight.refused(KAEL, recover).message
    fight.do(RANA, recover)
    assert "nothing has changed" in fight.refused(RANA, recover).message
    assert fight["Rana"].harm.strain == 4


def test_nothing_is_spent_twice():
    fight = strained("2 boons")
    fight.do(RANA, r.Spend("strain"))
    assert fight.objections(RANA, r.Spend("detail")) == [Hindrance("unaffordable", name="Boon", amount=2, left=1)]
    fight.do(RANA, r.Spend("strain"))
    assert "nothing to spend" in fight.refused(RANA, r.Spend("strain")).message
    assert fight["Rana"].harm.strain == 3


def test_leftover_boons_recover_strain_when_the_rollers_turn_ends():
    fight = strained("3 boons")
    fight.do(GM, r.Adjust("Kael", strain=5), r.Check("Stealth", who="Kael", result="1 boon"))
    fight.do(RANA, r.Spend("position"), r.EndTurn())
    assert (fight["Rana"].harm.strain, fight["Kael"].harm.strain) == (3, 5)
    fight.next_round()
    assert fight["Kael"].harm.strain == 4


def test_whoever_drops_in_their_own_turn_loses_it_and_its_boons():
    fight = strained("3 boons")
    fight.do(GM, r.Adjust("Rana", wounds=12))
    assert fight["Rana"].harm.strain == 5 and fight.state.acting == [] and fight.state.rolls == []


def test_a_narrated_spend_asks_how_many_and_then_for_the_words():
    fight = strained("3 boons")
    amounts = fight.choices(RANA, r.Spend("narrate"))
    assert [spend.amount for spend in amounts] == [1, 2, 3]
    assert fight.refused(RANA, amounts[1], TextWanted).field == "detail"
    spent = fight.do(RANA, r.Spend("narrate", amount=2, detail="the crates topple")).one(Spent)
    assert (spent.currency, spent.amount, spent.bought) == ("boons", 2, "the crates topple")
    assert fight.state.rolls[-1].boons == 1


def test_a_bought_condition_can_be_any_words():
    fight = strained("2 boons")
    fight.do(RANA, r.Spend("condition", detail="Disarmed"))
    assert fight.conditions("Raider 1") == ["Disarmed"]


@pytest.fixture
def fumbled():
    fight = exodus()
    fight.do(RANA, r.Act(do="cover"))
    fight.do(GM, shot("8 banes 1 calamity"))
    return fight


def test_only_the_gm_spends_banes(fumbled):
    assert "Only the GM" in fumbled.refused(RANA, r.Spend("strain")).message


def test_banes_buy_strain_lost_cover_a_condition_or_a_die_for_an_enemy(fumbled):
    fumbled.do(GM, r.Spend("strain"), r.Spend("cover"))
    fumbled.do(RANA, r.EndTurn())
    fumbled.do(GM, r.Spend("condition", detail="prone"), r.Spend("expose", target="Raider 2"))
    rana = fumbled["Rana"]
    assert (rana.harm.strain, rana.cover, fumbled.conditions("Rana")) == (1, 0, ["Prone"])
    assert fumbled.state.rolls[-1].banes == 8 - 1 - 1 - 2 - 2
    assert fumbled.do(GM, r.Attack("Raider 2", target="Kael")).added == [(Granted(rana.mention), {"boon": 1})]


def test_banes_lapse_when_the_gm_ends_a_turn_of_their_own_and_calamities_stay(fumbled):
    setback = r.Spend("setback", detail="an alarm sounds")
    fumbled.do(RANA, r.EndTurn())
    assert fumbled.do(GM, r.Attack("Raider 2", target="Kael"), setback).one(Spent).bought == "an alarm sounds"
    fumbled.do(GM, r.EndTurn())
    assert "right symbols" in fumbled.refused(GM, setback).message
    fumbled.next_round()
    spent = fumbled.do(GM, r.Spend("calamity", detail="the floor gives")).one(Spent)
    assert (spent.currency, spent.bought, spent.private) == ("calamities", "the floor gives", False)
