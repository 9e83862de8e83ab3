"""A simulated server with a GM and two players, running the real client and cogs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import discord
from simcord import ChannelHandle, Env, InteractionResult, MemberActor

from bot.client import Boonbane, Tuning
from bot.rules.dice.source import Dice

GM = "GM"
ADMIN = "Admin"
PLAYERS = ("Rana", "Kael")
# simcord waits for every timer in real time, so nothing is delayed here.
INSTANT = Tuning(
    tracker_delay=0,
    deferred_write_delay=0,
    requests_per_second=None,
    commands_per_second=None,
    longest_sleep=3600,
    shards=1,
)


def new_bot(database: Path, dice: Dice) -> Boonbane:
    return Boonbane(database, dice, INSTANT)


class NoSuchControl(Exception):
    pass


class SimulatedServer:
    def __init__(self, env: Env, make_bot: Callable[[], Boonbane]) -> None:
        self.env = env
        self._make_bot = make_bot
        env.backend.bot_user.name = "Boonbane"
        self.guild = env.create_guild("Boonbane playground")
        self._admins = self.guild.create_role("GMs", permissions=discord.Permissions(manage_guild=True))
        self.channel = self.guild.create_text_channel("table")
        self.members: dict[str, MemberActor] = {}
        for name in (GM, *PLAYERS):
            self.member(name)

    @property
    def bot(self) -> Boonbane:
        assert isinstance(self.env.bot, Boonbane)
        return self.env.bot

    def member(self, name: str) -> MemberActor:
        if name.casefold() not in self.members:
            roles = [self._admins] if name in (GM, ADMIN) else []
            self.members[name.casefold()] = self.guild.add_member(self.env.create_user(name), roles=roles)
        return self.members[name.casefold()]

    async def restart(self) -> None:
        """Replaces the bot with one that knows only what is in the database."""
        old = self.bot
        await self.env.restart_bot(self._make_bot())
        await old.store.close()

    async def catch_up(self) -> bool:
        """Whether the database has been played in before. If so the simulated clock, and with it every id, moves on."""
        latest = await self.bot.store.steps.latest_time()
        if latest:
            await self.env.advance_time(max(0, latest - self.env.now().timestamp()) + 60)
        return bool(latest)

    def seen_by(self, name: str, channel: ChannelHandle | None = None) -> list[discord.Message]:
        history = (channel or self.channel).history(viewer=self.member(name))
        return [message for message in history if message.type is not discord.MessageType.pins_add]

    async def press(
        self, name: str, label: str, message: discord.Message | None = None, channel: ChannelHandle | None = None
    ) -> InteractionResult:
        """Taps the newest button or menu entry with this label, or else whose label starts with it."""
        member, wanted = self.member(name), label.casefold()
        for candidate in [message] if message else reversed(self.seen_by(name, channel)):
            offered = controls(candidate)
            found = [item for item in offered if item[0].casefold() == wanted]
            for _, id, value in found or [item for item in offered if item[0].casefold().startswith(wanted)]:
                if value is None:
                    return await member.click(candidate, custom_id=id)
                return await member.select(candidate, [value], custom_id=id)
        raise NoSuchControl(f"{name} sees no button called “{label}”.")


def controls(message: discord.Message) -> list[tuple[str, str, str | None]]:
    """Each button's label and id, and each menu entry's label, id and value."""
    found: list[tuple[str, str, str | None]] = []
    rows: Any = message.components
    for item in (item for row in rows for item in row.children):
        if isinstance(item, discord.SelectMenu):
            found += [(option.label, item.custom_id, option.value) for option in item.options]
        else:
            found.append((item.label, item.custom_id, None))
    return found
