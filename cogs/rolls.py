"""/roll and /check."""

import discord
from discord import app_commands

from bot.call import Call
from bot.client import Boonbane
from bot.desk import Handler
from bot.render import replies
from bot.render.replies import ViewStep
from bot.rules.encounter.projection import project
from bot.rules.errors import Refusal
from bot.rules.events import Rolled
from bot.rules.requests import Check, Request, Roll
from bot.store import steps
from cogs import suggest
from cogs.base import SECRECY, Topic, describe, secrecy


class Rolls(Topic):
    def handlers(self) -> dict[type[Request], Handler]:
        return {ViewStep: self._view}

    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    @app_commands.allowed_installs(guilds=True, users=True)
    @describe(
        "secret", "result", dice="Such as yygpp, 3/2 hard +1 boon, ranged average, or 2d6+3", label="What it is for"
    )
    @app_commands.choices(secret=SECRECY)
    async def roll(
        self, interaction: discord.Interaction, dice: str, label: str = "", secret: str = "", result: str = ""
    ) -> None:
        """Roll symbol dice or numeric dice"""
        await self.run(interaction, Roll(dice, label, secrecy(secret), result))

    @app_commands.command()
    @describe(
        "difficulty", "modifiers", "who", "secret", "result", "say",
        skill="A skill, or a characteristic alone", characteristic="Another characteristic than the skill's own",
    )  # fmt: skip
    @app_commands.choices(secret=SECRECY)
    @app_commands.autocomplete(
        skill=suggest.skills, difficulty=suggest.difficulties, characteristic=suggest.characteristics, who=suggest.mine
    )
    async def check(
        self, interaction: discord.Interaction, skill: str, difficulty: str = "", characteristic: str = "",
        modifiers: str = "", who: str = "", secret: str = "", result: str = "", say: str = "",
    ) -> None:  # fmt: skip
        """Roll a skill from the character's sheet"""
        await self.run(
            interaction, Check(skill, difficulty, characteristic, modifiers, who, secrecy(secret), result, say)
        )

    async def _view(self, call: Call, request: ViewStep) -> None:
        step = await self.bot.database.run(steps.get, call.origin.channel_id, request.step)
        if not step:
            raise Refusal("That roll is no longer stored.")
        viewer = await self.viewer_of(call, step.encounter_id)
        if not any(isinstance(event, Rolled) and event.result for event in project(step.events, viewer)):
            raise Refusal("Only the GM can see that.")
        game = await self.bot.tables.game(call.origin)
        await call.send(replies.private(game, None, step.id, step.events, self.bot.art, viewer), private=True)


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Rolls(bot))
