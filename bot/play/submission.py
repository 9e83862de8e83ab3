"""What a handler is given besides its request."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.play.channels import Channel, Channels
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin, SavedData
from bot.play.universes import Ruleset
from bot.rules.encounter.resolution import Context
from bot.rules.games import GAMES
from bot.rules.model.events import Event
from bot.rules.model.state import Encounter
from bot.store.documents import Player
from bot.store.store import Store


@dataclass(slots=True, kw_only=True)
class Submission:
    """A request's surroundings, valid while its channel is locked. A handler reads the store but never writes to it."""

    origin: Origin
    channel: Channel
    ruleset: Ruleset
    context: Context
    store: Store
    saved_data: SavedData
    channels: Channels
    _state: Encounter | None = None

    @property
    def state(self) -> Encounter | None:
        """The channel's latest encounter, even if it has ended. It is decoded once, so it must not be changed."""
        if self._state is None and self.channel.fight:
            self._state = self.channels.shared_state(self.channel.fight)
        return self._state

    def log_only(self, events: list[Event], about: int = 0) -> PendingStep:
        """A step that changes no encounter."""
        return PendingStep(self.ruleset, self.state, self.state, events, self.channel.last_roll, about=about)

    async def use_ruleset(self, ruleset: Ruleset) -> None:
        """Plays the request under this ruleset, with the actor's saved characters and library for its game."""
        saved_data, origin, game = self.saved_data, self.origin, ruleset.game.universe.extends
        others = GAMES if (await saved_data.read(Player, origin.actor.id)).characters else ()
        self.ruleset = ruleset
        self.context = replace(
            self.context,
            characters=await saved_data.characters(origin, game),
            library=await saved_data.library(origin, game),
            other_characters=[
                c for other in others if other != game for c in await saved_data.characters(origin, other)
            ],
        )
