"""A tag is part of the stored format, and of buttons that are already posted. Renaming a class must keep it."""

from bot.rules.facts import kinds_of
from bot.rules.model.requests import Request

REQUESTS = """
OpenSheetForm
Act Add AddCondition AddInjury Adjust Amend Attack Away Begin BeginInThread BuildPool CallForCheck Check Claim
CloseCall Configure DeleteCharacter DeleteFromLibrary DeleteUniverse Edit End EndTurn Entering EraseData
ExportEncounter ImportCharacters ImportEncounter ImportToLibrary ImportUniverse Join Move NameGm Overdue Recover
Relocate RemindCall Remove RemoveCondition RemoveInjury Reorder Reserve Resume Reveal RevealRoll Roll RollPost
SaveSheet SaveSheet ShowHelp ShowOdds ShowTracker Spend Start TakeOver TellStory Tick TurnRequest Undo ViewLog
ViewRecap ViewSheet ViewStep ViewTracker
"""


async def test_every_request_keeps_its_tag(table):
    assert set(REQUESTS.split()) <= {kind.__struct_config__.tag for kind in kinds_of(Request)}
