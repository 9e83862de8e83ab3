"""What a step costs on disk: varied fights, played to their end through the service, with no Discord."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from operator import methodcaller
from pathlib import Path

from msgspec.structs import replace

from benchmarks.report import table
from bot.play.channels import Channels
from bot.play.randomness import SeededDice
from bot.play.saved_data import Origin, SavedData
from bot.play.service import PlayService
from bot.play.universes import built_in
from bot.rules.content.universe import Entry
from bot.rules.encounter import legal_moves
from bot.rules.encounter.resolution import Actor
from bot.rules.engine import characters
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.questions import Question, TextWanted
from bot.rules.model.sheet import Character, Harm, Library
from bot.rules.narrative import spends
from bot.rules.narrative.state import open_rolls_of
from bot.store.snapshots import IDLE_SECONDS
from bot.store.store import Store

FIGHTS = 1000
KINDS = ((20, 6), (20, 20), (150, 6), (150, 20))
"""Steps, and combatants."""
TABLES = 10
PLAYERS = 4
SKILLS = ("stealth", "athletics", "perception")
QUALITIES = ("pierce 1", "accurate 1", "burn 1", "vicious 2", "blast 2", "limited ammo 9", "")
DISCORD_EPOCH = 1_420_070_400


class Table:
    """A GM and four players with saved characters. Names, words, numbers and ids are random, so none packs for free."""

    def __init__(self, store: Store, saved: SavedData, channels: Channels, service: PlayService, seed: int) -> None:
        self.store, self.saved, self.channels, self.service = store, saved, channels, service
        self.random = random.Random(seed)
        self.game = "d20" if seed % 3 == 2 else "exodus"
        self.guild, self.channel, self.steps = self.old_id(), self.old_id(), 0
        self.gm, *self.players = (Actor(self.old_id(), self.name(), seat == 0) for seat in range(1 + PLAYERS))
        self.words = [self.name().lower() for _ in range(500)]

    def old_id(self) -> int:
        return self.random.randrange(10**17, 14 * 10**17)

    def new_id(self) -> int:
        return int((time.time() - DISCORD_EPOCH) * 1000) << 22 | self.random.getrandbits(22)

    def name(self) -> str:
        pick = self.random.choice
        return "".join(pick("bdfghklmnprstvz") + pick("aeiou") for _ in range(pick((2, 3, 4)))).title()

    def sentence(self) -> str:
        return " ".join(self.random.choices(self.words, k=self.random.randint(4, 20)))

    def stats(self, toughness: int) -> str:
        roll = self.random.randint
        if self.game == "d20":
            return f"strength +{roll(0, 4)} dexterity +{roll(0, 4)} ac {roll(11, 17)} hp {roll(2, 4) * toughness}"
        rated = ("might", "agility", "savvy", "ranged", "melee", *SKILLS)
        return " ".join(f"{name} {roll(1, 4)}" for name in rated) + f" wounds {roll(2, 4) * toughness} strain 12"

    def weapon(self) -> str:
        pick = self.random.choice
        if self.game == "d20":
            return f"{self.name()} blaster damage 1d{pick((6, 8, 10))}"
        return f"{self.name()} damage {pick((3, 4, 5))} crit {pick((2, 3, 4))} range long {pick(QUALITIES)}"

    async def save_characters(self) -> None:
        for player in self.players:
            entry = Entry(stats=self.stats(20), weapons=[self.weapon(), self.weapon()], notes=self.sentence())
            sheet = characters.make(built_in()[self.game].game, self.name(), entry, Library())
            character = Character(self.old_id(), self.game, sheet, Harm(), self.game, self.guild)
            await self.saved.merge_characters(Origin(player, self.guild, self.channel), [character])

    async def send(self, actor: Actor, request: r.Request) -> None:
        origin = Origin(actor, self.guild, self.channel, interaction_id=self.new_id(), token="t" * 200)
        try:
            applied = await self.service.apply(origin, request)
        except Question as question:
            await self.send(actor, self.random.choice(question.choices).request)
        except TextWanted as wanted:
            await self.send(actor, replace(wanted.request, **{wanted.field: self.sentence()}))
        except Refusal:
            pass
        else:
            self.steps += 1
            self.store.replies.mark_delivered(applied.step.id, self.new_id())

    async def roll(self, times: int) -> None:
        for _ in range(times):
            await self.send(*self.free_roll(self.sentence() if self.random.random() < 0.2 else ""))

    def free_roll(self, label: str) -> tuple[Actor, r.Request]:
        pick = self.random.choice
        return pick(self.players), r.Roll(pick(("2d6+3", "1d20+5", "yygpp", "3/2 hard")), label=label)

    async def abandon(self, steps: int, size: int) -> None:
        await self.begin(steps, size)
        self.channel = self.new_id()

    async def begin(self, steps: int, size: int) -> None:
        last, gm = self.steps + steps, self.gm
        await self.send(gm, r.Begin(name=self.name(), universe=self.game))
        for player in self.players:
            await self.send(player, r.Join())
        groups = 2 if size < 10 else 4
        for _ in range(groups):
            await self.send(gm, r.Add(self.name(), self.stats(6), self.weapon(), count=(size - PLAYERS) // groups))
        await self.send(gm, r.Start())
        while self.steps < last:
            await self.send(*await self.next_move())

    async def fight(self, steps: int, size: int) -> None:
        await self.begin(steps - 1, size)
        await self.send(self.gm, r.End(sure=True))
        assert not (await self.channels.get(self.channel)).live
        for player in self.players:
            (character,) = await self.saved.characters(Origin(player, self.guild, self.channel), self.game)
            if character.harm.wounds > 30:
                track = "hp" if self.game == "d20" else "wounds"
                await self.send(player, r.Adjust(character.sheet.name, True, **{track: character.harm.wounds}))

    async def next_move(self) -> tuple[Actor, r.Request]:
        fight, pick, gm = await self.channels.fight(self.channel), self.random.choice, self.gm
        state = self.channels.shared_state(fight)
        who, anyone = next(iter(state.acting), None), pick(state.combatants).id
        actor = next((player for player in self.players if who and player.id == who.owner), gm)
        taps = [c.request for c in legal_moves.turn_choices(fight.game, state) if not isinstance(c.request, r.End)]
        buys = [c.request for roll in open_rolls_of(state)[-1:] for c in spends.choices(fight.game, state, roll)]
        say = self.sentence() if self.random.random() < 0.2 else ""
        moves: list[tuple[int, Actor, r.Request]] = [
            (35, actor, r.Attack(say=say, close=True)),
            (25, actor, r.EndTurn()),
            (15, actor, pick(taps or [r.EndTurn()])),
            (12, gm, pick(buys or [r.EndTurn()])),
            (4, pick(self.players), r.Check(pick(SKILLS), say=say)),
            (3, *self.free_roll(say)),
            (3, gm, r.AddCondition(anyone, pick(list(fight.game.universe.conditions)))),
            (2, gm, r.Undo()),
            (1, gm, r.Amend("+2" if self.game == "d20" else "+1 boon")),
        ]
        return self.random.choices(moves, [move[0] for move in moves])[0][1:]


async def play(store: Store, act: Callable[[Table], Awaitable[None]], times: int, seed: int) -> int:
    """Returns the steps played. The running bot does the same upkeep each minute."""
    saved = SavedData(store)
    channels = Channels(store, saved)
    service = PlayService(store, saved, channels, SeededDice(seed), time.time)
    await service.start()
    tables = [Table(store, saved, channels, service, seed + number) for number in range(min(TABLES, times))]
    await asyncio.gather(*(each.save_characters() for each in tables))
    for _ in range(times // len(tables)):
        await asyncio.gather(*map(act, tables))
        await store.maintain()
    return sum(each.steps for each in tables)


def size_of(database: Path, suffix: str = "") -> int:
    return sum(file.stat().st_size for file in database.parent.glob(database.name + suffix))


async def run(folder: Path) -> None:
    store, each = Store(folder / "boonbane.db", 0.05), FIGHTS // len(KINDS)
    found: dict[str, tuple[int, int]] = {}

    async def measure(name: str, act: Callable[[Table], Awaitable[None]], idle_for: float = 0) -> None:
        before, played = size_of(store.path), await play(store, act, each, seed=len(found) * TABLES)
        await store.maintain(time.time() + idle_for)
        found[name] = played, size_of(store.path) - before

    await store.open()
    for steps, size in KINDS:
        await measure(f"{each} fights of {steps} steps, with {size}", methodcaller("fight", steps, size))
    played = sum(steps for steps, _ in found.values())
    found[f"All {FIGHTS:,}: the whole file"] = played, size_of(store.path)
    found["The same, with the write-ahead log"] = played, size_of(store.path, "*")
    await measure(f"{each} abandoned after 20 steps, with 20", methodcaller("abandon", 20, 20), IDLE_SECONDS)
    await measure("Rolls outside a fight", methodcaller("roll", 20))
    await store.close()
    rows = [[name, f"{steps:,}", f"{size / 1e6:.1f} MB", f"{size // steps} B"] for name, (steps, size) in found.items()]
    table("Disk", ["Play", "Steps", "On disk", "A step"], rows)
