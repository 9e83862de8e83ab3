"""A Discord on the loopback interface, for benchmarks and for tests that need a real process."""

import asyncio
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from time import monotonic
from typing import Any

from aiohttp import WSMsgType, web

APPLICATION = 900_000_000_000_000_001
GUILD = 800_000_000_000_000_000
GLOBAL_LIMIT = 50
_ALL_PERMISSIONS = str(2**52 - 1)
_DATE = "2027-01-01T00:00:00+00:00"
_OPTION_TYPES = {str: 3, int: 4, bool: 5}

Json = dict[str, Any]


def user(id: int) -> Json:
    return {"id": str(id), "username": f"user{id}", "discriminator": "0", "avatar": None}


class Mention(int):
    """A user, as the value of an option."""


@dataclass
class Fault:
    """Makes matching requests fail."""

    method: str
    path: str
    status: int
    code: int = 0
    times: float = 1
    after_processing: bool = False


@dataclass
class Exchange:
    """An interaction, and the first response to it."""

    payload: Json
    sent_at: float = 0
    answered_at: float = 0
    answer: "asyncio.Future[Json]" = field(default_factory=asyncio.Future)
    message: Json | None = None

    @property
    def seconds(self) -> float:
        return self.answered_at - self.sent_at


class Loopback:
    def __init__(self, shards: int = 1, keep_messages: bool = True) -> None:
        self.shards = shards
        self.keep_messages = keep_messages
        self.token = "loopback-token-s3cr3t"
        self.port = 0
        self.faults: list[Fault] = []
        self.delay: Callable[[str, str], float] = lambda method, path: 0
        self.messages: dict[int, Json] = {}
        self.requests: list[tuple[float, str, str]] = []
        """Those that count against the global limit."""
        self.over_limit = 0
        self.files: dict[str, bytes] = {}
        self.sockets: dict[int, web.WebSocketResponse] = {}
        self.resumes = 0
        self.logins_left = 1000
        self.on_request: Callable[[str, str, Any], object] = lambda method, path, body: None
        self._exchanges: dict[str, Exchange] = {}
        self._ids = count(1_400_000_000_000_000_000, 1 << 22)
        self._sequence = count(1)
        self._commands: list[Json] = []
        self._emojis: list[Json] = []
        self._runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.1)

    async def __aenter__(self) -> "Loopback":
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._runner.cleanup()

    def command(
        self, command: str, channel: int, by: int, /, guild: int = GUILD, focused: str = "", **options: Any
    ) -> Exchange:
        """A slash command or, if an option is focused, its autocomplete. Bytes are an attached file."""
        root, *sub = command.split()
        resolved: Json = {}
        given = [
            self._option(key, value, resolved) | ({"focused": True} if key == focused else {})
            for key, value in options.items()
        ]
        data = {"id": "1", "name": root, "type": 1, "resolved": resolved}
        data["options"] = [{"name": sub[0], "type": 1, "options": given}] if sub else given
        return self._exchange(4 if focused else 2, data, channel, by, guild)

    def tap(self, message: Json, label: str, by: int) -> Exchange:
        """Taps the first button whose label starts so."""
        items = [item for row in message["components"] for item in row["components"]]
        id = next(item["custom_id"] for item in items if item.get("label", "").startswith(label))
        exchange = self._exchange(3, {"custom_id": id, "component_type": 2}, int(message["channel_id"]), by, GUILD)
        exchange.payload["message"] = dict(message)
        return exchange

    async def send(self, exchange: Exchange) -> None:
        self._exchanges[exchange.payload["token"]] = exchange
        frame = json.dumps({"op": 0, "t": "INTERACTION_CREATE", "s": next(self._sequence), "d": exchange.payload})
        exchange.sent_at = monotonic()
        await self.sockets[(int(exchange.payload.get("guild_id", 0)) >> 22) % self.shards].send_str(frame)

    async def ask(self, exchange: Exchange, seconds: float = 30) -> Exchange:
        await self.send(exchange)
        async with asyncio.timeout(seconds):
            await exchange.answer
        return exchange

    def command_options(self) -> dict[str, list[Json]]:
        """Of each slash command that the bot has registered."""
        found: dict[str, list[Json]] = {}
        for command in (command for command in self._commands if command["type"] == 1):
            subcommands = [option for option in command["options"] if option["type"] == 1]
            found |= {f"{command['name']} {sub['name']}": sub["options"] for sub in subcommands} or {
                command["name"]: command["options"]
            }
        return found

    def shown_in(self, channel: int) -> list[Json]:
        return [message for message in self.messages.values() if message["channel_id"] == str(channel)]

    def _option(self, name: str, value: Any, resolved: Json) -> Json:
        if isinstance(value, bytes):
            id = str(next(self._ids))
            self.files[id], url = value, f"http://127.0.0.1:{self.port}/files/{id}"
            resolved["attachments"] = {
                id: {"id": id, "filename": name, "size": len(value), "url": url, "proxy_url": url}
            }
            return {"name": name, "type": 11, "value": id}
        if isinstance(value, Mention):
            resolved["users"] = {str(value): user(value)}
            return {"name": name, "type": 6, "value": str(value)}
        return {"name": name, "type": _OPTION_TYPES[type(value)], "value": value}

    def _exchange(self, kind: int, data: Json, channel: int, by: int, guild: int) -> Exchange:
        id = str(next(self._ids))
        payload = {
            "id": id, "application_id": str(APPLICATION), "type": kind, "token": f"t{id}", "version": 1, "data": data,
            "attachment_size_limit": 10 << 20, "app_permissions": _ALL_PERMISSIONS, "channel_id": str(channel),
        }  # fmt: skip
        if not guild:
            return Exchange(payload | {"user": user(by), "channel": {"id": str(channel), "type": 1}, "context": 1})
        member = {"user": user(by), "roles": [], "joined_at": _DATE, "flags": 0, "permissions": _ALL_PERMISSIONS}
        place = {"id": str(channel), "type": 0, "name": "table", "position": 0}
        return Exchange(payload | {"guild_id": str(guild), "member": member, "channel": place, "context": 0})

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path == "/gateway":
            return await self._gateway(request)
        if request.path.startswith("/files/"):
            return web.Response(body=self.files[request.path[7:]])
        method, path = request.method, request.path.removeprefix("/api")
        body = await _body(request)
        self.on_request(method, path, body)
        if delay := self.delay(method, path):
            await asyncio.sleep(delay)
        if not path.startswith(("/interactions", "/webhooks")):
            if request.headers.get("Authorization") != f"Bot {self.token}":
                return _reply({"message": "401: Unauthorized", "code": 0}, 401)
            if path.startswith("/channels") and self._past_global_limit(method, path):
                return _reply({"message": "rate limited", "retry_after": 1.0, "global": True}, 429)
        for fault in self.faults:
            if fault.times and fault.method in (method, "*") and re.match(fault.path, path):
                fault.times -= 1
                if fault.after_processing:
                    self._route(method, path.strip("/").split("/"), body)
                return _reply({"message": "fault", "code": fault.code, "retry_after": 0.05}, fault.status)
        return self._route(method, path.strip("/").split("/"), body)

    def _past_global_limit(self, method: str, path: str) -> bool:
        now = monotonic()
        if len(self.requests) >= GLOBAL_LIMIT and now - self.requests[-GLOBAL_LIMIT][0] < 1:
            self.over_limit += 1
            return True
        self.requests.append((now, method, path))
        return False

    def _route(self, method: str, parts: list[str], body: Any) -> web.Response:
        match method, parts:
            case "POST", ["interactions", _, token, "callback"]:
                return self._callback(self._exchanges[token], body)
            case "POST", ["webhooks", _, token]:
                return _reply(self._post(self._exchanges[token].payload["channel_id"], body))
            case "PATCH", ["webhooks", _, token, "messages", id]:
                original = self._exchanges[token].message or {"id": 0}
                return self._edit(int(original["id"] if id == "@original" else id), body)
            case "GET", ["webhooks", _, token, "messages", "@original"]:
                return _reply(self._exchanges[token].message)
            case "POST", ["channels", channel, "messages"]:
                return _reply(self._post(channel, body))
            case "PATCH", ["channels", _, "messages", id]:
                return self._edit(int(id), body)
            case "PUT" | "DELETE", ["channels", _, "messages", "pins", id]:
                self.messages.get(int(id), {})["pinned"] = method == "PUT"
                return web.Response(status=204)
            case "DELETE", ["channels", _, "messages", id]:
                self.messages.pop(int(id), None)
                return web.Response(status=204)
            case "GET", ["users", "@me"]:
                return _reply(user(APPLICATION) | {"bot": True})
            case "GET", ["oauth2", "applications", "@me"]:
                return _reply({
                    "id": str(APPLICATION), "name": "Boonbane", "description": "", "icon": None, "bot_public": True,
                    "bot_require_code_grant": False, "owner": user(1), "verify_key": "", "flags": 0,
                })  # fmt: skip
            case "GET", ["gateway", "bot"]:
                limit = {"total": 1000, "remaining": self.logins_left, "reset_after": 3_600_000, "max_concurrency": 1}
                return _reply(
                    {"url": f"ws://127.0.0.1:{self.port}/gateway", "shards": self.shards, "session_start_limit": limit}
                )
            case _, ["applications", _, "commands"]:
                if method == "PUT":
                    self._commands = [
                        {"id": "1", "application_id": str(APPLICATION), "description": ""} | c for c in body
                    ]
                return _reply(self._commands)
            case "GET", ["applications", _, "emojis"]:
                return _reply({"items": self._emojis})
            case "POST", ["applications", _, "emojis"]:
                self._emojis.append({"id": str(next(self._ids)), "name": body["name"]})
                return _reply(self._emojis[-1])
        return _reply({"message": f"The loopback has no {method} {parts}", "code": 0}, 404)

    def _callback(self, exchange: Exchange, body: Json) -> web.Response:
        if exchange.answered_at:
            return _reply({"message": "already acknowledged", "code": 40060}, 400)
        exchange.answered_at = monotonic()
        if body["type"] in (4, 5):
            data = body.get("data", {}) | {"files": body.get("files", {})}
            exchange.message = self._post(exchange.payload["channel_id"], data)
        elif body["type"] in (6, 7):
            tapped: Json = exchange.payload["message"]
            exchange.message = self.messages.get(int(tapped["id"]), tapped)
            exchange.message.update(data := body.get("data", {}))
            exchange.message["content"] = data.get("content", exchange.message["content"]) or ""
        if not exchange.answer.done():
            exchange.answer.set_result(body)
        response: Json = {"interaction": {"id": exchange.payload["id"], "type": exchange.payload["type"]}}
        if exchange.message:
            response["interaction"]["response_message_id"] = exchange.message["id"]
            response["resource"] = {"type": body["type"], "message": exchange.message}
        return _reply(response)

    def _post(self, channel: str, body: Json) -> Json:
        id = next(self._ids)
        message = {
            "id": str(id), "channel_id": channel, "author": user(APPLICATION), "timestamp": _DATE, "type": 0,
            "edited_timestamp": None, "tts": False, "mention_everyone": False, "mentions": [], "mention_roles": [],
            "pinned": False, "embeds": [], "components": [],
        } | body | {"content": body.get("content") or "", "attachments": []}  # fmt: skip
        if self.keep_messages:
            self.messages[id] = message
        return message

    def _edit(self, id: int, body: Json) -> web.Response:
        if not self.keep_messages:
            return _reply(self._post("1", body))
        if id not in self.messages:
            return _reply({"message": "Unknown Message", "code": 10008}, 404)
        self.messages[id].update(body, content=body.get("content") or "", attachments=[])
        return _reply(self.messages[id])

    async def _gateway(self, request: web.BaseRequest) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        shard = -1
        async for frame in socket:
            if frame.type is not WSMsgType.TEXT:
                break
            op, data = (sent := frame.json())["op"], sent["d"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op in (2, 6):
                shard = data.get("shard", [0])[0] if op == 2 else int(data["session_id"])
                self.resumes += op == 6
                ready = {
                    "user": user(APPLICATION), "guilds": [], "session_id": str(shard), "shard": [shard, self.shards],
                    "resume_gateway_url": f"ws://127.0.0.1:{self.port}/gateway",
                    "application": {"id": str(APPLICATION), "flags": 0},
                }  # fmt: skip
                await socket.send_json(
                    {"op": 0, "t": "READY" if op == 2 else "RESUMED", "s": next(self._sequence), "d": ready}
                )
                self.sockets[shard] = socket
        if self.sockets.get(shard) is socket:
            del self.sockets[shard]
        return socket


async def _body(request: web.BaseRequest) -> Any:
    if request.content_type != "multipart/form-data":
        return json.loads(await request.content.read() or "null")
    form = await request.clone(client_max_size=32 << 20).post()
    files = {part.filename: part.file.read() for part in form.values() if isinstance(part, web.FileField)}
    return json.loads(str(form["payload_json"])) | {
        "files": {name: data.decode("latin-1") for name, data in files.items()}
    }


def _reply(data: object, status: int = 200) -> web.Response:
    # discord.py takes a 429 without Via for a ban, and any other content type for text.
    return web.Response(
        body=json.dumps(data).encode(),
        status=status,
        headers={"Content-Type": "application/json", "Via": "1.1 loopback"},
    )
