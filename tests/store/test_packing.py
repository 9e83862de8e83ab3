"""Steps and undo stacks are packed, and behave as if they were not."""

import hashlib
import random
import sqlite3
import time
from contextlib import closing
from operator import methodcaller

import pytest

from benchmarks import disk
from bot.rules.model import requests as r
from bot.store import erasure, export, packing, snapshots, steps
from bot.store.snapshots import UNDO_STEPS, Snapshot
from bot.store.store import Store
from tests.store.upgraded import copy_database
from tests.support.stored import in_files
from tests.support.world import GM, PLAYERS


def count(db, table):
    return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def begin(world, turns=0):
    world.save_characters()
    world.send(GM, r.Begin(universe="exodus"))
    world.send(PLAYERS[0], r.Join())
    world.send(GM, r.Add("Foe", "minion agility 3 wounds 4", count=3))
    world.send(GM, r.Start())
    for _ in range(turns):
        assert world.send(GM, r.EndTurn())


def pack_and_forget(world, now=None):
    world.wait(world.store.maintain(now))
    world.channels.forget(world.channel)


def test_the_dictionary_is_part_of_the_format():
    assert hashlib.sha256(packing.DICTIONARY.dict_content).hexdigest().startswith("d57993d22b84bf67")


def test_damage_never_unpacks_to_something_else():
    text = b'[{"event":"Rolled","number":12,"label":"over the wall"}]'
    packed = packing.pack(text)
    flipped = [
        packed[:i] + bytes([packed[i] ^ 1 << bit]) + packed[i + 1 :] for i in range(len(packed)) for bit in (0, 6)
    ]
    assert {packing.unpack(each) for each in flipped} <= {packing.DAMAGED, text} and packing.unpack(packed) == text
    assert {packing.unpack(each) for each in (packed[:-1], packed + b"x", b"", text, "?", None)} == {packing.DAMAGED}


async def test_a_step_of_an_ended_fight_takes_under_600_bytes(tmp_path):
    store = Store(tmp_path / "boonbane.db", 0)
    await store.open()
    empty = disk.size_of(store.path)
    played = await disk.play(store, methodcaller("fight", 85, 20), 6, seed=0)
    size = disk.size_of(store.path)
    await store.close()
    assert (size - empty) / played < 600


def test_undo_reaches_back_100_steps_after_the_end_is_packed(world):
    begin(world, turns=UNDO_STEPS + 5)
    world.send(GM, r.End(sure=True))
    pack_and_forget(world, now=0)
    assert world.run(count, "snapshots") == 0
    assert all(world.send(GM, r.Undo()) for _ in range(UNDO_STEPS))
    pack_and_forget(world)
    assert not world.send(GM, r.Undo()) and "Undo reaches back 100 steps" in world.refusal
    assert all(world.send(GM, r.Undo(redo=True)) for _ in range(UNDO_STEPS)) and world.state.phase == "ended"


def test_a_fight_is_packed_once_idle_and_can_still_be_found_and_amended(world, monkeypatch):
    monkeypatch.setattr(snapshots, "QUICK_BYTES", 0)
    begin(world)
    world.send(GM, r.Attack(target="Foe 1", who="Rana", close=True), overrule=True)
    pack_and_forget(world, now=snapshots.IDLE_SECONDS - 1)
    assert world.run(count, "packs") == 0
    pack_and_forget(world, now=snapshots.IDLE_SECONDS + 1)
    assert world.run(count, "snapshots") == 0
    newest = "SELECT lowest = highest FROM packs ORDER BY id DESC"
    assert world.run(lambda db: db.execute(newest).fetchall()) == [(True,), (False,)], "its present state is apart"
    assert [len(world.wait(world.store.encounters.mentioning(1, each.id))) for each in PLAYERS] == [1, 0]
    assert export.combatants_of(PLAYERS[0].id, *world.run(erasure.undo_stack, world.state.id))
    assert world.send(GM, r.Amend("+1 boon", roll=world.last_roll))


def test_every_fight_of_a_large_server_is_packed_and_found(world):
    for _ in range(120):
        world.send(GM, r.Begin(universe="exodus"), channel=world.new_channel())
    world.wait(world.store.maintain())
    assert world.run(count, "snapshots") == 0
    assert len(world.wait(world.store.encounters.mentioning(1, GM.id))) == 120


@pytest.mark.parametrize("pack_bytes", [1, 40, 10_000])
def test_packs_hold_what_the_ring_would_however_play_and_packing_interleave(world, monkeypatch, pack_bytes):
    monkeypatch.setattr(snapshots, "PACK_BYTES", pack_bytes)
    id = world.send(GM, r.Begin(universe="exodus")).step.id

    def wander(db):
        chance, depth, way, ring = random.Random(1), 0, 1, {0: snapshots.stack(db, id)[0]}
        for step in range(1500):
            way = chance.choice((1, 1, -1)) if chance.random() < 0.1 else way
            depth = max(depth + way, min(each.depth for each in ring.values()))
            snapshots.save(db, id, snapshot := Snapshot(depth, step, b"state %d" % step))
            ring[depth % (UNDO_STEPS + 1)] = snapshot
            if chance.random() < 0.1:
                snapshots.pack_some(db, id)
                assert snapshots.stack(db, id) == sorted(ring.values()) and count(db, "packs") <= UNDO_STEPS + 1
                asked = depth - chance.randrange(110)
                assert snapshots.at(db, id, asked) == next((s[1:] for s in ring.values() if s.depth == asked), None)

    world.run(wander)


def test_erasure_reaches_packed_states_and_those_that_later_ones_hide(world):
    begin(world, turns=3)
    pack_and_forget(world)
    assert all(world.send(GM, r.Undo()) for _ in range(6))
    assert all(world.send(GM, r.Add("Other", "minion wounds 4")) for _ in range(6))
    traces = (b"Ranasgun", b"%d" % PLAYERS[0].id)
    world.run(erasure.drop_user, PLAYERS[0].id)
    assert all(trace in world.on_disk() for trace in traces)
    world.erase(PLAYERS[0])
    assert not any(trace in world.on_disk() for trace in traces)
    assert all(world.send(GM, r.Undo()) for _ in range(6))


def test_the_search_for_traces_finds_a_packed_value_that_was_deleted_but_not_overwritten(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "x.db", isolation_level=None)) as db:
        db.executescript("PRAGMA secure_delete = OFF; CREATE TABLE t (value)")
        db.executemany("INSERT INTO t VALUES (?)", [(packing.pack(b"Zyx " * 50),), (1,)])
        db.execute("DELETE FROM t WHERE rowid = 1")
    assert b"Zyx " * 50 in in_files([path]) and b"Zyx " * 50 not in path.read_bytes()


def test_a_damaged_pack_spoils_only_its_encounter_and_is_erased_whole(world):
    begin(world)
    pack_and_forget(world)
    world.run(lambda db: db.execute("UPDATE packs SET data = substr(data, 1, length(data) - 9)"))
    assert world.wait(world.channels.get(world.channel)).unreadable
    assert b"Ranasgun" in world.on_disk()
    world.erase(PLAYERS[0])
    assert b"Ranasgun" not in world.on_disk()
    assert world.send(GM, r.Begin(universe="exodus"))


async def test_an_upgraded_database_is_packed_and_gives_space_back(tmp_path):
    store = Store(copy_database(tmp_path), 0)
    before = disk.size_of(store.path)
    await store.open()
    upgraded = disk.size_of(store.path)
    assert upgraded < before and await store._database.run(count, "snapshots") == 0
    await store.documents.save_setting("large", "Zyx" * 3_000_000)
    await store.maintain(0)
    assert disk.size_of(store.path) > 9_000_000
    await store.documents.save_setting("large", "")
    await store.maintain(time.time())
    await store.documents.save_setting("large", "small")
    assert disk.size_of(store.path) <= upgraded and disk.size_of(store.path, "-wal") <= 5_000_000
    await store.close()


def work_done(world, act):
    """In instructions of SQLite's virtual machine."""
    ticks = []
    world.run(lambda db: db.set_progress_handler(lambda: ticks.append(1), 1))
    world.channels.forget(world.channel)
    act()
    world.run(lambda db: db.set_progress_handler(None, 1))
    return len(ticks)


def test_lookups_cost_the_same_on_a_long_log(world):
    rana, kael = PLAYERS

    def look_up(later_rolls):
        world.channel = channel = world.new_channel()
        fight = world.send(GM, r.Begin(universe="exodus")).step.id
        world.send(GM, r.End(sure=True))
        world.send(rana, r.Roll("yygpp", secret="gm"))
        for _ in range(later_rolls):
            world.send(kael, r.Roll("d6"))

        def act():
            assert world.send(rana, r.RevealRoll(1)) and world.send(rana, r.Amend("+1 boon", roll=1))
            assert world.run(steps.with_dice, channel, rana.id, 0, 10) and world.run(steps.with_dice, channel, 0, 0, 10)
            assert world.run(steps.latest_rolls, channel, rana.id, 10) and not world.step_of(10**6)
            assert len(world.run(steps.latest_of, channel, fight, 10)) == 2
            assert not world.send(GM, r.Undo(redo=True))

        return work_done(world, act)

    assert look_up(20) * 1.1 > look_up(400)
