"""Random legal and illegal requests through the referee and a real database, in both games."""

import asyncio
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from msgspec import json
from msgspec.structs import replace

from bot.randomness import SeededDice
from bot.referee import Referee
from bot.render import card, replies, tracker
from bot.render.message import layout
from bot.rules import requests as r
from bot.rules.encounter import options, order
from bot.rules.errors import Refusal
from bot.rules.events import RoundBegan, TurnBegan
from bot.rules.questions import Objection, Question, TextWanted
from bot.rules.scene import Actor, Waiver
from bot.shelf import Origin, Shelf
from bot.store import encounters
from bot.store.database import Database
from bot.tables import Tables
from tests.support.effort import THOROUGH
from tests.support.payloads import check_message

GM, CHANNEL, SECRET = Actor(1, "GM"), 7, "Zzyzx"
ACTORS = [GM, GM, Actor(2, "Rana"), Actor(3, "Kael")]
KITS = {
    "exodus": (
        [
            "might 3 agility 4 ranged 3 wounds 14 strain 5",
            "minion agility 3 wounds 4",
            "elite might 4 melee 2 wounds 9",
        ],
        [
            "Gun damage 4 crit 1 range long blast 2 burn 1 burst 2 stun 2 instead limited ammo 2 overheat accurate 2",
            "Axe damage +1 crit 2 vicious 5 defensive 1 pierce 1; Bow damage 3 range medium slow-firing 1",
        ],
    ),
    "d20": (
        ["erpon dexterity +3 ac 12 hp 14", "arkoa hp 5", "speed 30 hp 9"],
        ["Gun blaster damage 1d6", "Axe damage 1d8"],
    ),
}
PICK = st.integers(0, 1000)


def among(items, pick):
    return items[pick % len(items)] if items else None


class Fight(RuleBasedStateMachine):
    game = "exodus"

    def __init__(self):
        super().__init__()
        self.loop = asyncio.new_event_loop()
        self.folder = tempfile.TemporaryDirectory()
        self.database = Database(Path(self.folder.name) / "fight.db", 0)
        self.wait(self.database.open())
        shelf = Shelf(self.database)
        self.tables = Tables(self.database, shelf)
        self.referee = Referee(self.database, shelf, self.tables, SeededDice(1), lambda: 0.0)
        self.turns, self.able_all_round, self.latest = Counter(), set(), None

    def teardown(self):
        self.wait(self.database.close())
        self.loop.close()
        self.folder.cleanup()

    def wait(self, work):
        return self.loop.run_until_complete(work)

    @property
    def fight(self):
        return self.wait(self.tables.fight(CHANNEL))

    def someone(self, pick):
        who = among(self.fight.state.combatants, pick)
        return who.id if who else "nobody"

    def send(self, actor, request, pick=0, overrule=False, waiver=None):
        """Sends a request, and answers what the bot asks about it."""
        stored = self.stored()
        try:
            applied = self.wait(self.referee.apply(Origin(actor, 1, CHANNEL, waiver=waiver), request))
        except Refusal as refusal:
            assert self.stored() == stored, "a refusal changes nothing"
            assert actor is GM or SECRET not in refusal.message + repr(getattr(refusal, "choices", ""))
            if isinstance(refusal, Question):
                return self.send(actor, among(refusal.choices, pick).request, pick // 3, overrule)
            if isinstance(refusal, TextWanted):
                return self.send(actor, replace(refusal.request, **{refusal.field: "*words*"}), pick, overrule)
            if isinstance(refusal, Objection) and overrule and not isinstance(request, r.Claim):
                return self.send(actor, request, pick, waiver=Waiver(GM, refusal.reasons))
            return None
        self.latest = applied
        return applied

    def play(self, actor, request, pick=0, overrule=False):
        applied = self.send(actor, request, pick, overrule)
        if applied:
            self.count_turns(applied)

    def count_turns(self, applied):
        for event in applied.step.events:
            if event.who and getattr(event, "deed", "") in ("is incapacitated", "is down", "removes"):
                self.able_all_round.discard(event.who.id)
            elif isinstance(event, TurnBegan):
                self.turns[event.who.id] += 1
                assert self.turns[event.who.id] == 1, "nobody gets two turns in a round"
            elif isinstance(event, RoundBegan):
                assert self.able_all_round <= set(self.turns), "whoever is able all round gets a turn"
                self.turns = Counter()
                self.able_all_round = {who.id for who in applied.after.combatants if not who.down}

    def stored(self):
        record = self.wait(self.database.run(encounters.latest, CHANNEL))
        return record and record.state

    @initialize(pace=st.sampled_from(["live", "post", "sides"]), pick=PICK)
    def begin(self, pace, pick):
        self.play(GM, r.Begin(pace=pace, universe=self.game))
        stats, weapons = KITS[self.game]
        for actor, weapon in zip(ACTORS[2:], weapons, strict=True):
            self.play(actor, r.Join(stats=stats[0], weapon=weapon))
        self.add(pick)
        self.play(GM, r.Start())

    @rule(pick=PICK)
    def add(self, pick):
        stats, weapons = KITS[self.game]
        concealed = pick % 5 == 4
        name = SECRET if concealed else "Foe"
        self.play(
            GM, r.Add(name, among(stats, pick), among(weapons, pick // 3), count=1 + pick % 3, concealed=concealed)
        )

    @rule(picks=st.lists(PICK, min_size=1, max_size=6), actor=st.sampled_from(ACTORS))
    def tap_the_card(self, picks, actor):
        for pick in picks:
            if (state := self.fight.state).window:
                offered = [c.request for c in options.turn_choices(self.fight.game, state)]
                self.play(actor, among([q for q in offered if not isinstance(q, r.End)], pick), pick // 7)

    @rule(pick=PICK, actor=st.sampled_from(ACTORS))
    def attack_and_spend(self, pick, actor):
        self.play(actor, r.Attack(close=True), pick, overrule=pick % 2)
        for step in range(3):
            state = self.fight.state
            offered = [choice for roll in state.rolls for choice in self.fight.game.spend_choices(state, roll)]
            if offered:
                self.play(GM, among(offered, pick + step).request, pick)

    @rule(pick=PICK, other=PICK, actor=st.sampled_from(ACTORS), overrule=st.booleans())
    def type_anything(self, pick, other, actor, overrule):
        game, who, target = self.fight.game, self.someone(other), self.someone(other // 5)
        amount = {"wounds" if self.game == "exodus" else "hp": 1 + pick % 12}
        requests = [
            r.Claim(who), r.EndTurn(), r.EndTurn(who), r.EndTurn(rest=True), r.Attack(who, target=target),
            r.Attack("all", target=target), r.Move(who, toward=target), r.Move(away=target), r.Remove(who),
            r.Act(who, do=among(list(game.deeds), other)),
            r.Spend(among(game.spend_names, other) or "x", amount=pick % 4),
            r.Adjust(who, **amount), r.Adjust(who, heal=True, **amount), r.Reorder(1 + other % 5, 1 + other % 3),
            r.AddCondition(who, among(list(game.universe.conditions), other),
                           amount=other % 3, at_end=other % 2 == 1),
            r.Configure(pace=among(["live", "post", "sides"], other)), r.Check("stealth", who=who),
            r.Reserve(), r.Reserve(who), r.Reserve(who, release=True),
        ]  # fmt: skip
        self.play(actor, among(requests, pick), other, overrule)

    @rule(steps=st.integers(1, 3))
    def undo_and_redo(self, steps):
        now = self.fight.state
        undone = sum(bool(self.send(GM, r.Undo())) for _ in range(steps))
        for _ in range(undone):
            self.send(GM, r.Undo(redo=True))
        assert self.fight.state == now

    @rule(pick=PICK)
    def act_then_undo(self, pick):
        before = self.fight.state
        applied = self.send(GM, among([r.EndTurn(), r.Attack(end=True, close=True), r.Remove()], pick), pick, True)
        if applied and applied.fight:
            self.send(GM, r.Undo())
        assert self.fight.state == before

    @invariant()
    def play_never_sticks_and_no_balance_is_negative(self):
        state = self.fight.state
        able = [who for who in state.combatants if not who.down]
        assert bool(order.awaited(state, self.fight.game.owned_slots)) == bool(able) == bool(state.window)
        assert all(min(roll.boons, roll.banes, roll.breakthroughs, roll.calamities) >= 0 for roll in state.rolls)
        assert all(who.harm.wounds >= 0 and who.harm.strain >= 0 for who in state.combatants)

    @invariant()
    def the_state_survives_saving_and_renders_within_limits_without_a_leak(self):
        game, state, applied = self.fight.game, self.fight.state, self.latest
        assert encounters.decode_state(self.stored()) == state == applied.after
        messages = [tracker.tracker(game, state), replies.public(game, state, applied.step.id, applied.step.events, {})]
        for message in filter(None, [*messages, state.window and card.card(game, state)]):
            embeds = [embed.to_dict() for embed in message.embeds]
            payload = {"content": message.content, "embeds": embeds, "components": layout(message.buttons)}
            check_message(payload)
            assert SECRET.encode() not in json.encode(payload)


@pytest.mark.parametrize("game", KITS)
def test_random_play(game):
    machine = type("Fight", (Fight,), {"game": game})
    run_state_machine_as_test(machine, settings=settings(max_examples=600 if THOROUGH else 25, stateful_step_count=40))
