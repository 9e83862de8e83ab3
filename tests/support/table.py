"""Playing the bot through simcord, in the playground's script language."""

import json
import re
from dataclasses import dataclass

from bot.playground.script import Player
from bot.playground.server import controls
from bot.playground.transcript import text_of

PISTOL = "Pistol damage 5 crit 3 range medium"
RANA = "might 2 agility 3 ranged 1 wounds 12 strain 10"
KAEL = "might 3 agility 2 unarmed 1 wounds 14 strain 10"
RAIDER = "might 2 agility 2 wounds 8 strain 8"


@dataclass
class Reply:
    """The messages that an interaction made or changed, as its author sees them."""

    result: object
    messages: list
    pool: dict

    @property
    def text(self):
        return "\n".join(map(text_of, self.messages))

    @property
    def public(self):
        return "\n".join(text_of(message) for message in self.messages if not message.flags.ephemeral)

    @property
    def private(self):
        return "\n".join(text_of(message) for message in self.messages if message.flags.ephemeral)

    @property
    def labels(self):
        return [label for message in self.messages for label, _, _ in controls(message)]

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return self.text


class Table:
    def __init__(self, server, dice, folder):
        self.server, self.dice, self.folder = server, dice, folder
        self.env = server.env
        self.channel = server.channel
        self.typed = {}
        self._player = Player(server, folder)

    async def __call__(self, line, **files):
        name, action = (part.strip() for part in line.split(":", 1))
        self.server.member(name)
        before = self._raw()
        self.dice.rolled = {}
        result = await self._player.do(name, action, self.channel, **files)
        self.typed[max(self.env.backend.interactions)] = action
        assert result.acknowledged, f"{line} got no answer"
        changed = {id for id, raw in self._raw().items() if before.get(id) != raw}
        messages = [m for m in self.server.seen_by(name, self.channel) if m.id in changed and not m.pinned]
        return Reply(result, messages, self.dice.rolled)

    def _raw(self):
        stored = self.env.backend.messages.get(self.channel.id, {})
        return {id: repr((message.content, message.embeds, message.components)) for id, message in stored.items()}

    async def play(self, *lines):
        """Plays lines that must all be accepted, and returns the last reply."""
        for line in lines:
            steps = await self.steps()
            reply = await self(line)
            assert await self.steps() > steps, f"{line} was not applied: {reply}"
        return reply

    async def refused(self, line, words="", **files):
        """Plays a line that must get a private answer and change nothing."""
        steps = await self.steps()
        reply = await self(line, **files)
        assert words in reply.private and reply.private and not reply.public, reply
        assert await self.steps() == steps
        return reply

    async def tap_old(self, name, message, label):
        """Taps a button as a client does that has not yet seen the message's latest edit."""
        stored = self.env.backend.get_message(message.channel.id, message.id)
        current, stored.components = stored.components, [row.to_dict() for row in message.components]
        steps = await self.steps()
        result = await self.server.press(name, label, message)
        stored.components = current
        assert await self.steps() == steps
        return result.response.content

    async def steps(self):
        return await self.server.bot.store._database.run(
            lambda db: db.execute("SELECT count(*) FROM steps").fetchone()[0]
        )

    async def download(self, line):
        reply = await self(line)
        assert reply.messages and reply.messages[-1].attachments, reply
        return self.env.backend.cdn.get(reply.messages[-1].attachments[0].url)

    async def export(self, gm="GM"):
        return json.loads(await self.download(f"{gm}: /init export"))

    async def of(self, name):
        return next(who for who in (await self.export())["combatants"] if who["name"] == name)

    async def conditions(self, name):
        return [condition["name"] for condition in (await self.of(name))["conditions"]]

    async def suggestions(self, name, command, option, typed="", **filled):
        choices = await self.server.member(name).autocomplete(self.channel, command, option, typed, **filled)
        return [choice["name"] for choice in choices]

    def seen(self, name):
        return self.server.seen_by(name, self.channel)

    @property
    def tracker(self):
        (pinned,) = self.channel.pinned_messages()
        return text_of(pinned)

    @property
    def card(self):
        cards = [m for m in self.seen("Onlooker") if re.match(r"(<@\d+> )*Round \d+ · ", m.content)]
        return cards[-1]

    @property
    def offered(self):
        return [label for label, _, _ in controls(self.card)]

    def pings(self):
        """The names notified by each new message that notified anyone."""
        names = {str(member.id): member.name for member in self.server.members.values()}
        bodies = [
            request.json.get("data") if request.json.get("type") == 4 else request.json
            for request in self.env.http_requests
            if request.method == "POST" and isinstance(request.json, dict)
        ]
        allowed = [[str(id) for id in body.get("allowed_mentions", {}).get("users", [])] for body in bodies]
        pinged = [
            [names[id] for id in ids if f"<@{id}>" in body["content"]]
            for body, ids in zip(bodies, allowed, strict=True)
        ]
        return [found for found in pinged if found]

    async def fight(self, rana=RANA, weapon=PISTOL, raider=RAIDER, gun="Rifle damage 6 crit 4 range long", begin=""):
        """The chapter's order: player, GM, player, GM. Rana and Kael face Raider 1 and Raider 2."""
        await self.play(
            f"GM: /init begin {begin}",
            f"GM: /init add name:Rana player:Rana stats:{rana} weapon:{weapon} result:3 success",
            f"GM: /init add name:Kael player:Kael stats:{KAEL} result:1 success",
            f"GM: /init add name:Raider 1 stats:{raider} weapon:{gun} result:2 success",
            f"GM: /init add name:Raider 2 stats:{raider} weapon:{gun} result:1 success",
            "GM: /init start",
        )

    async def end(self, gm="GM"):
        await self(f"{gm}: /init end")
        return await self.play(f"{gm}: [End encounter]")

    async def sheet(self, name):
        """The user's first saved character, as /data export has it."""
        return json.loads(await self.download(f"{name}: /data export"))["saved"]["characters"][0]

    async def state(self):
        return (await self.server.bot.channels.fight(self.channel.id)).state

    def go_to(self, name):
        self.channel = self.server.guild.create_text_channel(name)
        return self.channel

    async def next_round(self):
        round = (await self.export())["round"]
        while (await self.export())["round"] == round:
            await self.play("GM: /init next")
