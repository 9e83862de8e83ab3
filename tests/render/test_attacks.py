"""The wording of attacks, spends, conditions and odds."""

import io

import pytest
from PIL import Image

from bot.render import card, refusals, replies
from bot.render.conditions import condition_list
from bot.render.message import Message
from bot.render.odds import attack_message, dice_odds
from bot.render.sheets import sheet_embed
from bot.render.tracker import tracker
from bot.rules.engine.odds import attack_odds, rehearsed_roll
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from tests.support.fight import GM, KAEL, PISTOL, RANA, Fight, exodus, shot
from tests.support.shown import text

BURN = {"weapon": f"{PISTOL} burn 1"}
SHIELD = {"gun": "Shield damage +0 defensive 2"}
AMMO = {"weapon": f"{PISTOL} limited ammo 1"}
OVERHEAT = {"weapon": f"{PISTOL} overheat"}
SLOW = {"weapon": f"{PISTOL} slow-firing 2"}
PUNCH = r.Attack("Kael", target="Raider 1", close=True, result="1 success")
NEXT_ROUND = [r.EndTurn()] * 4


def reply(fight, events):
    message = replies.public(fight.game, fight.state, fight.step, events, {})
    return text(message)


def test_the_attack_example_explains_each_die_and_the_damage():
    fight = exodus(raider="might 3 armor 1 wounds 8")
    fight.dice.load(mastery=["SS"], ability=["B"])
    told = reply(fight, fight.do(GM, r.Edit("Raider 1", cover=1), r.Attack("Rana", target="Raider 1")))
    assert "HIT · 3 Wounds" in told and "Damage 5 + 1 extra Success − 3 Resistance" in told
    assert "1 Mastery, 2 Ability (Agility 3, Ranged 1) · 1 Trial (Easy) · 1 Bane (light cover)" in told


@pytest.mark.parametrize(
    ("set_up", "requests", "phrases"),
    [
        ({}, [PUNCH], ["Kael engages Raider 1", "Unarmed · Engaged", "HIT · 2 Wounds", "3 Might − 1 Resistance"]),
        (SHIELD, [PUNCH], ["2 Bane (Defensive)"]),
        ({"raider": "defense 1"}, [shot()], ["1 Bane (Defense)"]),
        ({}, [r.Adjust("Rana", wounds=12)], ["Rana is incapacitated"]),
        ({}, [r.Adjust("Rana", wounds=12), r.Adjust("Rana", heal=True, wounds=1)], ["back in the fight"]),
        ({}, [r.AddInjury("Rana", result=1)], ["Minor"]),
        (OVERHEAT, [shot("2 banes")], ["overheats"]),
        ({}, [r.Adjust("Rana", strain=5), shot("2 boons"), r.EndTurn()], ["recovers 2 Strain (unspent Boons)"]),
        ({}, [r.AddCondition("Rana", "Prone"), r.Act("Rana", do="stand")], ["Rana stands up"]),
        (
            BURN,
            [shot("1 success 2 boons")],
            ["To spend: 2 Boons", "[Burn 1 · 2]", "[Set up an ally · 1]", "[Inflict a condition · 2]"],
        ),
        ({}, [shot("1 breakthrough")], ["[Critical Injury · Breakthrough]"]),
        ({}, [r.Act("Rana", do="cover"), shot("1 bane")], ["[GM: Strain", "[GM: lose cover · 1]"]),
        (
            {"weapon": f"{PISTOL} blast 4"},
            [r.Edit("Kael", range="engaged", to="Raider 1"), shot("1 success 2 boons")],
            ["[Blast 4: Kael · 2]"],
        ),
        ({}, [shot("1 calamity"), r.Spend("calamity", detail="the floor gives")], ["the floor gives"]),
        (
            {},
            [shot("2 banes"), r.Spend("expose", target="Raider 2"), r.EndTurn(), r.Attack("Raider 2", target="Kael")],
            ["1 Boon (from Rana)"],
        ),
        ({}, [r.AddCondition("Rana", "Disoriented"), shot()], ["1 Bane (Disoriented)"]),
        ({}, [r.AddCondition("Rana", "Disoriented"), r.EndTurn("Rana")], ["no longer Disoriented"]),
        ({}, [r.AddCondition("Raider 1", "Prone"), shot()], ["1 Bane (target Prone)"]),
        ({}, [r.AddCondition("Raider 1", "Prone"), PUNCH], ["1 Boon (target Prone)"]),
        ({}, [r.AddCondition("Rana", "Hidden"), shot()], ["1 Boon (Hidden)"]),
        ({}, [r.AddCondition("Raider 1", "Hidden"), shot()], ["1 Bane (target Hidden)"]),
        ({"raider": "elite"}, [r.Adjust("Raider 1", strain=3)], ["3 Wounds (Strain as Wounds)"]),
        (SLOW, [shot(), *NEXT_ROUND, r.Act("Rana", do="ready")], ["works to ready Pistol", "1 more Action needed"]),
        ({}, [r.AddCondition("Rana", "Silenced"), r.Check("Persuasion", who="Rana")], ["fails Persuasion"]),
    ],
)  # fmt: skip
def test_a_reply_tells_what_happened_and_why(set_up, requests, phrases):
    fight = exodus(**set_up)
    told = reply(fight, fight.do(GM, *requests))
    assert [phrase for phrase in phrases if phrase not in told] == [], told


def test_a_players_range_is_set_against_the_trackers():
    fight = exodus()
    assert "the tracker has Short" in reply(fight, fight.do(RANA, r.Attack(target="Raider 1", range="medium")))


def test_dice_for_being_out_of_range_say_so():
    fight = exodus(weapon="Pistol damage 5 range short")
    assert "2 Bane (out of range)" in reply(fight, fight.overruled(GM, shot(range="long")))


def test_a_critical_injury_shows_its_sum():
    fight = exodus(weapon=f"{PISTOL} vicious 2")
    fight.dice.load(d100=[40])
    events = fight.do(GM, r.AddInjury("Raider 1", result=1), shot("1 breakthrough"), r.Spend("critical"))
    assert "40 d100 + 10 earlier injuries + 2 Vicious = 52" in reply(fight, events)


def test_outside_an_encounter_damage_is_told_before_resistance():
    fight = Fight()
    fight.dice.load(ability=["SS", "S"])
    told = reply(fight, fight.do(RANA, r.Attack(weapon=f"{PISTOL} pierce 1")))
    assert "7 damage before Resistance" in told and "Pierce 1" in told


@pytest.mark.parametrize(
    ("set_up", "requests", "phrase"),
    [
        ({"weapon": "Mortar damage 5 range medium, long"}, [shot()], "works at Medium and Long"),
        ({}, [r.Adjust("Rana", strain=10), r.Claim("Rana")], "incapacitated"),
        ({}, [shot(), shot()], "already used their Action"),
        ({}, [shot("1 boon"), r.Spend("detail")], "the roll has 1 left"),
        (BURN, [shot("1 success 4 boons"), r.Spend("burn"), r.Spend("burn")], "already done that"),
        ({"raider": "armor 9"}, [shot("1 breakthrough"), r.Spend("critical")], "at least 1 Wound"),
        (
            {"weapon": f"{PISTOL} burst 3"},
            [r.Edit("Raider 2", range="long", to="Rana"), shot("1 success 2 boons"), r.Spend("burst", 0, "Raider 2")],
            "in range",
        ),
        (AMMO, [shot(), *NEXT_ROUND, shot()], "out of ammunition"),
        (OVERHEAT, [shot("2 banes"), *NEXT_ROUND, shot()], "overheated"),
        (SLOW, [shot(), *NEXT_ROUND, shot()], "until round 4"),
        ({}, [r.AddCondition("Rana", "Staggered"), shot()], "Staggered"),
        ({}, [r.AddCondition("Rana", "Restrained"), r.Move("Rana", toward="Raider 1")], "can't move while Restrained"),
    ],
)  # fmt: skip
def test_a_refusal_names_what_is_in_the_way(set_up, requests, phrase):
    fight = exodus(**set_up)
    *before, last = requests
    for request in before:
        fight.do(GM, request)
    assert phrase in refusals.in_words(fight.game.universe, fight.refused(GM, last)).message


@pytest.mark.parametrize(
    ("set_up", "before", "after"),
    [
        ({"raider": "melee defense 5"}, "Raider 1 unhurt\n", "Resistance 1, Defense 5 melee, 0 ranged"),
        ({"raider": "defense 1"}, "Raider 1 unhurt\n", "Raider 1 unhurt · Resistance 1, Defense 1"),
        ({"raider": "ranged defense 2"}, "Raider 1 unhurt\n", "Resistance 1, Defense 0 melee, 2 ranged"),
        ({"weapon": f"{PISTOL} limited ammo 2"}, "ammo 2/2", "ammo 1/2"),
        (AMMO, "ammo 1/1", "ammo 0/1"),
    ],
)
def test_an_attack_shows_defenses_and_spent_ammunition_on_the_tracker(set_up, before, after):
    fight = exodus(**set_up)
    shown = text(tracker(fight.game, fight.state))
    assert before in shown and "Resistance" not in shown
    fight.do(GM, shot())
    assert after in text(tracker(fight.game, fight.state))


def test_the_tracker_shows_a_slow_weapon_until_it_is_ready():
    fight = exodus(**SLOW)
    fight.do(GM, shot())
    assert "ready in round 4" in text(tracker(fight.game, fight.state))
    fight.do(GM, *[*NEXT_ROUND, r.Act("Rana", do="ready")] * 2)
    assert "ready in round" not in text(tracker(fight.game, fight.state))


def test_the_tracker_shows_an_overheated_weapon():
    fight = exodus(**OVERHEAT)
    fight.do(GM, shot("2 banes"))
    assert "overheated" in text(tracker(fight.game, fight.state))


def test_the_card_offers_boons_that_would_lapse_and_no_third_maneuver():
    fight = exodus()
    fight.do(GM, r.Act("Rana", do="aim"), r.Act("Rana", do="aim"), shot("2 boons"))
    message = card.card(fight.game, fight.state)
    labels = [button.label for button in message.buttons]
    assert "Spend 2 Boons · #5" in labels and "Move" not in labels
    assert "Left: Quick Actions only" in text(message)


def test_a_sheet_writes_loose_stat_lines_in_the_usual_form():
    fight = exodus(raider="MINION  mig3 wp 12/12", gun="Pistol: dmg5 crit:3 range:sho pierce 1")
    sheet = text(Message(embeds=[sheet_embed(fight.game, fight["Raider 1"].sheet, fight["Raider 1"].harm)]))
    assert "Wounds 0/12" in sheet and "might 3" in sheet and "minion" in sheet
    assert "Pistol damage 5 crit 3 range short pierce 1" in sheet


def test_the_list_of_conditions_gives_their_durations():
    fight = exodus()
    fight.do(GM, *(r.AddCondition("Rana", *given) for given in [("On the ledge", 2), ("Prone", 1), ("Marked", 0)]))
    listing = condition_list(fight.game.universe, fight.state, KAEL.id)
    assert "On the ledge (2 turns), Prone (1 turn), Marked" in text(listing)


def odds_of(dice):
    fight = Fight()
    return dice_odds(fight.game, rehearsed_roll(fight.rehearsal(RANA, r.Roll(dice)), dice))


def odds_to_hit(fight, actor, target):
    request = r.Attack("Rana", target=target)
    return text(attack_message(fight.game, *attack_odds(fight.rehearsal(actor, request), request)))


# The figures below are worked out in test_odds.py, under tests/rules/exodus and tests/rules/d20.
def test_a_pools_odds_come_with_changes_difficulties_and_a_chart():
    message = odds_of("g easy")
    told = text(message)
    assert "34.4% to succeed" in told and "2 Successes: 7.8%" in told and "Easy 34.4%" in told and "Extreme" in told
    assert "One upgrade: 45.8% (+11.5)" in told and "One more Boon Die" in told and "Banes" in told
    assert "Breakthrough 0.0% · Calamity 0.0%" in told
    (chart,) = message.files
    assert "+2 is 7.8" in chart.description and Image.open(io.BytesIO(chart.data)).format == "PNG"


@pytest.mark.parametrize(
    ("dice", "phrase"),
    [
        ("yyr", "Breakthrough 16.0% · Calamity 8.3%"),
        ("2d6", "Average 7.00"),
        ("2d6", "7: 16.7% · 58.3%"),
        ("2d6!", "followed for 7 extra rolls"),
        ("100d100", "Average 5050.00"),
        ("3", "Average 3.00"),
        ("d2*1000000", "Average 1500000.00"),
        ("20d2kh1", "Average 2.00"),
        ("50y 50r", "to succeed"),
        ("yy simple", "100.0% to succeed"),
        ("y 200 auto success", "100.0% to succeed"),
    ],
)
def test_the_odds_of_ordinary_and_extreme_dice(dice, phrase):
    assert phrase in text(odds_of(dice))


def test_odds_past_the_work_limit_are_refused():
    with pytest.raises(Refusal, match="work limit"):
        odds_of("1000d1000")


def test_attack_odds_give_each_figure_that_the_viewer_may_know():
    fight = exodus(rana="agility 1", weapon="Gun damage 4 crit 1 range long", raider="might 2 wounds 4")
    gms, players = odds_to_hit(fight, GM, "Raider 1"), odds_to_hit(fight, RANA, "Raider 1")
    assert "34.4% to hit" in gms and "misses: 1.11" in gms and "Injury: 1.6%" in gms and "target: 7.8%" in gms
    assert "unknown until it is attacked" in players and "Drops" not in players
    fight.do(GM, r.Edit("Raider 1", stats="might 5 defense 3 wounds 9"), r.Reveal())
    known = odds_to_hit(fight, RANA, "Raider 1")
    assert "3 Bane (Defense)" in known and "Drops the target: 0.0%" in known


def test_d20_attack_odds_give_each_figure_that_the_viewer_may_know():
    fight = Fight("d20")
    rana = r.Add("Rana", "dexterity +3", "Gun blaster damage 1d4", player=RANA.id, result="18")
    fight.do(GM, r.Begin(), rana, r.Add("Thug", "ac 13 hp 4", result="7"), r.Start())
    gms = odds_to_hit(fight, GM, "Thug")
    assert "55.0% to hit" in gms and "misses: 1.50" in gms and "20: 5.0%" in gms and "target: 16.6%" in gms
    assert "to hit" not in odds_to_hit(fight, RANA, "Thug")
