"""A Discord on the loopback interface, for benchmarks and for tests that need a real process."""

import asyncio
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import formatdate
from itertools import count
from time import monotonic, time
from typing import Any

from aiohttp import WSMsgType, web

from benchmarks.loopback_messages import APPLICATION, DATE, Exchange, Json, Messages, Refused, user

GUILD = 800_000_000_000_000_000
GLOBAL_LIMIT = 50
_ALL_PERMISSIONS = str(2**52 - 1)
_OPTION_TYPES = {str: 3, int: 4, bool: 5}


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


class Loopback(Messages):
    def __init__(self, shards: int = 1, keep_messages: bool = True) -> None:
        super().__init__(keep_messages)
        self.shards = shards
        self.guilds = [GUILD]
        """Those that the bot is in."""
        self.user_install = True
        self.token = "loopback-token-s3cr3t"
        self.port = 0
        self.faults: list[Fault] = []
        self.delay: Callable[[str, str], float] = lambda method, path: 0
        self.requests: list[tuple[float, str, str]] = []
        """Those that count against the global limit."""
        self.over_limit = 0
        self.files: dict[str, bytes] = {}
        self.sockets: dict[int, web.WebSocketResponse] = {}
        self.resumes = 0
        self.logins_left = 1000
        self.on_request: Callable[[str, str, Any], object] = lambda method, path, body: None
        self._sequence = count(1)
        self._commands: list[Json] = []
        self._emojis: list[Json] = []
        self._runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.1)

    async def __aenter__(self) -> Loopback:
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
        self.exchanges[exchange.payload["token"]] = exchange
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

    def _option(self, name: str, value: Any, resolved: Json) -> Json:
        if isinstance(value, bytes):
            id = str(self.new_id())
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
        id = str(self.new_id())
        payload = {
            "id": id, "application_id": str(APPLICATION), "type": kind, "token": f"t{id}", "version": 1, "data": data,
            "attachment_size_limit": 10 << 20, "app_permissions": _ALL_PERMISSIONS, "channel_id": str(channel),
        }  # fmt: skip
        if not guild:
            return Exchange(payload | {"user": user(by), "channel": {"id": str(channel), "type": 1}, "context": 1})
        member = {"user": user(by), "roles": [], "joined_at": DATE, "flags": 0, "permissions": _ALL_PERMISSIONS}
        return Exchange(
            payload | {"guild_id": str(guild), "member": member, "channel": self.channel(channel), "context": 0}
        )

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
                    self._answer(request, body)
                return _reply({"message": "fault", "code": fault.code, "retry_after": 0.05}, fault.status)
        return self._answer(request, body)

    def _answer(self, request: web.BaseRequest, body: Any) -> web.Response:
        parts = request.path.removeprefix("/api").strip("/").split("/")
        try:
            if parts[0] in ("interactions", "webhooks", "channels"):
                data = self.route(request.method, parts, body or dict(request.query))
                return web.Response(status=204) if data is None else _reply(data)
            return self._route(request.method, parts, body, int(request.query.get("after", 0)))
        except Refused as refused:
            status, code = refused.args
            return _reply({"message": "refused", "code": code, "retry_after": 600}, status)

    def _past_global_limit(self, method: str, path: str) -> bool:
        now = monotonic()
        if len(self.requests) >= GLOBAL_LIMIT and now - self.requests[-GLOBAL_LIMIT][0] < 1:
            self.over_limit += 1
            return True
        self.requests.append((now, method, path))
        return False

    def _route(self, method: str, parts: list[str], body: Any, after: int) -> web.Response:
        match method, parts:
            case "GET", ["users", "@me"]:
                login = _reply(user(APPLICATION) | {"bot": True})
                login.headers["Date"] = formatdate(time() + self.ahead, usegmt=True)
                return login
            case "GET", ["users", "@me", "guilds"]:
                return _reply([{"id": str(id), "name": "server"} for id in sorted(self.guilds) if id > after][:200])
            case "GET", ["oauth2", "applications", "@me"]:
                return _reply({
                    "id": str(APPLICATION), "name": "Boonbane", "description": "", "icon": None, "bot_public": True,
                    "bot_require_code_grant": False, "owner": user(1), "verify_key": "", "flags": 0,
                    "integration_types_config": {"0": {}} | ({"1": {}} if self.user_install else {}),
                })  # fmt: skip
            case "GET", ["gateway", "bot"]:
                limit = {"total": 1000, "remaining": self.logins_left, "reset_after": 3_600_000, "max_concurrency": 1}
                return _reply(
                    {"url": f"ws://127.0.0.1:{self.port}/gateway", "shards": self.shards, "session_start_limit": limit}
                )
            case _, ["applications", _, "commands"]:
                if method == "PUT":
                    if not self.user_install and any(1 in (c.get("integration_types") or ()) for c in body):
                        raise Refused(400, 50035)
                    self._commands = [
                        {"id": "1", "application_id": str(APPLICATION), "description": ""} | c for c in body
                    ]
                return _reply(self._commands)
            case "GET", ["applications", _, "emojis"]:
                return _reply({"items": self._emojis})
            case "POST", ["applications", _, "emojis"]:
                self._emojis.append({"id": str(self.new_id()), "name": body["name"]})
                return _reply(self._emojis[-1])
        return _reply({"message": f"The loopback has no {method} {parts}", "code": 0}, 404)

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
