"""Rulings where two rules meet."""

import pytest

from bot.rules.d20.facts import D20Acted, D20Obstacle, Fell, MovedMetres
from bot.rules.errors import Foreign
from bot.rules.model import requests as r
from bot.rules.model.events import Triggered
from bot.rules.model.reasons import Granted
from bot.rules.model.sheet import Character, Harm, Library, Sheet
from tests.support.fight import GM, KAEL, RANA, Fight

BLASTER = "Blaster Rifle blaster damage 1d10"
READY, TRIGGER = r.Act(do="ready", detail="shoot"), r.Act(do="trigger")


def d20(rana="erpon dexterity +3 ac 14 hp 20"):
    """Rana, then Kael, then two thugs, 10 m away."""
    fight = Fight("d20")
    fight.do(
        GM,
        r.Begin(),
        r.Add("Rana", rana, BLASTER, player=RANA.id, result="18"),
        r.Add("Kael", "pithik ac 12 hp 20", player=KAEL.id, result="15"),
        r.Add("Thug", "pithik ac 13 hp 30", "Club melee damage 1d6", count=2, result="7"),
        r.Start(),
    )
    return fight


def test_closing_with_an_engaged_ally_gives_no_free_metres_toward_their_enemy():
    fight = d20()
    fight.do(RANA, r.Move(toward="Thug 1"), r.EndTurn())
    fight.do(KAEL, r.Move(toward="Rana"))
    assert [fight.range("Kael", name) for name in ("Rana", "Thug 1", "Thug 2")] == ["within 2 m", "4 m", "4 m"]
    assert fight.do(KAEL, r.Move(toward="Thug 1")).one(MovedMetres).metres == 2


def test_running_past_an_enemy_offers_an_attack_of_opportunity_that_help_does_not_aid():
    fight = d20(rana="speed 30 hp 20")
    fight.do(GM, r.Edit("Thug 2", range="20", to="Rana"))
    offer = fight.do(RANA, r.Move(toward="Thug 2")).one(D20Acted)
    assert (offer.kind, offer.who.name) == ("may_strike", "Thug 1")
    fight.overruled(GM, r.Act("Thug 2", do="help"))
    roll = fight.do(GM, r.Act(do="opportunity")).roll
    assert (roll.who.name, roll.target.name) == ("Thug 1", "Rana")
    assert not [edge for edge in roll.result.edges if isinstance(edge.reason, Granted)]
    assert [effect.dice for effect in fight["Thug 1"].effects] == ["advantage"]


def test_a_called_trigger_must_be_acted_on():
    fight = d20()
    owed = [D20Obstacle("readied_owed", fight["Rana"].mention)]
    fight.do(RANA, READY, r.EndTurn())
    assert fight.do(GM, TRIGGER).one(Triggered).users == [RANA.id]
    assert fight.objections(RANA, r.Act(do="waive")) == owed
    fight.next_round()
    assert fight.objections(RANA, r.EndTurn()) == owed
    assert fight.do(RANA, r.Attack(target="Thug 1")).one(D20Acted).kind == "took_readied"
    assert not fight["Rana"].triggered


def test_the_gm_can_waive_a_called_trigger():
    fight = d20()
    fight.do(RANA, READY)
    fight.do(GM, TRIGGER, r.Act(do="waive"))
    fight.do(RANA, r.EndTurn())
    assert not fight["Rana"].readied and fight.state.acting == [fight["Kael"]]


def test_a_natural_1_outside_an_encounter_calls_for_the_dexterity_check():
    fight = Fight("d20")
    sheet = fight.game.parser.edited(Sheet("Rana"), "dexterity +1 hp 9", [BLASTER], "", Library())
    fight.characters[RANA.id] = [Character(1, "d20", sheet, Harm())]
    fight.dice.load(d20=[1, 8], d4=[3])
    assert fight.do(RANA, r.Attack()).one(Fell) == Fell("Rana", "Prone", 3, 4)


@pytest.mark.parametrize("option", ["ammo", "cover"])
def test_another_games_option_is_refused_even_at_zero(option):
    fight = Fight("d20")
    fight.do(GM, r.Begin(), r.Add("Thug", "hp 5"))
    assert option in fight.refused(GM, r.Edit("Thug", **{option: 0}), Foreign).message
