"""A tag is part of the stored format, and of buttons that are already posted. Renaming a class must keep it."""

import pytest

from bot.rules.dice.result import Result
from bot.rules.facts import Fact, kinds_of
from bot.rules.model.events import Event
from bot.rules.model.requests import Request
from bot.rules.model.state import Encounter

TAGS = {
    Request: """
        Act Add AddCondition AddInjury Adjust Amend Attack Away Begin BeginInThread BuildPool CallForCheck Check
        CheckPermissions Claim CloseCall Configure CreateCharacter DeleteCharacter DeleteFromLibrary DeleteUniverse
        Edit EditCharacter End EndTurn Entering EraseData ExportCharacters ExportData ExportEncounter ExportLibrary
        ExportUniverse ImportCharacters ImportEncounter ImportToLibrary ImportUniverse Join LibraryRequest
        ListConditions Move NameGm NamedRequest OpenSheetForm Overdue Recover Relocate RemindCall Remove
        RemoveCondition RemoveInjury Reorder Reserve Resume Reveal RevealRoll Roll RollPost SaveAdversary SaveSheet
        SaveWeapons SetGmRole SetPings ShowCharacter ShowHelp ShowLibrary ShowOdds ShowTracker ShowUniverse Spend
        SpendOrRecover Start SwitchCharacter TakeOver TellStory Tick TurnRequest Undo UseUniverse ViewLog ViewRecap
        ViewSheet ViewStep ViewTracker ViewWaiting
    """,
    Event: """
        ActionUsed Alarm Amended AnyDid AnyRuled Asked Assumed CallClosed Called Carried ConditionChanged Configured
        Decided Denied DiceGranted Did Edited Ended EndedWithFight FailedUnrolled Happened Harmed Ignored Injured
        Moved Notice Nudged Overruled Placed Renumbered Reordered Reserved RollRevealed Rolled RoundBegan RoundSet
        Ruled Said StepLost Triggered TurnBegan TurnEnded Undone WeaponTaken d20.Acted d20.Dashed d20.Fell d20.Moved
        narrative.DamageRolled narrative.Improvised narrative.Maneuvered narrative.Moved narrative.RollClosed
        narrative.Spent narrative.WeaponChanged
    """,
    Fact: """
        cause d20.assumption d20.label d20.obstacle d20.source difficulty exodus.assumption exodus.bought
        exodus.obstacle exodus.offered exodus.quality_offered exodus.strain_as_wounds exodus.successes exodus.working
        granted label left_out narrative.aim narrative.balance narrative.obstacle narrative.price narrative.rated
        narrative.source obstacle overdue_label ratings
    """,
    Result: """
        d20 numbers pool
    """,
    Encounter: """
        d20 narrative plain
    """,
}


@pytest.mark.parametrize("base", TAGS)
def test_every_kind_keeps_a_tag_of_its_own(base):
    tags = [kind.__struct_config__.tag for kind in kinds_of(base)]
    assert set(TAGS[base].split()) <= set(tags)
    assert len(set(tags)) == len(tags)
