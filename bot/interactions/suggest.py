"""Autocomplete. It shows each user only what the projection lets them see."""

import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import discord
from discord import app_commands

from bot.delivery.responder import origin_of
from bot.interactions.app import App
from bot.play.channels import Fight
from bot.play.saved_data import Origin
from bot.render.catch_up import fight_titles
from bot.render.message import ID_LIMIT, MENU_OPTIONS
from bot.render.odds import while_typing
from bot.render.text import shorten
from bot.rules.encounter import actions, attacks, projection
from bot.rules.encounter.conditions import suggested
from bot.rules.encounter.game import Game
from bot.rules.engine.odds import rehearsed_roll
from bot.rules.errors import Refusal
from bot.rules.model.requests import Roll
from bot.rules.model.sheet import Character, Library, Sheet
from bot.rules.model.state import Combatant, Encounter
from bot.rules.words import fold, matches
from bot.store.errors import StoreError

READS_AS = " → "
_FIGURE = re.compile(r" · (?:\S+% success|average -?[0-9.]+|too many for odds here)$")
_SAVED_ROLLS = 5
_EVERYONE, _WHOLE_GROUP = "all adversaries, while GM slots last", " (the whole group)"

Suggestion = str | tuple[str, str]
"""A value, or a label and a value."""
Completer = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]


@dataclass
class Query:
    """One keystroke in an option: who is typing, where, and what."""

    app: App
    interaction: discord.Interaction
    origin: Origin
    game: Game
    fight: Fight | None
    typed: str

    @cached_property
    def state(self) -> Encounter | None:
        """Decoded only for the suggestions that read it."""
        return self.fight.state if self.fight else None

    @property
    def is_gm(self) -> bool:
        return projection.viewer(self.state, self.origin.actor.id).gm

    @property
    def seen(self) -> list[Combatant]:
        return projection.visible(self.state, self.is_gm) if self.state else []

    @property
    def controlled(self) -> list[Combatant]:
        return [who for who in self.seen if self.is_gm or self.origin.actor.id in (who.owner, who.delegate)]

    def named(self, option: str, among: list[Combatant]) -> list[Combatant]:
        """Whoever another option already names."""
        names = (
            matches(str(self.interaction.namespace[option]), [who.name for who in among])
            if option in self.interaction.namespace
            else []
        )
        return [who for who in among if who.name in names]

    async def sheets(self) -> list[Sheet]:
        """The sheets that the command is likely to use."""
        mine = self.controlled
        if likely := self.named("who", mine) or [who for who in mine if who.turn] or mine:
            return [who.sheet for who in likely]
        return await self.saved_sheets()

    async def saved_sheets(self) -> list[Sheet]:
        """That of the character whom they play here, if any."""
        return [character.sheet for character in (await self.characters())[:1]]

    async def characters(self) -> list[Character]:
        return await self.app.saved_data.characters(self.origin, self.game.universe.extends)

    async def library(self) -> Library:
        return await self.app.saved_data.library(self.origin, self.game.universe.extends)


def completer(source: Callable[[Query], Awaitable[Iterable[Suggestion]]], filtered: bool = True) -> Completer:
    async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        app, origin = cast(App, interaction.client), origin_of(interaction)
        if not app.dispatcher.fair_share.takes_keystroke(origin.actor.id):
            return []
        return await app.dispatcher.fair_share.metered(origin, choices(app, interaction, origin, typed))

    async def choices(
        app: App, interaction: discord.Interaction, origin: Origin, typed: str
    ) -> list[app_commands.Choice[str]]:
        try:
            fight = (await app.channels.get(origin.channel_id)).live
            query = Query(app, interaction, origin, await app.channels.game(origin), fight, typed)
            offered = [(item, item) if isinstance(item, str) else item for item in await source(query)]
        except Refusal, StoreError:
            return []
        wanted = fold(typed[:ID_LIMIT]) if filtered else ""
        found = {value: label for label, value in offered if wanted in fold(label) and 0 < len(value) <= ID_LIMIT}
        ranked = sorted(found, key=lambda value: not fold(value).startswith(wanted))[: MENU_OPTIONS - 1]
        # Text that matches nothing is still allowed, and on a phone it has to be there to be tapped.
        if 0 < len(typed.strip()) <= ID_LIMIT and not found:
            ranked, found = [typed], {typed: typed}
        return [app_commands.Choice(name=shorten(found[value], ID_LIMIT), value=value) for value in ranked]

    return complete


def _from_game(source: Callable[[Game], Iterable[Suggestion]]) -> Completer:
    async def read(query: Query) -> Iterable[Suggestion]:
        return source(query.game)

    return completer(read)


armor = _from_game(lambda game: game.universe.armor)
ranges = _from_game(lambda game: game.distance.suggestions)
characteristics = _from_game(lambda game: game.universe.characteristics)
difficulties = _from_game(lambda game: game.checks.difficulties)
action_names = _from_game(lambda game: [(actions.suggested(key, deed), key) for key, deed in game.actions.items()])
spends = _from_game(lambda game: game.spend_names)
conditions = _from_game(lambda game: [(suggested(name, rule), name) for name, rule in game.universe.conditions.items()])


@completer
async def anyone(query: Query) -> list[str]:
    return [who.name for who in query.seen]


@completer
async def targets(query: Query) -> list[str]:
    side = "gm" if query.is_gm else "player"
    return [who.name for who in sorted(query.seen, key=lambda who: (who.side == side, who.down))]


@completer
async def mine(query: Query) -> list[str]:
    if not query.state:
        return [character.sheet.name for character in await query.characters()]
    return [who.name for who in sorted(query.controlled, key=lambda who: (not who.turn, who.acted))]


@completer
async def attackers(query: Query) -> list[Suggestion]:
    names = [who.name for who in query.controlled]
    groups = [who.group for who in query.controlled if who.group and who.group not in names]
    everyone = [(_EVERYONE, attacks.EVERYONE)] if query.is_gm else []
    return [*((group + _WHOLE_GROUP, group) for group in groups), *everyone, *names]


def attacker_meant(typed: str) -> str:
    """Editing a chosen suggestion, or pasting the command, makes Discord send the text that was shown."""
    return attacks.EVERYONE if typed == _EVERYONE else typed.removesuffix(_WHOLE_GROUP)


@completer
async def weapons(query: Query) -> list[str]:
    carried = [weapon.name for sheet in await query.sheets() for weapon in sheet.weapons]
    return [*carried, query.game.parser.unarmed.name, *([] if query.state else await _listed_weapons(query))]


async def _listed_weapons(query: Query) -> list[str]:
    library = await query.library()
    return [*library.weapons, *query.game.universe.weapons]


listed_weapons = completer(_listed_weapons)


@completer
async def skills(query: Query) -> list[str]:
    sheets = await query.sheets() or [Sheet("")]
    return [name for sheet in sheets for name in actions.skill_names(query.game.universe, sheet)]


@completer
async def suffered(query: Query) -> list[str]:
    if not query.state:
        return [query.game.universe.current(a.name) for c in await query.characters() for a in c.harm.afflictions]
    return [c.name for who in query.named("target", query.controlled) or query.controlled for c in who.conditions]


@completer
async def injuries(query: Query) -> list[str]:
    return [i.name for who in query.named("target", query.controlled) or query.controlled for i in who.harm.injuries]


@completer
async def universes(query: Query) -> list[str]:
    return await query.app.saved_data.universe_names(query.origin)


@completer
async def joiners(query: Query) -> list[str]:
    saved = await query.characters()
    return [*(character.sheet.name for character in saved), *query.game.universe.characters]


@completer
async def adversaries(query: Query) -> list[str]:
    if not query.is_gm:
        return []
    library = await query.library()
    return [*library.adversaries, *query.game.universe.adversaries]


@completer
async def characters(query: Query) -> list[str]:
    return [character.sheet.name for character in (await query.app.saved_data.player(query.origin)).characters]


@completer
async def saved_adversaries(query: Query) -> Iterable[str]:
    return (await query.library()).adversaries


@completer
async def saved_weapons(query: Query) -> Iterable[str]:
    return (await query.library()).weapons


@completer
async def past_fights(query: Query) -> Iterable[str]:
    return fight_titles(fight.state for fight in await query.app.channels.past(query.origin.channel_id))


async def _dice(query: Query) -> list[Suggestion]:
    typed = dice_meant(query.typed).strip()
    saved = [name for sheet in await query.saved_sheets() for name in sheet.rolls if fold(name).startswith(fold(typed))]
    offered: list[Suggestion] = []
    for text in dict.fromkeys(filter(None, [typed[: ID_LIMIT + 1], *saved[:_SAVED_ROLLS]])):
        resolution = await query.app.service.rehearsal(query.origin, Roll(text))
        try:
            reading = while_typing(resolution.game, rehearsed_roll(resolution, text))
        except Refusal as refusal:
            reading = refusal.message
        # What is shown must read as the text again, even once it is cut to length.
        shown = shorten(f"{text}{READS_AS}{reading}", ID_LIMIT)
        offered.append((shown if dice_meant(shown) == text else text, text))
    return offered


dice = completer(_dice, filtered=False)


def dice_meant(typed: str) -> str:
    """Without the reading that a suggestion shows after its arrow. Any other arrow is the user's own."""
    text, arrow, reading = typed.rpartition(READS_AS)
    ours = _FIGURE.search(reading) or (reading.endswith((".", "?", "…")) and "#" not in text)
    return text if arrow and ours else typed
