"""/damage, /heal, /condition and /injury: changes by hand."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.interactions import suggest
from bot.rules.model.requests import AddCondition, AddInjury, Adjust, RemoveCondition, RemoveInjury
from bot.rules.model.table_requests import ListConditions
from cogs.base import Topic, describe

_AMOUNTS = {"target": "Whom", "wounds": "Wounds", "strain": "Strain", "hp": "Hit points, in the d20 game"}


class Harm(Topic):
    condition = app_commands.Group(name="condition", description="Add, remove and list conditions")
    injury = app_commands.Group(name="injury", description="Inflict or remove a Critical Injury")

    @app_commands.command()
    @app_commands.autocomplete(target=suggest.mine)
    @describe(**_AMOUNTS)
    async def damage(
        self, interaction: discord.Interaction, target: str, wounds: int = 0, strain: int = 0, hp: int = 0
    ) -> None:
        """Apply harm as given, with no Resistance"""
        await self.run(interaction, Adjust(target, False, wounds, strain, hp))

    @app_commands.command()
    @app_commands.autocomplete(target=suggest.mine)
    @describe(**_AMOUNTS)
    async def heal(
        self, interaction: discord.Interaction, target: str, wounds: int = 0, strain: int = 0, hp: int = 0
    ) -> None:
        """Take harm away"""
        await self.run(interaction, Adjust(target, True, wounds, strain, hp))

    @condition.command(name="add")
    @app_commands.autocomplete(target=suggest.mine, condition=suggest.conditions)
    @describe(
        target="Who suffers it", condition="A listed condition, or any words",
        turns="How many of their own turns it lasts; 0 until removed", amount="Wounds or hit points lost every turn",
        at_end="Lose them at the end of the turn instead of its start", difficulty="GM: the check needed to end it",
    )  # fmt: skip
    async def add_condition(
        self, interaction: discord.Interaction, target: str, condition: str, turns: int | None = None, amount: int = 0,
        at_end: bool = False, difficulty: str = "",
    ) -> None:  # fmt: skip
        """Add a condition, or make it last longer"""
        await self.run(interaction, AddCondition(target, condition, turns, amount, at_end, difficulty))

    @condition.command(name="remove")
    @app_commands.autocomplete(target=suggest.mine, condition=suggest.suffered)
    @describe(target="Who has it", condition="Which condition")
    async def remove_condition(self, interaction: discord.Interaction, target: str, condition: str) -> None:
        """End a condition"""
        await self.run(interaction, RemoveCondition(target, condition))

    @condition.command(name="list")
    async def list_conditions(self, interaction: discord.Interaction) -> None:
        """Who has which conditions, and what each one does"""
        await self.run(interaction, ListConditions())

    @injury.command(name="add")
    @app_commands.autocomplete(target=suggest.mine)
    @describe(target="Who suffers it", modifier="Added to the d100", result="The d100, from real dice")
    async def add_injury(
        self, interaction: discord.Interaction, target: str, modifier: Range[int, -200, 200] = 0,
        result: Range[int, 1, 100] | None = None,
    ) -> None:  # fmt: skip
        """Roll a Critical Injury"""
        await self.run(interaction, AddInjury(target, modifier, result or 0))

    @injury.command(name="remove")
    @app_commands.autocomplete(target=suggest.mine, injury=suggest.injuries)
    @describe(target="Who has it", injury="Its name or total")
    async def remove_injury(self, interaction: discord.Interaction, target: str, injury: str = "") -> None:
        """Remove a Critical Injury after medical care"""
        await self.run(interaction, RemoveInjury(target, injury))
