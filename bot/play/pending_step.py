"""A step between the rules and the database."""

from dataclasses import KW_ONLY, dataclass, field

from bot.play.channels import Fight
from bot.play.universes import Ruleset
from bot.rules.model.events import Event
from bot.rules.model.state import Encounter
from bot.store.commit import Writes
from bot.store.encounters import Record


@dataclass(slots=True)
class PendingStep:
    """A step that has been resolved but not yet stored."""

    ruleset: Ruleset
    before: Encounter | None
    after: Encounter | None
    events: list[Event]
    last_roll: int
    _: KW_ONLY
    about: int = 0
    """The step whose roll it spends or whose group check it answers, or the post whose dice it rolls."""
    changed: bool = False
    """Whether `after` goes on top of the undo stack."""
    moved_to: Record | None = None
    """The place on the stack where `after` is stored instead, as by undo and redo."""
    writes: Writes = field(default_factory=Writes)
    discreet: bool = False
    fight: Fight | None = None
    """The encounter that it changes, if that may not be the channel's latest."""
    withdrawn: Fight | None = None
    """An empty encounter whose beginning it undoes."""
