"""/doctor: what the bot lacks in this channel."""

import discord
from discord import app_commands

from bot.client import PERMISSIONS, Boonbane
from bot.delivery.responder import Responder
from bot.render.message import Message
from cogs.base import Topic


class Doctor(Topic):
    @app_commands.command()
    async def doctor(self, interaction: discord.Interaction) -> None:
        """Name any permission that the bot lacks in this channel"""
        await self.bot.dispatcher.handle(interaction, self._examine)

    async def _examine(self, responder: Responder) -> None:
        channel, granted = responder.interaction.channel, responder.interaction.app_permissions
        in_thread = isinstance(channel, discord.Thread)
        needless = "send_messages" if in_thread else "send_messages_in_threads"
        lines = [
            f"The bot lacks **{name.replace('_', ' ').title()}**, which it needs {purpose}."
            for name, purpose in PERMISSIONS.items()
            if name != needless and not getattr(granted, name)
        ]
        if isinstance(channel, discord.Thread) and channel.locked and not granted.manage_threads:
            lines.append("This thread is locked, so the bot can't post or edit here.")
        if lines:
            lines.append("Once that is mended, `/init show` posts and pins the tracker afresh.")
        await responder.tell(Message("\n".join(lines) or "The bot has every permission that it needs here."))


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Doctor(bot))
