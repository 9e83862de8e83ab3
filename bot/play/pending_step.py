"""A step between the rules and the database."""

from dataclasses import dataclass, field

from bot.play.channels import Fight
from bot.play.universes import Ruleset
from bot.rules.model.events import Event
from bot.rules.model.state import Encounter
from bot.store.commit import Writes
from bot.store.encounters import Record


@dataclass(slots=True)
class PendingStep:
    """A step that has been resolved."""

    ruleset: Ruleset
    before: Encounter | None
    after: Encounter | None
    events: list[Event]
    last_roll: int
    about: int = 0
    changed: bool = False
    moved_to: Record | None = None
    """Where undo or redo leaves the stack. Any other change goes on top of it."""
    writes: Writes = field(default_factory=Writes)
    discreet: bool = False
    fight: Fight | None = None
    """The encounter that it changes, if that may not be the channel's latest."""
    withdrawn: Fight | None = None
