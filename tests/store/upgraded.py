"""A server whose fights were under way when the bot was upgraded. formats/running/script.txt is what it had played."""

import json
import shutil
from pathlib import Path

from simcord.backend.models import EPHEMERAL_FLAG, Message
from simcord.results import ResponseMessage

FOLDER = Path(__file__).parent / "formats" / "running"
CHANNELS = ("table", "dock", "shoals", "watch", "bar")
POSTED = [json.loads(row) for row in (FOLDER / "messages.jsonl").read_text("utf-8").splitlines()]


def copy_database(folder):
    folder.mkdir(exist_ok=True)
    return Path(shutil.copy(FOLDER / "1.sqlite", folder / "boonbane.db"))


async def at_the_same_instant(env):
    """simcord's ids come from its clock, so the server gets those that it had in make.py."""
    await env.settle()
    await env.advance_time(1)
    return env


def _row(label, id, value):
    menu = {"type": 3, "custom_id": id, "options": [{"label": label, "value": value}]}
    return {"type": 1, "components": [menu if value else {"type": 2, "style": 2, "label": label, "custom_id": id}]}


class UpgradedServer:
    """Its channels, its members, and the bot's old messages under their old ids."""

    def __init__(self, table):
        self.table = table
        self.channels = {"table": table.channel} | {name: table.go_to(name) for name in CHANNELS[1:]}
        for name in ("Mira", "Ssek"):
            table.server.member(name)
        for posted in POSTED:
            self._put_back(posted, None)

    def enter(self, name):
        self.table.channel = self.channels[name]
        return self.table

    def _put_back(self, posted, control):
        backend, channel = self.table.env.backend, self.channels[posted["channel"]]
        backend.messages.setdefault(channel.id, {})[posted["id"]] = Message(
            posted["id"],
            channel.id,
            backend.bot_user.id,
            content="Posted before the upgrade",
            timestamp=backend.now_iso(),
            flags=EPHEMERAL_FLAG * posted["private"],
            pinned=posted["pinned"],
            components=[_row(*control)] if control else [],
            interaction_metadata={
                "id": str(posted["id"] - 1),
                "type": 2,
                "user": {
                    "id": str(self.table.server.member(posted["user"]).id),
                    "username": posted["user"],
                    "discriminator": "0",
                    "avatar": None,
                },
                "authorizing_integration_owners": {},
            },
        )

    async def tap(self, name, posted, control):
        """Taps a control that format 1 posted, as a client does that still shows it."""
        self._put_back(posted, control)
        table = self.enter(posted["channel"])
        message = ResponseMessage(table.env, table.env.backend.get_message(table.channel.id, posted["id"])).message
        return await table.server.press(name, control[0], message)

    def show_again(self, channel, label):
        """Puts back the last control of this label that format 1 posted, for a script line to tap."""
        found = [(p, c) for p in POSTED if p["channel"] == channel for c in p["controls"] if c[0].startswith(label)]
        posted, control = found[-1]
        self._put_back(posted, control)
        return self.enter(channel)
