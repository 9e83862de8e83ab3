"""Requests made during play that are no step of it: views, an encounter's files, and commands that lead to a step."""

from bot.rules.dice.pool import DICE
from bot.rules.model.requests import Begin, Request, Spend, Who


class BeginInThread(Request, tag="BeginInThread"):
    begin: Begin


class SpendOrRecover(Request, tag="SpendOrRecover"):
    spend: Spend


class ShowTracker(Request, tag="ShowTracker"): ...


class ViewTracker(Request, tag="ViewTracker"):
    as_gm: bool = False
    page: int = 0


class ViewRecap(Request, tag="ViewRecap"):
    page: int = 0


class ViewStep(Request, tag="ViewStep"):
    step: int


class ViewSheet(Request, tag="ViewSheet"):
    who: Who = ""


class ListConditions(Request, tag="ListConditions"): ...


class ExportEncounter(Request, tag="ExportEncounter"): ...


class ImportEncounter(Request, tag="ImportEncounter"):
    text: str


class TellStory(Request, tag="TellStory"):
    which: str = ""
    secrets: bool = False


class ViewLog(Request, tag="ViewLog"):
    user: int = 0
    before: int = 0
    page: int = 0


class ViewWaiting(Request, tag="ViewWaiting"): ...


class ShowOdds(Request, tag="ShowOdds"):
    dice: str = ""
    target: Who = ""
    weapon: str = ""
    who: Who = ""
    range: str = ""
    modifiers: str = ""


class BuildPool(Request, tag="BuildPool"):
    counts: tuple[int, ...] = (0,) * len(DICE)


class ShowHelp(Request, tag="ShowHelp"):
    topic: str = ""


class CheckPermissions(Request, tag="CheckPermissions"): ...
