"""Autocomplete. It shows each user only what the projection lets them see."""

import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import discord
from discord import app_commands

from bot.client import Boonbane
from bot.delivery.responder import origin_of
from bot.play.channels import Fight
from bot.play.saved_data import Origin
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
from bot.rules.words import counted, fold, matches
from bot.store.documents import Player
from bot.store.errors import StoreError

READS_AS = " → "
_FIGURE = re.compile(r" · (?:\S+% success|average -?[0-9.]+|too many for odds here)$")
_SAVED_ROLLS = 5
_EVERYONE, _WHOLE_GROUP = "all adversaries, while GM slots last", " (the whole group)"

Suggestion = str | tuple[str, str]
"""A value, or a label and a value."""
Completer = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]


@dataclass
class Asker:
    bot: Boonbane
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
        return await self.bot.saved_data.characters(self.origin, self.game.universe.extends)

    async def library(self) -> Library:
        return await self.bot.saved_data.library(self.origin, self.game.universe.extends)


def completer(source: Callable[[Asker], Awaitable[Iterable[Suggestion]]], filtered: bool = True) -> Completer:
    async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        bot, origin = cast(Boonbane, interaction.client), origin_of(interaction)
        if bot.dispatcher.user_limit.delay(origin.actor.id) != 0:
            return []
        try:
            fight = (await bot.channels.get(origin.channel_id)).live
            asker = Asker(bot, interaction, origin, await bot.channels.game(origin), fight, typed)
            offered = [(item, item) if isinstance(item, str) else item for item in await source(asker)]
        except (Refusal, StoreError):
            return []
        wanted = fold(typed[:ID_LIMIT]) if filtered else ""
        found = {value: label for label, value in offered if wanted in fold(label) and 0 < len(value) <= ID_LIMIT}
        ranked = sorted(found, key=lambda value: not fold(value).startswith(wanted))[: MENU_OPTIONS - 1]
        # Text that matches nothing is still allowed, and on a phone it has to be there to be tapped.
        if 0 < len(typed.strip()) <= ID_LIMIT and not found:
            ranked, found = [typed], {typed: typed}
        return [app_commands.Choice(name=shorten(found[value], ID_LIMIT), value=value) for value in ranked]

    return complete


@completer
async def anyone(asker: Asker) -> list[str]:
    return [who.name for who in asker.seen]


@completer
async def targets(asker: Asker) -> list[str]:
    side = "gm" if asker.is_gm else "player"
    return [who.name for who in sorted(asker.seen, key=lambda who: (who.side == side, who.down))]


@completer
async def mine(asker: Asker) -> list[str]:
    if not asker.state:
        return [character.sheet.name for character in await asker.characters()]
    return [who.name for who in sorted(asker.controlled, key=lambda who: (not who.turn, who.acted))]


@completer
async def attackers(asker: Asker) -> list[Suggestion]:
    names = [who.name for who in asker.controlled]
    groups = [who.group for who in asker.controlled if who.group and who.group not in names]
    everyone = [(_EVERYONE, attacks.EVERYONE)] if asker.is_gm else []
    return [*((group + _WHOLE_GROUP, group) for group in groups), *everyone, *names]


def attacker_meant(typed: str) -> str:
    """Editing a chosen suggestion, or pasting the command, makes Discord send the text that was shown."""
    return attacks.EVERYONE if typed == _EVERYONE else typed.removesuffix(_WHOLE_GROUP)


@completer
async def weapons(asker: Asker) -> list[str]:
    carried = [weapon.name for sheet in await asker.sheets() for weapon in sheet.weapons]
    return [*carried, asker.game.parser.unarmed.name, *([] if asker.state else await _listed_weapons(asker))]


async def _listed_weapons(asker: Asker) -> list[str]:
    library = await asker.library()
    return [*library.weapons, *asker.game.universe.weapons]


listed_weapons = completer(_listed_weapons)


@completer
async def armor(asker: Asker) -> Iterable[str]:
    return asker.game.universe.armor


@completer
async def ranges(asker: Asker) -> list[str]:
    return asker.game.ranges


@completer
async def skills(asker: Asker) -> list[str]:
    sheets = await asker.sheets() or [Sheet("")]
    return [name for sheet in sheets for name in actions.skill_names(asker.game.universe, sheet)]


@completer
async def characteristics(asker: Asker) -> list[str]:
    return asker.game.universe.characteristics


@completer
async def difficulties(asker: Asker) -> Iterable[str]:
    return asker.game.difficulties


@completer
async def deed_names(asker: Asker) -> list[Suggestion]:
    return [(actions.suggested(key, deed), key) for key, deed in asker.game.deeds.items()]


@completer
async def spends(asker: Asker) -> Iterable[str]:
    return asker.game.spend_names


@completer
async def conditions(asker: Asker) -> list[Suggestion]:
    rules = asker.game.universe.conditions
    return [(suggested(name, rule), name) for name, rule in rules.items()]


@completer
async def suffered(asker: Asker) -> list[str]:
    if not asker.state:
        return [asker.game.universe.current(a.name) for c in await asker.characters() for a in c.harm.afflictions]
    return [c.name for who in asker.named("target", asker.controlled) or asker.controlled for c in who.conditions]


@completer
async def injuries(asker: Asker) -> list[str]:
    return [i.name for who in asker.named("target", asker.controlled) or asker.controlled for i in who.harm.injuries]


@completer
async def universes(asker: Asker) -> list[str]:
    return await asker.bot.saved_data.universe_names(asker.origin)


@completer
async def joiners(asker: Asker) -> list[str]:
    saved = await asker.characters()
    return [*(character.sheet.name for character in saved), *asker.game.universe.characters]


@completer
async def adversaries(asker: Asker) -> list[str]:
    if not asker.is_gm:
        return []
    library = await asker.library()
    return [*library.adversaries, *asker.game.universe.adversaries]


@completer
async def characters(asker: Asker) -> list[str]:
    return [
        character.sheet.name
        for character in (await asker.bot.saved_data.read(Player, asker.origin.actor.id)).characters
    ]


@completer
async def saved_adversaries(asker: Asker) -> Iterable[str]:
    return (await asker.library()).adversaries


@completer
async def saved_weapons(asker: Asker) -> Iterable[str]:
    return (await asker.library()).weapons


@completer
async def past_fights(asker: Asker) -> Iterable[str]:
    return fights_by_title(await asker.bot.channels.past(asker.origin.channel_id))


def fights_by_title(fights: list[Fight]) -> dict[str, Fight]:
    """Newest first, each under a title that no other has."""
    titled: dict[str, Fight] = {}
    for fight in fights:
        state = fight.state
        title = f"{shorten(state.name, 70)}, {counted(state.round, 'round')}"
        titled[f"{title} (#{state.id})" if title in titled else title] = fight
    return titled


async def _dice(asker: Asker) -> list[Suggestion]:
    typed = dice_meant(asker.typed).strip()
    saved = [name for sheet in await asker.saved_sheets() for name in sheet.rolls if fold(name).startswith(fold(typed))]
    offered: list[Suggestion] = []
    for text in dict.fromkeys(filter(None, [typed[: ID_LIMIT + 1], *saved[:_SAVED_ROLLS]])):
        resolution = await asker.bot.service.rehearsal(asker.origin, Roll(text))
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
