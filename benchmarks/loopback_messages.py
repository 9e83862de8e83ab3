"""The loopback Discord's messages: interaction responses, their webhooks and channels, with Discord's refusals."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from typing import Any

APPLICATION = 900_000_000_000_000_001
DATE = "2027-01-01T00:00:00+00:00"
EPHEMERAL = 64
RESPONSE_SECONDS, TOKEN_SECONDS, NONCE_SECONDS, OLD_SECONDS = 3, 900, 120, 3600
_EPOCH = 1_420_070_400

Json = dict[str, Any]


def user(id: int) -> Json:
    return {"id": str(id), "username": f"user{id}", "discriminator": "0", "avatar": None}


class Refused(Exception):
    """An HTTP status, and Discord's code for the error."""


@dataclass
class Exchange:
    """An interaction, and the first response to it."""

    payload: Json
    sent_at: float = 0
    answered_at: float = 0
    answer: asyncio.Future[Json] = field(default_factory=asyncio.Future)
    message: Json | None = None
    followups: set[int] = field(default_factory=set)

    @property
    def seconds(self) -> float:
        return self.answered_at - self.sent_at


class Messages:
    def __init__(self, keep_messages: bool) -> None:
        self.keep_messages = keep_messages
        self.messages: dict[int, Json] = {}
        self.exchanges: dict[str, Exchange] = {}
        self.ahead = 0.0
        """How many seconds Discord's clock is ahead of this machine's. Raise it to let time pass."""
        self.private_threads: set[int] = set()
        """Those that the bot has not been added to."""
        self.archived: set[int] = set()
        self.threads: dict[int, Json] = {}
        """Those that the bot has opened."""
        self.old_edits_capped = False
        self._last_id = 0
        self._nonces: dict[str, Json] = {}

    def new_id(self) -> int:
        self._last_id = max(self._last_id + 1, int((time.time() + self.ahead - _EPOCH) * 1000) << 22)
        return self._last_id

    def age(self, id: int | str) -> float:
        return time.time() + self.ahead - _EPOCH - (int(id) >> 22) / 1000

    def backdate(self, exchange: Exchange, seconds: float) -> Exchange:
        """As if the gateway had held it back."""
        exchange.payload["id"] = str(int(exchange.payload["id"]) - (int(seconds * 1000) << 22))
        return exchange

    def shown_in(self, channel: int) -> list[Json]:
        return [message for message in self.messages.values() if message["channel_id"] == str(channel)]

    def channel(self, id: int) -> Json:
        if id in self.private_threads:
            return _thread(id, 1, "table", private=True)
        return self.threads.get(id) or {"id": str(id), "type": 0, "name": "table", "position": 0, "guild_id": "1"}

    def route(self, method: str, parts: list[str], body: Any) -> Any:
        match parts:
            case ["interactions", _, token, "callback"]:
                return self._callback(self.exchanges[token], body)
            case ["webhooks", _, token, *rest]:
                return self._webhook(method, self.exchanges[token], rest[-1] if rest else "", body)
        if int(parts[1]) in self.private_threads:
            raise Refused(403, 50001)
        return self._in_channel(method, int(parts[1]), parts[2:], body)

    def _callback(self, exchange: Exchange, body: Json) -> Json:
        if exchange.answered_at:
            raise Refused(400, 40060)
        if self.age(exchange.payload["id"]) > RESPONSE_SECONDS:
            raise Refused(404, 10062)
        exchange.answered_at = time.monotonic()
        if body["type"] in (4, 5):
            exchange.message = self._post_for(exchange, body.get("data", {}) | {"files": body.get("files", {})})
        elif body["type"] in (6, 7):
            tapped: Json = exchange.payload["message"]
            exchange.message = _updated(self.messages.get(int(tapped["id"]), tapped), body.get("data", {}))
        if not exchange.answer.done():
            exchange.answer.set_result(body)
        response: Json = {"interaction": {"id": exchange.payload["id"], "type": exchange.payload["type"]}}
        if exchange.message:
            response["interaction"]["response_message_id"] = exchange.message["id"]
            response["resource"] = {"type": body["type"], "message": exchange.message}
        return response

    def _webhook(self, method: str, exchange: Exchange, id: str, body: Json) -> Json | None:
        """A token reaches only its own response and follow-ups, and only once it has been answered."""
        if not exchange.answered_at:
            raise Refused(404, 10015)
        if self.age(exchange.payload["id"]) > TOKEN_SECONDS:
            raise Refused(401, 50027)
        original = int(exchange.message["id"]) if exchange.message else 0
        if method == "POST":
            reference = {"message_id": str(original), "channel_id": exchange.payload["channel_id"]}
            message = self._post_for(exchange, body | {"message_reference": reference})
            exchange.followups.add(int(message["id"]))
            return message
        wanted = original if id == "@original" else int(id)
        if wanted not in (original, *exchange.followups):
            raise Refused(404, 10008)
        return self._on_message(method, wanted, body)

    def _in_channel(self, method: str, channel: int, parts: list[str], body: Json) -> Any:
        match method, parts:
            case "GET", []:
                return self.channel(channel)
            case "DELETE", []:
                self.messages = {id: m for id, m in self.messages.items() if m["channel_id"] != str(channel)}
                return self.threads.pop(channel)
            case "POST", ["threads"] | ["messages", _, "threads"]:
                id = self.new_id()
                return self.threads.setdefault(id, _thread(id, channel, body["name"], private=False))
            case "POST", ["messages"]:
                self.archived.discard(channel)
                return self._post_once(channel, body)
            case "GET", ["messages"]:
                public = [message for message in self.shown_in(channel) if not message.get("flags", 0) & EPHEMERAL]
                later = [message for message in public if int(message["id"]) > int(body.get("after", 0))]
                return later[: int(body["limit"])][::-1]
            case "PUT" | "DELETE", ["messages", "pins", pinned]:
                self.messages.get(int(pinned), {})["pinned"] = method == "PUT"
                return None
            case _, ["messages", message]:
                if method == "PATCH" and channel in self.archived:
                    raise Refused(400, 50083)
                if method == "PATCH" and self.old_edits_capped and self.age(message) > OLD_SECONDS:
                    raise Refused(429, 30046)
                return self._on_message(method, int(message), body)
        raise Refused(404, 0)

    def _on_message(self, method: str, id: int, body: Json) -> Json | None:
        if not self.keep_messages:
            return None if method == "DELETE" else self._post(1, body)
        if id not in self.messages:
            raise Refused(404, 10008)
        if method == "DELETE":
            del self.messages[id]
            return None
        return _updated(self.messages[id], body) if method == "PATCH" else self.messages[id]

    def _post_for(self, exchange: Exchange, body: Json) -> Json:
        metadata = {"id": exchange.payload["id"], "type": exchange.payload["type"], "user": user(1)}
        return self._post(int(exchange.payload["channel_id"]), body | {"interaction_metadata": metadata})

    def _post_once(self, channel: int, body: Json) -> Json:
        if not body.get("enforce_nonce") or not self.keep_messages:
            return self._post(channel, body)
        earlier = self._nonces.get(body["nonce"])
        if not earlier or self.age(earlier["id"]) > NONCE_SECONDS:
            self._nonces[body["nonce"]] = self._post(channel, body)
        return self._nonces[body["nonce"]]

    def _post(self, channel: int, body: Json) -> Json:
        id = self.new_id()
        blank = {
            "id": str(id), "channel_id": str(channel), "author": user(APPLICATION), "timestamp": DATE, "type": 0,
            "edited_timestamp": None, "tts": False, "mention_everyone": False, "mentions": [], "mention_roles": [],
            "pinned": False, "embeds": [], "components": [], "content": "",
        }  # fmt: skip
        message = _updated(blank, body)
        if self.keep_messages:
            self.messages[id] = message
        return message


def _updated(message: Json, body: Json) -> Json:
    """New content has its mentions worked out afresh, from this request's allowed_mentions alone."""
    message.update(body, content=body.get("content", message["content"]) or "", attachments=[])
    if "content" in body:
        allowed = body.get("allowed_mentions") or {"parse": ["users"]}
        named = [int(id) for id in re.findall(r"<@([0-9]+)>", message["content"])]
        listed = named if "users" in allowed.get("parse", ()) else [int(id) for id in allowed.get("users", ())]
        message["mentions"] = [user(id) for id in named if id in listed]
    return message


def _thread(id: int, parent: int, name: str, private: bool) -> Json:
    return {
        "id": str(id), "type": 12 if private else 11, "name": name, "parent_id": str(parent), "owner_id": "1",
        "guild_id": "1", "message_count": 0, "member_count": 1,
        "thread_metadata": {"archived": False, "auto_archive_duration": 60, "archive_timestamp": DATE},
    }  # fmt: skip
