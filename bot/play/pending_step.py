"""A step between the rules and the database."""

from collections.abc import Callable
from dataclasses import dataclass, field
from sqlite3 import Connection

from bot.play.channels import Fight
from bot.play.universes import Edition
from bot.rules.engine.history import Replay
from bot.rules.model.events import Event
from bot.rules.model.state import Encounter
from bot.store.documents import Player
from bot.store.encounters import Record


@dataclass(slots=True)
class PendingStep:
    """A step that has been resolved."""

    edition: Edition
    before: Encounter | None
    after: Encounter | None
    events: list[Event]
    last_roll: int
    replay: Replay | None = None
    about: int = 0
    changed: bool = False
    moved_to: Record | None = None
    """Where undo or redo leaves the stack. Any other change goes on top of it."""
    also: list[Callable[[Connection], object]] = field(default_factory=list)
    """Further writes, made in this order in the step's transaction."""
    edit_player: Callable[[Player], object] | None = None
    discreet: bool = False
    redraw: set[int] = field(default_factory=set)
    """Earlier steps whose messages it outdates."""
    fight: Fight | None = None
    """The encounter that it changes, if that may not be the channel's latest."""
    withdrawn: Fight | None = None
