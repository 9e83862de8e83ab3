"""/attack, /move, /act and /spend: the slash twins of the turn's buttons."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.interactions import suggest
from bot.rules.encounter.gm_commands import MAX_TERRAIN
from bot.rules.model.requests import Act, Attack, Move, Spend
from bot.rules.model.table_requests import SpendOrRecover
from cogs.base import Topic, describe

Payment = Literal["strain", "action"]


class Turns(Topic):
    @app_commands.command()
    @app_commands.autocomplete(target=suggest.targets, weapon=suggest.weapons, who=suggest.attackers)
    @describe(
        "modifiers", "result", "say",
        target="Whom to attack", weapon="By default the one in hand; a name, unarmed, or a stat line",
        who="The attacker; for the GM also a group, several names with commas, or all",
        range="The range, if the tracker's is wrong", end="End the turn as well", close="Move into melee range first",
        flanking="GM: ignore the target's cover",
        harder="Out of range, raise the difficulty instead of adding Bane Dice",
    )  # fmt: skip
    async def attack(
        self, interaction: discord.Interaction, target: str = "", weapon: str = "", who: str = "", range: str = "",
        modifiers: str = "", result: str = "", end: bool = False, close: bool = False, flanking: bool = False,
        harder: bool = False, say: str = "",
    ) -> None:  # fmt: skip
        """Attack: build the roll, roll it and apply the damage"""
        request = Attack(suggest.attacker_meant(who), say, target, weapon, range=range, modifiers=modifiers,
                         result=result, end=end, close=close, flanking=flanking, harder=harder)  # fmt: skip
        await self.run(interaction, request)

    @app_commands.command()
    @app_commands.autocomplete(toward=suggest.targets, away=suggest.targets)
    @describe(
        "who", "pay", "say", toward="Whom to approach", away="Whom to get away from",
        range="The band or metres to end at", terrain="Maneuvers or metres that the ground adds to this move",
    )  # fmt: skip
    async def move(
        self, interaction: discord.Interaction, toward: str = "", away: str = "", range: str = "", who: str = "",
        terrain: Range[int, 0, MAX_TERRAIN] | None = None, pay: Payment | None = None, say: str = "",
    ) -> None:  # fmt: skip
        """Move toward or away from someone"""
        await self.run(interaction, Move(who, say, toward, away, range=range, terrain=terrain, pay=pay or ""))

    @app_commands.command()
    @app_commands.autocomplete(do=suggest.action_names, target=suggest.anyone)
    @describe(
        "who", "difficulty", "modifiers", "result", "pay", "say",
        do="Such as aim, cover, stand, reload, aid, hide, dash or help", target="Whom it is for",
        detail="The weapon, the kind of cover, the skill, the trigger, or your own words",
    )  # fmt: skip
    async def act(
        self, interaction: discord.Interaction, do: str, target: str = "", who: str = "", detail: str = "",
        difficulty: str = "", modifiers: str = "", result: str = "", pay: Payment | None = None, say: str = "",
    ) -> None:  # fmt: skip
        """Do anything else that a turn allows"""
        request = Act(who, say, do, target, detail, difficulty, modifiers=modifiers, result=result, pay=pay or "")
        await self.run(interaction, request)

    @app_commands.command()
    @app_commands.autocomplete(on=suggest.spends, target=suggest.anyone, detail=suggest.conditions)
    @describe(
        on="Such as critical, strain, setup, condition, blast, burn, burst, stun or narrate", target="Whom it affects",
        detail="The condition, or your own words", amount="How many symbols, for Strain or a narrated spend",
        roll="The roll's number; by default the latest that can pay", breakthrough="Pay with a Breakthrough",
    )  # fmt: skip
    async def spend(
        self, interaction: discord.Interaction, on: str, target: str = "", detail: str = "",
        amount: Range[int, 1, 999] | None = None, roll: int = 0, breakthrough: bool = False,
    ) -> None:  # fmt: skip
        """Spend a roll's Boons or Breakthroughs or, as the GM, its Banes or Calamities"""
        await self.run(interaction, SpendOrRecover(Spend(on, roll, target, detail, amount or 0, breakthrough)))
