"""Random legal and illegal requests through the service and a real database, in both games."""

import re
import sys
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec import json
from msgspec.structs import replace

from bot.rules.encounter import legal_moves, order, position, projection
from bot.rules.encounter.transfer import Resume
from bot.rules.model import requests as r
from bot.rules.model.events import Alarm, Harmed, RoundBegan, TurnBegan
from bot.rules.model.outcomes import Happened
from bot.rules.model.rulings import Decided
from bot.rules.narrative import spends
from bot.rules.narrative.state import open_rolls_of
from bot.store import erasure, export, snapshots
from bot.store import group_checks as stored_calls
from tests.support.effort import THOROUGH
from tests.support.payloads import check_message
from tests.support.world import ACTORS, GM, KITS, PLAYERS, SECRET, World, among

PICK = st.integers(0, 1000)


class Fight(RuleBasedStateMachine):
    """One table, with all that can happen at it."""

    game = "exodus"

    def __init__(self):
        super().__init__()
        self.world = World(self.game, self.check_step)
        self.turns, self.able_all_round = Counter(), set()

    def teardown(self):
        try:
            if not sys.exception():
                self.export_and_erase()
        finally:
            self.world.close()

    def play(self, actor, request, pick=0, overrule=False):
        if applied := self.world.send(actor, request, pick, overrule):
            self.count_turns(applied)

    def count_turns(self, applied):
        for event in applied.step.events:
            if isinstance(event, Happened | Decided) and event.kind in ("down", "removes", "conceal"):
                self.able_all_round.discard(event.who.id)
            elif isinstance(event, TurnBegan):
                self.turns[event.who.id] += 1
                assert self.turns[event.who.id] == 1, "nobody gets two turns in a round"
            elif isinstance(event, RoundBegan):
                assert self.able_all_round <= set(self.turns), "whoever is able all round gets a turn"
                self.turns = Counter()
                self.able_all_round = {who.id for who in applied.after.combatants if not who.down and not who.lurking}

    def recount_turns(self):
        self.turns, self.able_all_round = Counter(), set()

    def check_step(self, applied):
        before, after, request, events = applied.before, applied.after, applied.request, applied.step.events
        if not before or not after or before.id != after.id or isinstance(request, r.Undo | r.Amend | r.End):
            return
        game = applied.game
        if isinstance(request, r.Move):
            self.no_range_changes_by_more_than_was_paid(game, before, after)
        if isinstance(request, r.Attack):
            still_open = {roll.number: roll for roll in open_rolls_of(after)}
            for roll in open_rolls_of(before):
                if roll.banes and not roll.last_round:
                    assert still_open[roll.number].banes == roll.banes, "an attack uses up no open Banes"
            for rolled in applied.step.rolls if self.game == "exodus" else ():
                if rolled.result.net.boons > 0 and not after.combatant(rolled.who.id).down:
                    assert still_open[rolled.number].boons == rolled.result.net.boons, "its Boons can be spent"
        if isinstance(request, r.Spend) and request.on in ("burn", "strain", "condition", "cover", "setup", "expose"):
            assert after.combatants != before.combatants or len(events) > 1, "a spend changes something"
        if after.window and after.window == before.window:
            called = {user for event in events if isinstance(event, Alarm) for user in event.users}
            knew = {applied.step.user_id, *order.awaited_users(before), *called}
            assert set(order.awaited_users(after)) <= knew, "whoever is awaited has been called"

    def no_range_changes_by_more_than_was_paid(self, game, before, after):
        changes = [
            (position.distance(before, old, before.combatant(other.id)), position.distance(after, who, other))
            for who in after.combatants
            for other in after.combatants
            if (old := before.combatant(who.id)) and who is not other
        ]
        movers = [who for who in after.combatants if who.turn and who.turn != before.combatant(who.id).turn]
        for who in movers if self.game == "exodus" and len(movers) == 1 else ():
            paid = who.turn.maneuvers - getattr(before.combatant(who.id).turn, "maneuvers", 0)
            assert all(game.distance.cost(game.distance.at(old), game.distance.at(new)) <= paid for old, new in changes)

    @initialize(pace=st.sampled_from(["live", "post", "sides"]), pick=PICK)
    def begin(self, pace, pick):
        self.world.save_characters()
        self.play(GM, r.Begin(pace=pace, universe=self.game, range=among(KITS[self.game].ranges, pick)))
        for actor in PLAYERS:
            self.play(actor, r.Join(name=actor.name.lower(), stats="stealth 1"))
        assert all(who.character for who in self.world.state.combatants), "a saved character's name brings their sheet"
        self.add(pick)
        self.play(GM, r.Start())

    @rule(pick=PICK)
    def add(self, pick):
        self.play(GM, self.world.adversary(pick, concealed=pick % 5 == 4))

    @rule(picks=st.lists(PICK, min_size=1, max_size=6), actor=st.sampled_from(ACTORS))
    def tap_the_card(self, picks, actor):
        for pick in picks:
            if (state := self.world.state).window:
                offered = [c.request for c in legal_moves.turn_choices(self.world.game, state)]
                self.play(actor, among([q for q in offered if not isinstance(q, r.End)], pick), pick // 7)

    @rule(pick=PICK, actor=st.sampled_from(ACTORS))
    def attack_and_spend(self, pick, actor):
        self.play(actor, r.Attack(close=True, end=pick % 3 == 0), pick, overrule=pick % 2)
        for step in range(3):
            state = self.world.state
            offered = [
                choice for roll in open_rolls_of(state) for choice in spends.choices(self.world.game, state, roll)
            ]
            if offered:
                self.play(GM, among(offered, pick + step).request, pick)

    @rule(pick=PICK, other=PICK, actor=st.sampled_from(ACTORS), overrule=st.booleans())
    def type_anything(self, pick, other, actor, overrule):
        who = self.world.someone(other)
        more = [r.Reorder(1 + other % 5, 1 + other % 3), r.Reveal(who, "conceal")]
        more += [r.Reveal(who, "presence")] * (not self.world.is_secret(who))
        self.play(actor, among(self.world.anything(pick, other) + more, pick), other, overrule)

    @rule(pick=PICK, other=PICK)
    def move(self, pick, other):
        way = {among(["toward", "away"], pick): self.world.someone(other)}
        self.play(GM, r.Move(range=among(["", "", *KITS[self.game].ranges], pick // 2), **way), pick, overrule=True)

    @rule()
    def lie_idle_and_be_packed(self):
        before = self.world.run(snapshots.stack, self.world.state.id)
        self.world.wait(self.world.store.maintain())
        assert self.world.run(snapshots.stack, self.world.state.id) == before

    @rule(steps=st.integers(1, 3))
    def undo_and_redo(self, steps):
        now, sheets = self.world.state, self.world.sheets
        undone = sum(bool(self.world.send(GM, r.Undo())) for _ in range(steps))
        for _ in range(undone):
            self.world.send(GM, r.Undo(redo=True))
        assert (self.world.state, self.world.sheets) == (now, sheets)

    @rule(pick=PICK)
    def act_then_undo(self, pick):
        before, sheets = self.world.state, self.world.sheets
        request = among([r.EndTurn(), r.Attack(end=True, close=True), r.Remove(), r.End(sure=True)], pick)
        applied = self.world.send(GM, request, pick, True)
        if applied and applied.fight:
            self.world.send(GM, r.Undo())
        assert (self.world.state, self.world.sheets) == (before, sheets)

    @rule(pick=PICK)
    def amend(self, pick):
        """Dice that change nothing leave everything as it is, and any amendment can be undone."""
        world, kit = self.world, KITS[self.game]
        before, sheets, number = world.state, world.sheets, max(0, world.last_roll - pick % 6)
        if world.send(GM, r.Amend(kit.no_dice, number), pick):
            assert without_steps(world.state) == without_steps(before) and world.sheets == sheets
            before = world.state
        if world.send(GM, r.Amend(among(kit.dice, pick), number), pick):
            self.recount_turns()
            if pick % 2:
                world.send(GM, r.Undo())
                assert (world.state, world.sheets) == (before, sheets)

    @rule(pick=PICK)
    def end_heal_undo_and_redo(self, pick):
        world = self.world
        world.send(GM, r.End(sure=True))
        actor = among(PLAYERS, pick)
        healed = world.send(actor, r.Adjust(actor.name, heal=True, **{KITS[self.game].wounds: 1 + pick % 9}))
        world.healed[actor.id] -= sum(e.amount for e in healed.step.events if isinstance(e, Harmed))
        sheets = world.sheets
        world.send(GM, r.Undo())
        world.send(GM, r.Undo(redo=True))
        assert world.sheets == sheets, "undo then redo changes nothing on any sheet"
        world.send(GM, r.Undo())

    @precondition(lambda self: not any(self.world.healed.values()))
    @rule(pick=PICK)
    def end_with_a_copy(self, pick):
        world, state = self.world, self.world.state
        copy = world.send(
            GM, Resume(state=state, original=state), channel=world.new_channel(), ruleset=world.fight.ruleset
        )
        channels = [world.channel, copy.step.channel_id][:: 1 if pick % 2 else -1]
        for channel in channels:
            world.send(GM, r.End(sure=True), channel=channel)
            for who in state.combatants + state.departed:
                if who.character:
                    assert world.sheets[who.keeper].wounds == who.harm.wounds, "each Wound reaches a sheet once"
        for channel in channels:
            world.send(GM, r.Undo(), channel=channel)

    @rule(pick=PICK, actor=st.sampled_from(PLAYERS))
    def ask_and_answer(self, pick, actor):
        waiting = self.world.run(stored_calls.waiting, 1)
        if not waiting or pick % 3 == 0:
            self.play(GM, r.CallForCheck("stealth", secret=among(["", "gm", "blind"], pick // 3)))
        elif actor.id in (call := among(waiting, pick)).answerers(self.world.state):
            self.play(actor, r.Check("", call=call.step.id))

    @rule(pick=PICK)
    def reveal(self, pick):
        request = r.RevealRoll(max(1, self.world.last_roll - pick % 4), named=False)
        if self.world.send(GM, request):
            assert not self.world.send(GM, request), "a roll is revealed once"
            (roll,) = [roll for roll in self.world.step_of(request.number).rolls if roll.number == request.number]
            assert projection.shows_result(roll)

    @invariant()
    def play_never_sticks_and_no_balance_is_negative(self):
        state = self.world.state
        able = [who for who in state.combatants if not who.down and not who.lurking]
        assert bool(order.awaited(state)) == bool(able) == bool(state.window)
        assert all(
            min(roll.boons, roll.banes, roll.breakthroughs, roll.calamities) >= 0 for roll in open_rolls_of(state)
        )
        assert all(who.harm.wounds >= 0 and who.harm.strain >= 0 for who in state.combatants)

    @invariant()
    def the_state_survives_saving_and_renders_within_limits_without_a_leak(self):
        assert self.world.stored_state() == self.world.state
        for payload in self.world.public_payloads():
            check_message(payload)
            assert SECRET.encode() not in json.encode(payload)

    def export_and_erase(self):
        """What is exported holds each player's character, and what is erased holds none of them."""
        world, actor = self.world, PLAYERS[0]
        theirs = [who for who in world.state.combatants if who.owner == actor.id]
        exported = export.combatants_of(actor.id, *world.run(erasure.undo_stack, world.state.id))
        assert all(any((e.sheet, e.harm) == (who.sheet, who.harm) for e in exported) for who in theirs)
        world.erase(actor)
        assert not re.findall(rb".{,200}Ranasgun.{,40}", world.on_disk())
        assert len({who.name for who in world.state.combatants}) == len(world.state.combatants)
        world.send(GM, r.EndTurn())


def without_steps(state):
    """Less what depends on which step tells a roll."""
    rolls = [replace(roll, step=0) for roll in open_rolls_of(state)]
    return replace(state, turn_log=[], **({"rolls": rolls} if rolls else {}))


class Twins(RuleBasedStateMachine):
    """The same play at two tables, one of which has lurkers that do all that can't be noticed."""

    game = "exodus"

    def __init__(self):
        super().__init__()
        self.plain, self.haunted = self.worlds = [World(self.game), World(self.game)]
        self.steps = 0

    def teardown(self):
        for world in self.worlds:
            world.close()

    def both(self, actor, request_in, pick=0, overrule=False):
        self.steps += 1
        told = []
        for world in self.worlds:
            world.reseed(self.steps)
            applied = world.send(actor, request_in(world), pick, overrule)
            told.append(world.as_seen(applied) if applied else actor is not GM and world.refusal)
        assert told[0] == told[1]

    def unseen(self, request, pick=0):
        applied = self.haunted.send(GM, request, pick, overrule=True)
        assert not applied or not projection.project(applied.step.events, projection.TABLE)

    @initialize(pace=st.sampled_from(["live", "post", "sides"]), pick=PICK)
    def begin(self, pace, pick):
        self.both(GM, lambda world: r.Begin(pace=pace, universe=self.game))
        self.add_lurker(pick)
        for actor, weapon in zip(PLAYERS, KITS[self.game].weapons, strict=True):
            self.both(actor, lambda world, weapon=weapon: r.Join(stats=KITS[self.game].stats[0], weapon=weapon))
        self.add(pick // 2)
        self.both(GM, lambda world: r.Start())

    @rule(pick=PICK)
    def add(self, pick):
        self.both(GM, lambda world: world.adversary(pick, concealed=False))

    @rule(pick=PICK)
    def add_lurker(self, pick):
        self.unseen(replace(self.haunted.adversary(pick, concealed=True), name="Foe"))

    @rule(pick=PICK, other=PICK)
    def lurk(self, pick, other):
        if who := among(sorted(self.haunted.state.lurkers), other):
            game, target = self.haunted.game, self.haunted.someone(other // 3, seen=True)
            requests = [
                r.Move(who, toward=target), r.Move(who, away=target), r.Claim(who), r.EndTurn(who), r.Remove(who),
                r.Check("stealth", who=who), r.Act(who, do="aim" if self.game == "exodus" else "dash"),
                r.AddCondition(who, among(list(game.universe.conditions), other), amount=other % 3),
                r.Adjust(who, **{KITS[self.game].wounds: other % 9}), r.Reveal(who, "numbers"),
            ]  # fmt: skip
            self.unseen(among(requests, pick), other)

    @rule(picks=st.lists(PICK, min_size=1, max_size=6), actor=st.sampled_from(PLAYERS))
    def tap_the_card(self, picks, actor):
        for pick in picks:
            if self.plain.state.window:
                if order.open_side(self.plain.state) == "gm":
                    self.both(GM, lambda world, pick=pick: among([r.EndTurn(), r.Attack("all", target="Rana")], pick))
                else:
                    self.both(actor, lambda world, pick=pick: world.tap(pick), pick // 7)

    @rule(pick=PICK, other=PICK, actor=st.sampled_from(PLAYERS), overrule=st.booleans())
    def type_anything(self, pick, other, actor, overrule):
        self.both(actor, lambda world: among(world.anything(pick, other, seen=True), pick), other, overrule)

    @rule(pick=PICK, other=PICK, actor=st.sampled_from(PLAYERS))
    def a_player_undoes_and_redoes_among_unseen_steps(self, pick, other, actor):
        if self.plain.state.window:
            self.both(actor, lambda world: world.tap(pick), pick // 7)
            self.lurk(pick, other)
            self.both(actor, lambda world: r.Undo())
            if other % 3:
                self.lurk(other, pick)
                self.both(actor, lambda world: r.Undo(redo=True))

    @rule(pick=PICK)
    def remove(self, pick):
        self.both(GM, lambda world: r.Remove(world.someone(pick, seen=True)))

    @invariant()
    def the_table_sees_the_same(self):
        plain, haunted = (re.sub(r"#[0-9]+", "#", world.board_text()) for world in self.worlds)
        assert plain == haunted


@pytest.mark.parametrize("game", KITS)
@pytest.mark.parametrize("machine", [Fight, Twins])
def test_random_play(game, machine):
    played = type(machine.__name__, (machine,), {"game": game})
    run_state_machine_as_test(played, settings=settings(max_examples=600 if THOROUGH else 20, stateful_step_count=40))
