"""The parts of the client that handlers and autocomplete use. The client is a layer above, so can't be imported."""

from typing import Protocol

from bot.delivery.live_messages import LiveMessages
from bot.delivery.messages import Messages
from bot.delivery.outbox import Outbox
from bot.delivery.reply import Replier
from bot.interactions.dispatcher import Dispatcher
from bot.play.channels import Channels
from bot.play.erase import Eraser
from bot.play.saved_data import Origin, SavedData
from bot.play.service import PlayService
from bot.rules.model.requests import Request
from bot.store.store import Store


class App(Protocol):
    art: dict[str, str]
    store: Store
    saved_data: SavedData
    channels: Channels
    service: PlayService
    messages: Messages
    live_messages: LiveMessages
    outbox: Outbox
    eraser: Eraser
    replier: Replier
    dispatcher: Dispatcher

    async def play_unprompted(self, origin: Origin, request: Request) -> None: ...
