"""The handler for each kind of request."""

from collections.abc import Awaitable, Callable
from typing import Any, get_args

from bot.play.handlers import amend, between_fights, encounter, group_checks, reveal, undo
from bot.play.pending_step import PendingStep
from bot.play.submission import Submission
from bot.rules.engine import resolver
from bot.rules.engine.between_fights import BetweenFights
from bot.rules.model import requests as r

Handler = Callable[[Submission, Any], Awaitable[PendingStep]]

# Later entries replace earlier ones: a request that needs nothing but the rules needs no line here.
HANDLERS: dict[type[r.Request], Handler] = {
    **dict.fromkeys(resolver.HANDLERS, encounter.play),
    **dict.fromkeys(get_args(BetweenFights), between_fights.change_character),
    r.Recover: between_fights.recover,
    r.RollPost: encounter.roll_post,
    r.Join: encounter.join,
    r.Add: encounter.add,
    r.Remove: encounter.leave,
    r.End: encounter.leave,
    r.Tick: encounter.tick,
    r.CallForCheck: group_checks.call_for_check,
    r.Check: group_checks.check,
    r.RemindCall: group_checks.remind,
    r.CloseCall: group_checks.close,
    r.Undo: undo.undo,
    r.Amend: amend.amend,
    r.RevealRoll: reveal.reveal,
}
