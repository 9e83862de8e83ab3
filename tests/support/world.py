"""A service and a real database with no Discord, for the state machines."""

import asyncio
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bot.play.channels import Channels
from bot.play.erase import Eraser
from bot.play.randomness import SeededDice
from bot.play.saved_data import Origin, SavedData
from bot.play.service import PlayService
from bot.play.universes import built_in
from bot.render import card, replies, tracker
from bot.render.message import layout
from bot.render.refusals import in_words
from bot.rules.content.sheet_parser import weapon_lines
from bot.rules.content.universe import Entry
from bot.rules.encounter import legal_moves, projection
from bot.rules.encounter.resolution import Actor, Waiver
from bot.rules.engine import characters
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.questions import Objection, Question, TextWanted
from bot.rules.model.sheet import Character, Harm, Library
from bot.store import encounters, steps
from bot.store.documents import Player
from bot.store.store import Store
from tests.support.stored import on_disk

SECRET = "Zzyzx"
GM, *PLAYERS = (Actor(10**17 + id, name) for id, name in enumerate(["GM", "Rana", "Kael"]))
ACTORS = [GM, GM, *PLAYERS]


class Kit(NamedTuple):
    stats: list
    weapons: list
    wounds: str
    ranges: list
    dice: list
    no_dice: str


KITS = {
    "exodus": Kit(
        [
            "might 3 agility 4 ranged 3 wounds 14 strain 5",
            "minion agility 3 wounds 4",
            "elite might 4 melee 2 wounds 9",
        ],
        [
            "Gun damage 4 crit 1 range long blast 2 burn 1 burst 2 stun 2 instead limited ammo 2 overheat accurate 2",
            "Axe damage +1 crit 2 vicious 5 defensive 1 pierce 1; Bow damage 3 range medium slow-firing 1",
        ],
        "wounds",
        ["short", "medium", "long"],
        ["+2 boons", "+2 banes", "upgrade difficulty", "+3 success", "+3 failure"],
        "+1 success +1 failure",
    ),
    "d20": Kit(
        ["erpon dexterity +3 ac 12 hp 14", "arkoa hp 5", "speed 30 hp 9"],
        ["Gun blaster damage 1d6", "Axe damage 1d8"],
        "hp",
        ["5", "10", "25"],
        ["adv", "dis", "+9", "-9"],
        "+0",
    ),
}


def among(items, pick):
    return items[pick % len(items)] if items else None


class World:
    def __init__(self, game, check_step=lambda applied: None):
        self.key, self.kit, self.check_step = game, KITS[game], check_step
        self.loop = asyncio.new_event_loop()
        self.folder = tempfile.TemporaryDirectory()
        self.store = Store(Path(self.folder.name) / "fight.db", 0)
        self.wait(self.store.open())
        self.wait(self._skip_disk_syncs())
        self.saved_data = SavedData(self.store)
        self.channels = Channels(self.store, self.saved_data)
        self.dice = SeededDice(1)
        self.service = PlayService(self.store, self.saved_data, self.channels, self.dice, lambda: 0.0)
        self.channel = self._highest_channel = 7
        self.latest, self.refusal, self.healed = None, "", Counter()

    async def _skip_disk_syncs(self):
        await self.store._database._on_thread(lambda db: db.execute("PRAGMA synchronous = OFF").fetchall())

    def close(self):
        self.wait(self.store.close())
        self.loop.run_until_complete(self.loop.shutdown_default_executor())
        self.loop.close()
        self.folder.cleanup()

    def wait(self, work):
        return self.loop.run_until_complete(work)

    def run(self, work, *arguments):
        return self.wait(self.store._database.run(work, *arguments))

    def reseed(self, seed):
        self.dice._random.seed(seed)

    def new_channel(self):
        self._highest_channel += 1
        return self._highest_channel

    @property
    def fight(self):
        return self.wait(self.channels.fight(self.channel))

    @property
    def game(self):
        return self.fight.game

    @property
    def state(self):
        return self.fight.state

    @property
    def last_roll(self):
        return self.wait(self.channels.get(self.channel)).last_roll

    @property
    def sheets(self):
        return {actor.id: self.wait(self.saved_data.read(Player, actor.id)).characters[0].harm for actor in PLAYERS}

    def stored_state(self):
        record = self.run(encounters.latest, self.channel)
        return record and encounters.decode_state(record.state)

    def step_of(self, number):
        return self.run(steps.with_roll, self.channel, number)

    def on_disk(self):
        return self.wait(on_disk(self.store))

    def erase(self, actor):
        self.wait(Eraser(self.store, self.saved_data, self.channels, lambda fight: None).erase("me", actor.id, 0))

    def save_characters(self):
        for actor, weapon in zip(PLAYERS, self.kit.weapons, strict=True):
            entry = Entry(stats=self.kit.stats[0], weapons=weapon_lines(weapon.replace("Gun", "Ranasgun")))
            sheet = characters.make(built_in()[self.key].game, actor.name, entry, Library())
            saved = Character(actor.id + 100, self.key, sheet, Harm(), self.key)
            self.wait(
                self.saved_data.change(Player, actor.id, lambda player, saved=saved: player.characters.append(saved))
            )

    def someone(self, pick, seen=False):
        who = among(projection.visible(self.state, gm=not seen), pick)
        return who.id if who else "nobody"

    def is_secret(self, id):
        return any(who.id == id and SECRET in who.name for who in self.state.combatants)

    def adversary(self, pick, concealed):
        stats, weapon = among(self.kit.stats, pick), among(self.kit.weapons, pick // 3)
        return r.Add(SECRET if concealed else "Foe", stats, weapon, count=1 + pick % 3, concealed=concealed)

    def tap(self, pick):
        offered = [choice.request for choice in legal_moves.turn_choices(self.game, self.state)]
        return among([request for request in offered if not isinstance(request, r.End)], pick)

    def anything(self, pick, other, seen=False):
        game, who, target = self.game, self.someone(other, seen), self.someone(other // 5, seen)
        amount = {self.kit.wounds: 1 + pick % 12}
        return [
            r.Claim(who), r.EndTurn(), r.EndTurn(who), r.EndTurn(rest=True), r.Attack(who, target=target),
            r.Attack("all", target=target), r.Move(who, toward=target), r.Move(away=target), r.Remove(who),
            r.Act(who, do=among(list(game.actions), other)),
            r.Spend(among(game.spend_names, other) or "x", amount=pick % 4),
            r.Adjust(who, **amount), r.Adjust(who, heal=True, **amount),
            r.AddCondition(who, among(list(game.universe.conditions), other), amount=other % 3, at_end=other % 2 == 1),
            r.Configure(pace=among(["live", "post", "sides"], other)),
            r.Check("stealth", who=who, secret=among(["", "gm", "blind"], other)),
            r.RollPost(["stealth"], 10**18 + pick),
            r.Reserve(), r.Reserve(who), r.Reserve(who, release=True),
            r.Away(lend_to=among(PLAYERS, other).id), r.Away(order="hide"), r.Away(),
        ]  # fmt: skip

    def send(self, actor, request, pick=0, overrule=False, waiver=None, channel=None, ruleset=None):
        """Sends a request, and answers what the bot asks about it."""
        stored, origin = (
            self.run(encounters.latest, self.channel),
            Origin(actor, 1, channel or self.channel, waiver=waiver),
        )
        try:
            applied = self.wait(self.service.apply(origin, request, ruleset))
        except Refusal as refusal:
            message = in_words(built_in()[self.key].game.universe, refusal).message
            self.refusal = re.sub("#[0-9]+", "#", message)
            assert self.run(encounters.latest, self.channel) == stored, "a refusal changes nothing"
            assert not stored or self.channels.shared_state(self.fight) == self.state
            assert "stuck" not in message
            assert actor is GM or SECRET not in refusal.message + repr(getattr(refusal, "choices", ""))
            if isinstance(refusal, Question):
                return self.send(actor, among(refusal.choices, pick).request, pick // 3, overrule)
            if isinstance(refusal, TextWanted):
                return self.send(actor, replace(refusal.request, **{refusal.field: "*words*"}), pick, overrule)
            if isinstance(refusal, Objection) and overrule and not isinstance(request, r.Claim):
                return self.send(actor, request, pick, waiver=Waiver(GM, refusal.reasons))
            return None
        if not channel or channel == self.channel:
            self.latest = applied
        assert not applied.fight or self.channels.shared_state(applied.fight) == applied.fight.state
        self.check_step(applied)
        return applied

    def _live_messages(self):
        game, state = self.game, self.state
        return [tracker.tracker(game, state), *([card.card(game, state)] if state.window else [])]

    def _reply(self, applied):
        return replies.public(self.game, self.state, applied.step.id, applied.step.events, {})

    def public_payloads(self):
        for message in filter(None, [*self._live_messages(), self._reply(self.latest)]):
            embeds = [embed.to_dict() for embed in message.embeds]
            yield {"content": message.content, "embeds": embeds, "components": layout(message.buttons)}

    def as_seen(self, applied):
        private = applied.discreet or any(map(projection.is_discreet, applied.step.events))
        return private, re.sub("#[0-9]+", "#", _text(self._reply(applied)))

    def board_text(self):
        return "\n".join(map(_text, self._live_messages()))


def _text(message):
    return repr(
        message and (message.content, [e.to_dict() for e in message.embeds], [b.label for b in message.buttons])
    )
