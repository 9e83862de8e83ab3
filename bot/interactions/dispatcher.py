"""Every command, tap and form comes in here, and every error goes out here."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Any

import discord
from cachetools import LRUCache
from msgspec import DecodeError
from msgspec.structs import replace

from bot.delivery.reply import Replier
from bot.delivery.responder import DEFER_AFTER, SEND_ERRORS, Responder
from bot.files.text import check_size, decode_text
from bot.interactions.fair_share import HEAVY, FairShare
from bot.interactions.lateness import Lateness
from bot.play import heavy
from bot.play.channels import Channels
from bot.play.service import PlayService
from bot.render import card, refusals
from bot.render.message import MENU, Message
from bot.render.phrases import words
from bot.render.replies import PROMPT
from bot.rules.encounter.clock import answered
from bot.rules.encounter.resolution import Waiver
from bot.rules.engine import asking, resolver
from bot.rules.errors import Refusal
from bot.rules.model.questions import Blocked, Objection, Question, TextWanted, TurnWanted
from bot.rules.model.requests import Request, TurnRequest, decode_request, encode_request
from bot.rules.model.rulings import Denied
from bot.store.errors import StoreError
from bot.store.prompts import Prompt
from bot.store.steps import AlreadyApplied
from bot.store.store import Store

Handler = Callable[[Responder, Any], Awaitable[None]]
DOWNLOAD_SECONDS = 30
RESTARTING = "The bot is restarting, and nothing has changed. Try again in a moment."
REJECTED = (400, 413)
"""Discord will not take the reply as it is, which is the bot's own fault."""
log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(
        self, store: Store, channels: Channels, service: PlayService, replier: Replier, fair_share: FairShare
    ) -> None:
        self._store = store
        self._channels = channels
        self._service = service
        self._replier = replier
        self.fair_share = fair_share
        self._in_progress: set[asyncio.Task[Any] | None] = set()
        self._stopping = False
        self.lateness = Lateness(service.now)
        self._seen: LRUCache[int, bool] = LRUCache(4096)
        self.handlers: dict[type[Request], Handler] = {}
        """For the requests that are no step of play."""

    async def run(self, interaction: discord.Interaction, request: Request) -> None:
        await self.handle(interaction, lambda responder: self.submit(responder, request))

    async def handle(self, interaction: discord.Interaction, work: Callable[[Responder], Awaitable[object]]) -> None:
        """Runs the work once for an interaction, and answers any refusal or error privately."""
        if interaction.id in self._seen:
            return
        self._seen[interaction.id] = True
        responder = Responder(interaction, self.lateness.of(interaction))
        self._in_progress.add(task := asyncio.current_task())
        try:
            try:
                await self._throttle(responder)
                if await self._is_in_time(responder):
                    await self.fair_share.metered(responder.origin, work(responder))
            except Refusal as refusal:
                await responder.tell(refusals.refusal(refusal))
        except AlreadyApplied:
            log.info("Interaction %d arrived twice", interaction.id)
        except SEND_ERRORS as error:
            if isinstance(error, discord.HTTPException) and error.status in REJECTED:
                await self._report_error(responder, error)
            else:
                log.warning("Interaction %d could not be answered: %s", interaction.id, error)
        except Exception as error:
            await self._report_error(responder, error)
        finally:
            responder.close()
            self._in_progress.discard(task)

    async def _throttle(self, responder: Responder) -> None:
        if self._stopping:
            raise Refusal(RESTARTING)
        if (delay := self.fair_share.delay(responder.origin.actor.id)) is None:
            raise Refusal("That is too many commands at once, and this one changed nothing. Slow down a little.")
        if delay:
            await asyncio.sleep(delay)

    async def _is_in_time(self, responder: Responder) -> bool:
        """One that Discord has given up on has been shown as failed, and its user may well have sent it again."""
        if self.lateness.of(responder.interaction) <= DEFER_AFTER:
            return True
        arrived_at = self._service.now()
        if not await responder.acknowledge():
            log.warning("Interaction %d came too late to answer, so was not applied", responder.interaction.id)
            return False
        self.lateness.was_in_time(responder.interaction, arrived_at)
        return True

    async def finish(self, seconds: float) -> None:
        """Refuses new interactions, and waits for those in progress."""
        self._stopping = True
        if under_way := [task for task in self._in_progress if task]:
            await asyncio.wait(under_way, timeout=seconds)

    async def _report_error(self, responder: Responder, error: BaseException) -> None:
        reference = f"{responder.interaction.id:x}"
        what = responder.interaction.command.qualified_name if responder.interaction.command else "A button or form"
        log.error("%s failed in channel %d, reference %s", what, responder.origin.channel_id, reference, exc_info=error)
        cause = f"{error} Nothing has changed." if isinstance(error, StoreError) else "Something went wrong in the bot."
        with suppress(*SEND_ERRORS):
            await responder.send(Message(f"{cause} Reference for its host: `{reference}`"), private=True)

    async def submit(self, responder: Responder, request: Request) -> None:
        async with self._turn(responder) if isinstance(request, HEAVY) else nullcontext():
            await self._carry_out(responder, request)

    async def submit_file(
        self, responder: Responder, file: discord.Attachment, request: Callable[[str], Request]
    ) -> None:
        """The file is fetched only in its turn, so a queue of uploads takes no memory."""
        check_size(file.size)
        async with self._turn(responder):
            try:
                async with asyncio.timeout(DOWNLOAD_SECONDS):
                    data = await file.read()
            except SEND_ERRORS:
                raise Refusal("Discord would not hand over that file. Try again.") from None
            await self._carry_out(responder, request(await heavy.run(decode_text, data)))

    @asynccontextmanager
    async def _turn(self, responder: Responder) -> AsyncIterator[None]:
        async with self.fair_share.turn(responder.origin):
            if self._stopping:
                raise Refusal(RESTARTING)
            yield

    async def _carry_out(self, responder: Responder, request: Request) -> None:
        try:
            if handler := self.handlers.get(type(request)):
                await handler(responder, request)
            else:
                await self._replier.give(await self._service.apply(responder.origin, request), responder)
        except TurnWanted as wanted:
            fight = await self._channels.fight(responder.origin.channel_id)
            await responder.tell(card.private(fight.game, fight.state, wanted.message))
        except Blocked as blocked:
            raise refusals.in_words((await self._channels.game(responder.origin)).universe, blocked) from None
        except (Question, Objection, TextWanted) as refusal:
            await self._prompt(responder, request, refusal)

    async def tap(self, interaction: discord.Interaction) -> None:
        await self.handle(interaction, self._route)

    async def _route(self, responder: Responder) -> None:
        data: Any = responder.interaction.data
        id: str = data["values"][0] if data["custom_id"].startswith(MENU) else data["custom_id"]
        responder.from_menu = data["custom_id"].startswith(MENU)
        typed = dict(_form_values(data.get("components", ())))
        if id.startswith(f"{PROMPT}:"):
            _, prompt, answer = id.split(":")
            await self._answer_prompt(responder, int(prompt), answer, typed)
            return
        try:
            request = decode_request(id)
        except DecodeError:
            raise Refusal("That button no longer works. Use the command instead; /help lists them.") from None
        await self.submit(responder, replace(request, **typed))

    async def _prompt(self, responder: Responder, request: Request, refusal: Question | Objection | TextWanted) -> None:
        origin = responder.origin
        fight = (await self._channels.get(origin.channel_id)).live
        prompt, universe = Prompt(origin.actor), (await self._channels.game(origin)).universe
        if not isinstance(refusal, Question):
            prompt.request = encode_request(refusal.request if isinstance(refusal, TextWanted) else request)
        if fight and type(request) in resolver.HANDLERS:
            prompt.fight, prompt.turn = fight.record.id, fight.window if isinstance(request, TurnRequest) else 0
        if not isinstance(refusal, TextWanted):
            for choice in refusal.choices:
                prompt.offer(words(universe, choice.label), choice.request)
        if isinstance(refusal, Objection):
            prompt.reasons = refusal.reasons
        id = responder.interaction.id
        await self._store.prompts.create(id, origin.guild_id, origin.channel_id, prompt, self._service.now())
        if isinstance(refusal, TextWanted) and responder.interaction.type is not discord.InteractionType.modal_submit:
            await responder.show_form(refusals.words_form(refusal.message, id, refusal.field))
        else:
            tapper = responder.interaction.user.id
            await responder.tell(
                refusals.with_choices(universe, refusal, id, bool(fight and tapper in fight.state.gms))
            )

    async def form_id(self, responder: Responder, request: Request) -> str:
        """The id for a form that completes this request. The request is stored, as it may not fit in an id."""
        origin, id = responder.origin, responder.interaction.id
        prompt = Prompt(origin.actor, encode_request(request))
        await self._store.prompts.create(id, origin.guild_id, origin.channel_id, prompt, self._service.now())
        return f"{PROMPT}:{id}:form"

    async def _answer_prompt(self, responder: Responder, id: int, answer: str, typed: dict[str, str]) -> None:
        origin, tapper = responder.origin, responder.origin.actor
        prompt = await self._store.prompts.get(origin.channel_id, id)
        label, request = prompt.chosen(int(answer)) if answer.isdigit() else ("", decode_request(prompt.request))
        responder.answer_label = label
        if answer in ("force", "allow", "deny"):
            if tapper.id not in (await self._channels.fight(origin.channel_id)).state.gms:
                raise Refusal("Only the GM can answer that.")
        elif tapper.id != prompt.actor.id and not responder.on_private:
            raise Refusal("That choice is someone else's.")
        if answer == "ask":
            state = (await self._channels.fight(origin.channel_id)).state
            resolver.require_current(state, Request(fight=prompt.fight, turn=prompt.turn))
            asked = asking.asked(tapper, id, request, state, prompt.reasons)
            responder.answer_label = "The GM has been asked"
            await self._replier.give(await self._service.note(origin, [asked], passed_to_gm=id), responder)
            return
        origin.prompt, origin.fight, origin.turn = id, prompt.fight, prompt.turn
        if answer == "deny":
            denied = Denied(prompt.actor.name, prompt.reasons, user=tapper.id, by=tapper.name, named=prompt.actor.id)
            await self._replier.give(await self._service.note(origin, [denied, answered(prompt.actor.id)]), responder)
            return
        if answer in ("force", "allow"):
            origin.actor, origin.waiver = prompt.actor, Waiver(tapper, prompt.reasons)
        await self.submit(responder, replace(request, **typed))


def _form_values(components: Iterable[Any]) -> Iterator[tuple[str, str]]:
    for label in components:
        yield label["component"]["custom_id"], label["component"].get("value") or ""
