"""What one user can make the bot keep is bounded."""

import pytest

from bot.play import universes as rulesets
from bot.play.saved_data import Origin
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.saved_requests import ImportCharacters
from bot.rules.model.sheet import Library
from bot.store import beginnings, edits, erasure, group_checks, ledger, prompts, replies, universes
from bot.store.documents import Player
from bot.store.prompts import PRIVATE_SECONDS, Prompt
from tests.support.world import GM, PLAYERS

RANA, KAEL = PLAYERS
BEGIN, END = r.Begin(universe="exodus"), r.End(sure=True)


def column(world, query):
    return world.run(lambda db: [value for (value,) in db.execute(query)])


def prompt(world, id, actor=RANA, asked=False, **fields):
    world.run(prompts.create, id, 1, world.channel, Prompt(actor, **fields), 0)
    if asked:
        world.run(prompts.pass_to_gm, id)


def universe(name):
    return rulesets.ruleset(rulesets.built_in()["exodus"].game.universe.model_copy(update={"name": name}))


def test_a_previews_file_is_stored_once(world):
    preview, request = Prompt(RANA), ImportCharacters(text="Zyx" * 1000)
    for label in "abc":
        preview.offer(label, request)
    preview.offer("d", END)
    world.run(prompts.create, 1, 1, 1, preview, 0)
    assert column(world, "SELECT length(data) < 4000 FROM prompts") == [True]
    assert [world.run(prompts.get, 1, 1).chosen(index) for index in (2, 3)] == [("c", request), ("d", END)]


@pytest.mark.parametrize(("size", "kept"), [(0, prompts.MOST_KEPT), (2_000_000, 2)])
def test_a_users_oldest_prompts_give_way_but_not_their_asks_or_anyone_elses(world, size, kept):
    prompt(world, 1, KAEL)
    prompt(world, 2, asked=True)
    for id in range(10, 13 + kept):
        prompt(world, id, file="x" * size)
    assert column(world, "SELECT id FROM prompts ORDER BY id") == [1, 2, *range(13, 13 + kept)]
    with pytest.raises(Refusal, match="too old"):
        world.run(prompts.get, world.channel, 10)


def test_asks_are_bounded_too(world, monkeypatch):
    monkeypatch.setattr(prompts, "MOST_KEPT", 2)
    for id in range(1, 5):
        prompt(world, id, asked=True)
    assert column(world, "SELECT id FROM prompts ORDER BY id") == [3, 4]


def test_prompts_expire_by_themselves_but_an_ask_waits_while_its_fight_runs(world):
    fight = world.send(GM, BEGIN).step.id
    prompt(world, 1, fight=fight)
    prompt(world, 2, fight=fight, asked=True)
    for now, left in [(PRIVATE_SECONDS - 1, [1, 2]), (PRIVATE_SECONDS + 1, [2])]:
        world.wait(world.store.maintain(now))
        assert column(world, "SELECT id FROM prompts ORDER BY id") == left
    world.send(GM, END)
    world.send(GM, BEGIN)
    world.wait(world.store.maintain(PRIVATE_SECONDS + 1))
    assert not column(world, "SELECT id FROM prompts")


def test_a_token_goes_after_15_minutes_and_its_interaction_is_still_known(world):
    origin = Origin(RANA, 1, world.channel, interaction_id=55, token="secret")
    step = world.wait(world.service.apply(origin, r.Roll("d6"))).step
    for now, token in [(899, "secret"), (901, "")]:
        world.wait(world.store.maintain(now))
        assert world.run(replies.interaction, step.id) == (55, token)
    assert not column(world, "SELECT token FROM replies")


@pytest.mark.parametrize(
    ("limit", "most", "words"), [("MOST_A_DAY", 2, "begun 2"), ("BYTES_A_DAY", 300, "import over")]
)
def test_encounters_are_rationed_by_the_day(world, monkeypatch, limit, most, words):
    monkeypatch.setattr(beginnings, limit, most)
    begun = [world.send(GM, BEGIN, channel=world.new_channel()) for _ in range(6)]
    assert begun[0] and not begun[-1] and words in world.refusal
    assert len(column(world, "SELECT id FROM encounters")) == len(list(filter(None, begun)))
    assert world.send(RANA, BEGIN, channel=world.new_channel())
    world.service.now = lambda: beginnings.DAY + 1
    assert world.send(GM, BEGIN)
    world.wait(world.store.maintain(beginnings.DAY + 1))
    assert column(world, "SELECT user_id FROM beginnings") == [GM.id]


@pytest.mark.parametrize(("limit", "others_may"), [("USER_BYTES", True), ("SERVER_BYTES", False)])
def test_the_universes_that_encounters_bring_are_bounded(world, monkeypatch, limit, others_may):
    def bring(actor, name):
        return bool(world.send(actor, r.Begin(), channel=world.new_channel(), ruleset=universe(name)))

    assert bring(GM, "first")
    monkeypatch.setattr(universes, limit, column(world, "SELECT length(data) * 3 / 2 FROM universes")[0])
    assert not bring(GM, "second") and "different Universes" in world.refusal
    assert len(column(world, "SELECT digest FROM universes")) == 1
    assert bring(GM, "first") and bring(RANA, "third") == others_may


def test_a_universe_goes_with_the_last_server_or_encounter_that_uses_it(world):
    def install(guild, name):
        new = universe(name)
        change = lambda server: server.universes.update(own=new.digest)  # noqa: E731
        world.wait(world.saved_data.change_server(Origin(GM, guild, 1), change, new))

    def stored():
        digests = column(world, "SELECT digest FROM universes")
        return "".join(name for name in "abcd" if universe(name).digest in digests)

    for guild, name in [(1, "a"), (2, "a"), (1, "b"), (1, "c")]:
        install(guild, name)
    assert stored() == "ac"
    fight = world.send(GM, r.Begin(universe="own")).step.id
    install(1, "d")
    assert stored() == "acd"
    world.run(erasure.drop_encounter, fight)
    world.run(erasure.drop_server, 2)
    assert stored() == "d"


def test_the_history_of_harm_goes_with_its_character(world):
    world.save_characters()
    for _ in range(4):
        for actor, request in [(GM, BEGIN), (RANA, r.Join()), (GM, r.Adjust("Rana", wounds=2)), (GM, END)]:
            assert world.send(actor, request)
        assert world.send(RANA, r.Adjust("Rana", heal=True, wounds=1), channel=world.new_channel())
    assert len(world.run(ledger.of_user, RANA.id)) == 8 and world.sheets[RANA.id].wounds == 4
    assert world.send(GM, r.Undo()) and world.sheets[RANA.id].wounds == 2
    assert world.send(GM, r.Undo(redo=True)) and world.sheets[RANA.id].wounds == 4
    world.wait(world.saved_data.delete_character(Origin(RANA, 1, 1), RANA.id + 100))
    assert not world.run(ledger.of_user, RANA.id)


def test_saved_data_stops_growing_at_its_limit_but_can_always_shrink(world, monkeypatch):
    def save(*games):
        edit = lambda player: setattr(player, "libraries", dict.fromkeys(games, Library()))  # noqa: E731
        world.wait(world.saved_data.change(Player, RANA.id, edit))

    save("a", "b", "c")
    monkeypatch.setattr(edits, "DOCUMENT_BYTES", 1)
    with pytest.raises(Refusal, match="Delete some first"):
        save("a", "b", "c", "d")
    save("a", "b")


def test_only_an_askers_latest_roll_requests_are_followed(world, monkeypatch):
    monkeypatch.setattr(group_checks, "MOST_FOLLOWED", 2)
    world.send(GM, BEGIN)
    world.send(RANA, r.Join("Rana", stats="agility 2"))
    asked = [world.send(GM, r.CallForCheck("stealth")).step.id for _ in range(4)]
    assert column(world, "SELECT step_id FROM calls ORDER BY 1") == asked[2:]


def test_erasing_a_server_leaves_nothing_in_the_roll_index(world, monkeypatch):
    monkeypatch.setattr("bot.store.store.STEPS_PER_RANGE", 2)
    for actor in (RANA, KAEL) * 3:
        world.send(actor, r.Roll("yygpp"))
    assert world.send(RANA, r.Amend("+1 boon", roll=1))

    async def erase():
        async for ids in world.store.steps.id_ranges():
            await world.store.erasure.drop_steps(1, *ids)

    world.wait(erase())
    assert not column(world, "SELECT 1 FROM rolls UNION ALL SELECT 1 FROM rollers")
