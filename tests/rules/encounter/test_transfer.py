"""An exported encounter, read back and taken up."""

import json

import pytest

from bot.files import encounter_file
from bot.play.universes import ruleset
from bot.rules.encounter.transfer import Resume
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from tests.support.d20 import EVE
from tests.support.fight import GM, KAEL, RANA, Fight, exodus
from tests.support.party import party


def exported(fight):
    return json.loads(encounter_file.write_encounter(fight.game, fight.state))


def imported(file):
    universe, state, users = encounter_file.read_encounter(text := json.dumps(file))
    fight = Fight(ruleset(universe).game)
    encounter_file.require_unedited_summary(text, fight.game, state)
    fight.do(EVE, Resume(state=state, users=users))
    return fight


@pytest.mark.parametrize("game", ["exodus", "d20"])
def test_an_export_is_taken_up_as_it_stood_and_play_goes_on(game):
    original = party(game)
    original.do(RANA, r.Move(toward="Wolf"))
    original.do(GM, r.AddCondition("Wolf", "Prone"))
    fight = imported(file := exported(original))
    assert all(exported(fight)[key] == file[key] for key in ("round", "slots", "acting", "combatants", "universe"))
    assert fight["Rana"].engagement == fight["Wolf"].engagement != 0
    fight.do(RANA, r.Attack(), r.EndTurn())
    fight.do(KAEL, r.EndTurn())
    assert fight["Rana"].acted and fight["Kael"].acted


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda file: file.update(round=9), "round: this no longer matches"),
        (lambda file: file.update(format=3), "newer"),
        (lambda file: file["state"]["slots"][0].update(rolled_by=5), "no slot was rolled"),
        (lambda file: file["state"]["combatants"][0].update(cover=-1), r"state.combatants\[0\].cover"),
        (lambda file: file["state"]["combatants"][0]["sheet"]["weapons"][0].update(damage="x"), "no valid damage"),
        (lambda file: file.pop("state"), "not an encounter"),
    ],
)
def test_an_edited_export_is_refused_with_its_cause(edit, words):
    edit(file := exported(exodus()))
    with pytest.raises(Refusal, match=words):
        imported(file)
