"""/init: an encounter from beginning to end."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.interactions import suggest
from bot.rules.encounter.gm_commands import MAX_TERRAIN
from bot.rules.model import requests as r
from bot.rules.model.table_requests import (
    BeginInThread,
    ExportEncounter,
    ImportEncounter,
    ShowTracker,
    TellStory,
    ViewSheet,
)
from bot.rules.words import tidy
from cogs.base import Topic, describe

_OPTIONS = {
    "light": "Keep only the order of turns: no counting of Maneuvers, and no range checks",
    "pace": "live, post (consecutive player turns open together), or sides (house rule)",
    "clock": "Time for each turn, such as 24h, or off",
    "surprised": "Which side rolls Willpower + Readiness for initiative",
}


class Initiative(Topic):
    init = app_commands.Group(name="init", description="Run an encounter")

    @init.command()
    @describe(
        name="What the tracker calls it",
        universe="exodus, d20 or another Universe",
        range="How far apart the sides start",
        thread="Open a new thread for it",
        **_OPTIONS,
    )
    async def begin(
        self, interaction: discord.Interaction, name: str = "", universe: str = "", range: str = "",
        light: bool | None = None, pace: r.Pace | None = None, clock: str | None = None, thread: bool = False,
        surprised: r.Surprise | None = None,
    ) -> None:  # fmt: skip
        """Begin an encounter here, with you as its GM"""
        request = r.Begin(light, pace, clock, surprised=surprised, name=name, universe=universe, range=range)
        await self.run(interaction, BeginInThread(request) if thread else request)

    @init.command()
    @app_commands.autocomplete(character=suggest.joiners, weapon=suggest.listed_weapons, armor=suggest.armor)
    @describe(
        "stats", "weapon", "armor", "surprised", "modifiers", "result",
        character="A saved character; by default the one you play here", name="A name for a character typed here",
    )  # fmt: skip
    async def join(
        self, interaction: discord.Interaction, character: str = "", name: str = "", stats: str = "", weapon: str = "",
        armor: str = "", surprised: bool | None = None, modifiers: str = "", result: str = "",
    ) -> None:  # fmt: skip
        """Join the encounter and roll initiative"""
        request = r.Join(name, stats, weapon, armor, surprised, modifiers, result=result, character=character)
        await self.run(interaction, request)

    @init.command()
    @app_commands.autocomplete(name=suggest.adversaries, weapon=suggest.listed_weapons, armor=suggest.armor)
    @describe(
        "stats", "weapon", "armor", "surprised", "modifiers", "result",
        name="A saved adversary, or a name for one typed here", count="How many",
        player="Who controls it; this puts it on the players' side",
        concealed="Keep it from the players until you reveal it",
    )  # fmt: skip
    async def add(
        self, interaction: discord.Interaction, name: str, stats: str = "", weapon: str = "", armor: str = "",
        count: int = 1, player: discord.User | None = None, surprised: bool | None = None,
        modifiers: str = "", concealed: bool = False, result: str = "",
    ) -> None:  # fmt: skip
        """GM: add adversaries, or a character for a player"""
        request = r.Add(name, stats, weapon, armor, surprised=surprised, modifiers=modifiers, result=result,
                        count=count, player=player.id if player else 0, concealed=concealed)  # fmt: skip
        await self.run(interaction, request)

    @init.command()
    async def start(self, interaction: discord.Interaction) -> None:
        """GM: start the first round"""
        await self.run(interaction, r.Start())

    @init.command()
    @describe("who")
    async def claim(self, interaction: discord.Interaction, who: str = "") -> None:
        """Take your side's open slot"""
        await self.run(interaction, r.Claim(who))

    @init.command()
    @describe("who", rest="GM: also skip this side's slots that follow")
    async def next(self, interaction: discord.Interaction, who: str = "", rest: bool = False) -> None:
        """End the turn"""
        await self.run(interaction, r.EndTurn(who, rest=rest))

    @init.command()
    @describe("who", release="Give up the slot that you reserved")
    async def reserve(self, interaction: discord.Interaction, who: str = "", release: bool = False) -> None:
        """Keep one of your side's later slots this round for yourself"""
        await self.run(interaction, r.Reserve(who, release=release))

    @init.command()
    async def show(self, interaction: discord.Interaction) -> None:
        """Bring the tracker and the turn card to the bottom"""
        await self.run(interaction, ShowTracker())

    @init.command()
    @describe(who="Who leaves; by default whoever is acting")
    async def remove(self, interaction: discord.Interaction, who: str = "") -> None:
        """GM: take someone out of the encounter"""
        await self.run(interaction, r.Remove(who))

    @init.command()
    @describe(
        who="One adversary; by default all of them",
        what="numbers or presence to reveal; veil or conceal to hide them again",
    )
    async def reveal(
        self, interaction: discord.Interaction, who: str = "",
        what: Literal["numbers", "presence", "veil", "conceal"] | None = None,
    ) -> None:  # fmt: skip
        """GM: reveal a concealed adversary, or an adversary's numbers"""
        await self.run(interaction, r.Reveal(who, what or ""))

    @init.command()
    @app_commands.autocomplete(to=suggest.anyone, weapon=suggest.listed_weapons)
    @describe(
        "stats", "weapon", "armor", who="Whom to edit", name="A new name", player="A new player",
        cover="0 none, 1 light, 2 heavy",
        ammo="Shots left in the weapon in hand", range="Put them at this range…", to="…from this combatant",
        round="The round's number",
    )  # fmt: skip
    async def edit(
        self, interaction: discord.Interaction, who: str = "", stats: str = "", weapon: str = "", armor: str = "",
        name: str = "", player: discord.User | None = None, cover: Range[int, 0, 2] | None = None,
        ammo: Range[int, 0, 99] | None = None, range: str = "", to: str = "", round: Range[int, 1, 9999] | None = None,
    ) -> None:  # fmt: skip
        """GM: change a combatant's numbers, gear or position"""
        request = r.Edit(who, stats, weapon, armor, name=name, player=player.id if player else 0, cover=cover,
                         ammo=ammo, round=round, range=range, to=to)  # fmt: skip
        await self.run(interaction, request)

    @init.command()
    @describe(slot="The slot's number in the GM view", to="Its new place")
    async def reorder(self, interaction: discord.Interaction, slot: int, to: int) -> None:
        """GM: move a slot to another place in the order"""
        await self.run(interaction, r.Reorder(slot, to))

    @init.command()
    @describe(
        auto_skip="Skip a turn whose time is up, instead of asking you", paused="Stop or restart the turn clock",
        player_results="Let players enter real dice", convert="Turn dice beyond 12 into automatic Boons and Banes",
        terrain="Maneuvers or metres that the ground adds to each move", **_OPTIONS,
    )  # fmt: skip
    async def options(
        self, interaction: discord.Interaction, light: bool | None = None, pace: r.Pace | None = None,
        clock: str | None = None, auto_skip: bool | None = None, paused: bool | None = None,
        player_results: bool | None = None, convert: bool | None = None,
        terrain: Range[int, 0, MAX_TERRAIN] | None = None, surprised: r.Surprise | None = None,
    ) -> None:  # fmt: skip
        """GM: change how this encounter is run"""
        request = r.Configure(light, pace, clock, auto_skip=auto_skip, paused=paused, player_results=player_results,
                              convert=convert, terrain=terrain, surprised=surprised)  # fmt: skip
        await self.run(interaction, request)

    @init.command()
    @describe(user="Who shares the GM's powers and secrets", remove="Take them away again")
    async def gm(self, interaction: discord.Interaction, user: discord.User, remove: bool = False) -> None:
        """GM: name a co-GM"""
        await self.run(interaction, r.NameGm(user.id, tidy(user.display_name), remove))

    @init.command()
    @app_commands.autocomplete(who=suggest.anyone)
    @describe(who="Whose; by default your own")
    async def sheet(self, interaction: discord.Interaction, who: str = "") -> None:
        """Read a combatant's stats, weapons and armor"""
        await self.run(interaction, ViewSheet(who))

    @init.command()
    async def takeover(self, interaction: discord.Interaction) -> None:
        """With Manage Server: become a GM of an abandoned encounter"""
        await self.run(interaction, r.TakeOver())

    @init.command()
    async def export(self, interaction: discord.Interaction) -> None:
        """GM: get the whole encounter as a JSON file"""
        await self.run(interaction, ExportEncounter())

    @init.command(name="import")
    @describe(file="A file from /init export")
    async def import_file(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        """Take up an exported encounter here, with you as its GM"""
        await self.run_with_file(interaction, file, ImportEncounter)

    @init.command()
    @app_commands.autocomplete(fight=suggest.past_fights)
    @describe(fight="An earlier encounter in this channel; by default the latest", secrets="GM: leave the secrets in")
    async def story(self, interaction: discord.Interaction, fight: str = "", secrets: bool = False) -> None:
        """Get the fight as a Markdown story"""
        await self.run(interaction, TellStory(fight, secrets))

    @init.command()
    async def end(self, interaction: discord.Interaction) -> None:
        """GM: end the encounter"""
        await self.run(interaction, r.End())
