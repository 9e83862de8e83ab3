"""The sheet that is used is the one that was meant."""

import pytest
from msgspec import json

from bot.play.universes import built_in
from bot.rules.encounter.resolution import Context, OtherGame
from bot.rules.engine import saved_characters
from bot.rules.engine.resolver import resolve
from bot.rules.errors import Refusal
from bot.rules.exodus.facts import Assumption
from bot.rules.model import requests as r
from bot.rules.model.glossary import Glossary
from bot.rules.model.outcomes import Assumed
from bot.rules.model.questions import Question
from bot.rules.model.reasons import LeftOut
from bot.rules.model.saved_requests import SaveSheet
from bot.rules.model.sheet import Character, Harm, Library, Weapon
from tests.support.fight import GM, KAEL, PISTOL, RANA, RANA_STATS, Fight, exodus


def saved(name, stats="", weapons="", universe="exodus", armor=""):
    game, typed = built_in()[universe].game, SaveSheet(name=name, stats=stats, weapons=weapons, armor=armor)
    return Character(7, game.universe.extends, saved_characters.typed_sheet(game, typed, Library()), Harm(), universe)


def channel(universe="exodus", *, rana=None, adversaries=(), begun=True):
    fight = Fight(universe)
    fight.characters[RANA.id] = [rana] if rana else []
    fight.library.adversaries = {each.sheet.name: each.sheet for each in adversaries}
    fight.library.glossaries = [json.decode(ruleset.data, type=Glossary) for ruleset in built_in().values()]
    if begun:
        fight.do(GM, r.Begin())
    return fight


def refusal(fight, actor, request, kind, **other_game):
    with pytest.raises(kind) as caught:
        resolve(fight.game, fight.state, request, Context(actor, fight.dice, fight.step + 1, **other_game))
    return caught.value


def test_joining_by_name_with_stats_brings_the_saved_character():
    fight = channel(rana=saved("Rána", RANA_STATS))
    for near in (r.Join("Ranna"), r.Join("Ran", "might 3")):
        assert fight.choices(RANA, near)[0].character == "Rána"
    fight.do(RANA, r.Join("rana", "might 4"))
    who = fight["Rána"]
    assert (who.character, who.sheet.stats["Might"], who.sheet.stats["wounds"]) == (7, 4, 12)


def with_adversaries():
    return channel(adversaries=[saved(name, "wounds 7") for name in ("Sniper", "Señor Müller", "Guard Captain")])


@pytest.mark.parametrize(("typed", "stats"), [("Senor Muller", {"wounds": 7}), ("Wolf", {})])
def test_an_adversary_is_the_saved_one_whatever_its_accents_and_otherwise_blank(typed, stats):
    fight = with_adversaries()
    fight.do(GM, r.Add(typed))
    assert fight.state.combatants[0].sheet.stats == stats


@pytest.mark.parametrize(
    ("typed", "offered"), [("Snipper", "Sniper"), ("snipers", "Sniper"), ("Captain", "Guard Captain")]
)
def test_an_adversary_that_resembles_a_saved_one_is_never_a_silent_blank(typed, offered):
    assert with_adversaries().choices(GM, r.Add(typed)) == [r.Add(offered), r.Add(typed, new=True)]


@pytest.mark.parametrize(
    ("asked", "kind"), [(r.Check("stealth"), OtherGame), (r.Roll("stealth"), OtherGame), (r.Join(), Question)]
)
def test_a_character_of_the_other_game_never_rolls_a_blank_sheet(asked, kind):
    ssek = saved("Ssek", "stealth +4 hp 9", universe="d20")
    told = refusal(channel(), RANA, asked, kind, other_characters=[ssek])
    assert "Ssek is a character of another game" in told.message


@pytest.mark.parametrize(("asked", "mastery"), [(r.Check("ranged"), 2), (r.Roll("hacking hard"), 1)])
def test_a_skill_saved_under_another_universes_name_keeps_its_ranks(asked, mastery):
    fight = channel(rana=saved("Rana", "agility 3 gunnery 2 hacking 1", universe="driftward"), begun=False)
    assert fight.do(RANA, asked).pool["mastery"] == mastery


def test_so_does_a_saved_adversarys():
    fight = channel("driftward", adversaries=[saved("Bandit", "archery 3", "Hunting Bow", "emberfall")])
    fight.do(GM, r.Add("Bandit"))
    assert fight["Bandit"].sheet.stats == {"Gunnery": 3}


def test_a_characters_own_weapon_comes_before_the_librarys():
    fight = channel(rana=saved("Rana", weapons=PISTOL))
    fight.library.weapons["Pístol"] = Weapon("Pístol", "9", bands=["Long"])
    fight.do(RANA, r.Join(weapon="Pístol"))
    fight.do(KAEL, r.Join(weapon="Pístol"))
    assert (fight["Rana"].weapon.damage, fight["Kael"].weapon.damage) == ("5", "9")


@pytest.mark.parametrize(("stats", "armor"), [("resistance 1", "Vest resistance 2"), ("resistance 1 armor 1", "")])
def test_a_stated_resistance_never_swallows_armor_in_silence(stats, armor):
    assert "would not count" in channel().refused(GM, r.Add("Guard", stats, armor=armor)).message
    typed = saved("Rana", stats, armor=armor).sheet
    with pytest.raises(Refusal, match="would not count"):
        saved_characters.retyped(Fight().game, typed, typed, Library(), is_new=True)


def test_a_resistance_that_includes_the_armor_stands_until_the_armor_changes():
    fight = channel()
    assert Assumption("resistance", 5) in fight.do(GM, r.Add("Guard", "resistance 5 armor 1")).one(Assumed).assumptions
    assert "would not count" in fight.refused(GM, r.Edit("Guard", armor="Vest resistance 2")).message


def test_a_missing_strain_limit_is_mentioned_unless_it_is_a_minions():
    fight = channel(rana=saved("Rana", "wounds 9"))
    assert Assumption("no_strain_limit") in fight.do(RANA, r.Join()).one(Assumed).assumptions
    told = fight.do(GM, r.Add("Rat", "minion wounds 2")).all(Assumed)
    assert not {each.kind for event in told for each in event.assumptions} & {"no_strain_limit", "no_limits"}


@pytest.mark.parametrize("asked", [r.Check("stealth", "3/2"), r.CallForCheck("stealth", "yyg")])
def test_a_difficulty_never_changes_the_rollers_own_dice(asked):
    assert Fight().refused(RANA, asked).example == "difficulty:2 crisis 1 trial"


def test_a_bare_pool_says_which_conditions_it_leaves_out():
    fight = exodus()
    fight.do(GM, r.AddCondition("Rana", "Disoriented"))
    events = fight.do(RANA, r.Roll("3/1 hard"))
    assert "bane" not in events.pool and events.roll.notes == [LeftOut(fight["Rana"].mention, "Disoriented", "+1 bane")]
    assert fight.do(KAEL, r.Roll("3/1 hard")).roll.notes == fight.do(RANA, r.Roll("d6")).roll.notes == []


def test_a_known_condition_among_other_words_is_asked_about():
    assert "Which condition" in exodus().refused(GM, r.AddCondition("Rana", "Disoriented (1 turn)"), Question).message
