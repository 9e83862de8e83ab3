import re

import pytest

from bot.render import tracker
from bot.rules.model import requests as r
from tests.support.fight import GM, KAEL, PISTOL, RANA, RANA_STATS, Fight, exodus


def text(message):
    (drawn,) = message.embeds
    parts = [message.content, drawn.description, *(f"{field.name}\n{field.value}" for field in drawn.fields)]
    return re.sub(r"\*\*|__|~~", "", "\n".join([*parts, drawn.footer.text or ""]))


def shown(fight):
    return text(tracker.tracker(fight.game, fight.state))


@pytest.fixture
def fray():
    fight = exodus()
    fight.do(RANA, r.Claim(), r.Adjust("Rana", wounds=2, strain=1), r.AddCondition("Rana", "prone"))
    fight.do(GM, r.Adjust("Raider 1", wounds=3), r.Adjust("Raider 2", wounds=8))
    return fight


def test_it_shows_the_round_the_order_and_the_players_numbers(fray):
    lines = shown(fray).splitlines()
    assert lines[:3] == ["Encounter · Round 1", "Acting: Rana", "▸ Rana › GM › Player › GM"]
    assert {"▸ Rana Wounds 2/12 · Strain 1/10 · Prone", "○ Kael Wounds 0/14 · Strain 0/10"} < set(lines)


def test_an_adversarys_numbers_are_the_gms_until_revealed(fray):
    assert "Raider 1 hurt" in shown(fray) and "Raider 2 down" in shown(fray) and "/8" not in shown(fray)
    assert "Raider 1 Wounds 3/8" in text(tracker.complete(fray.game, fray.state, tracker.ViewTracker(as_gm=True)))
    fray.do(GM, r.Reveal("Raider 1"))
    assert "Raider 1 Wounds 3/8" in shown(fray) and "Raider 2 down" in shown(fray)


@pytest.mark.parametrize(
    ("options", "requests", "words"),
    [
        ({}, [], "Player slot open: Rana or Kael"),
        ({}, [r.EndTurn()], "GM slot open: Raider 1 or Raider 2"),
        ({}, [r.Adjust(name, wounds=20) for name in ("Kael", "Raider 1", "Raider 2", "Rana")], "Waiting for the GM"),
        ({"surprised": "players"}, [], "The players are surprised."),
        ({}, [r.Act("Rana", do="cover")], "Strain 0/10 · light cover"),
        ({}, [r.Act("Kael", do="aid")], "Strain 0/10 · +1 boon waiting"),
        ({"weapon": f"{PISTOL} limited ammo 3"}, [r.Attack("Rana", target="Raider 1")], "ammo 2/3"),
        ({"weapon": f"{PISTOL}; Bow damage 4 range long limited ammo 2"}, [r.Act("Rana", do="weapon")], "ammo 2/2"),
        ({}, [r.AddCondition("Rana", "Bleeding", amount=2)], "Bleeding (2 a turn)"),
        ({}, [r.Attack("Rana", target="Raider 1", range="medium")], "Kael and Raider 2 at Short · Raider 1 at Medium"),
        ({}, [r.Move("Rana", away="Raider 1")], "From Rana: Kael, Raider 1 and Raider 2 at Medium"),
    ],
)
def test_it_says_how_things_stand(options, requests, words):
    fight = exodus(**options)
    for request in requests:
        fight.do(GM, request)
    assert words in shown(fight)


def test_an_engagement_is_listed_once_and_the_others_see_it_from_outside():
    fight = exodus(range="medium")
    fight.do(RANA, r.Move(toward="Raider 1", range="engaged"), r.EndTurn())
    fight.do(GM, r.Move("Raider 2", toward="Rana"))
    assert "Engaged: Rana, Raider 1 and Raider 2\n" in shown(fight)
    assert "From Kael: Rana, Raider 1 and Raider 2 at Medium" in shown(fight)
    fight.do(GM, r.Move(away="Rana"))
    assert "Engaged: Rana and Raider 1\n" in shown(fight)


def test_a_corrected_range_leaves_an_engagement_listed():
    fight = exodus()
    fight.do(GM, r.Edit("Kael", range="engaged", to="Raider 2"), r.Attack("Rana", target="Raider 1", range="medium"))
    assert "Engaged: Kael and Raider 2\n" in shown(fight)


def test_the_d20_tracker_has_metres_and_the_ac_of_whoever_was_attacked():
    fight = Fight("d20")
    fight.do(GM, r.Begin(), r.Add("Rana", "erpon strength +1 dexterity +3 ac 14 hp 20", player=RANA.id, result="18"))
    fight.do(GM, r.Add("Kael", player=KAEL.id, result="15"), r.Add("Thug", "ac 13", result="7"), r.Start())
    fight.do(GM, r.Move(toward="Thug"), r.Attack(target="Thug", result="2", end=True), r.Move(toward="Rana"))
    assert "Thug unhurt · AC 13" in shown(fight) and "Thug at 4 m" in shown(fight)


def test_an_initiative_list_has_no_ranges():
    assert "Range" in shown(exodus()) and "Range" not in shown(exodus(light=True))


def test_a_crowded_tracker_keeps_its_heading_and_pages_the_rest():
    fight = Fight()
    fight.do(GM, r.Begin(), r.Add("😀*_" * 13, "wounds 9", count=98), r.Reveal())
    fight.do(GM, r.Add("R" * 40, RANA_STATS, player=RANA.id, result="5 success"), r.Add("Kael", player=KAEL.id))
    fight.do(GM, *(r.AddCondition("RRR", f"{number}*" * 13, turns=999) for number in range(20)), r.Start())
    fight.do(RANA, r.Claim())
    pinned = tracker.tracker(fight.game, fight.state)
    pages = [tracker.complete(fight.game, fight.state, tracker.ViewTracker(page=page)) for page in range(5)]
    assert f"Acting: {'R' * 40}" in text(pinned) and "Full list" in [button.label for button in pinned.buttons]
    assert any(" 98 Wounds" in text(page) for page in pages)
    assert all(len(message.embeds[0]) <= 6000 for message in [pinned, *pages])
