"""A step that is on disk reaches the table, whatever happens to its reply."""

import discord

from bot.playground.transcript import text_of

CALLBACK, POST, EDIT = "/interactions/*/callback", "/channels/*/messages", "/channels/*/messages/*"


def count(table, words):
    return sum(words in text_of(message) for message in table.seen("Kael"))


async def test_a_failed_reply_is_posted_to_the_channel(table):
    table.env.inject_error("POST", CALLBACK, status=404, code=10062)
    await table.server.member("Rana").slash(table.channel, "roll", dice="2d6")
    assert count(table, "Roll #1") == 1


async def test_delivery_is_retried_until_discord_is_back(table):
    table.env.inject_error("POST", CALLBACK, status=503)
    table.env.inject_error("POST", POST, status=503, times=2)
    await table.server.member("Rana").slash(table.channel, "roll", dice="2d6")
    assert count(table, "#1") == 0
    await table.env.advance_time(3600)
    assert count(table, "#1") == 1


async def test_a_restart_delivers_the_step_its_card_and_the_tracker_once(table):
    await table.fight()
    for method, path in (("POST", CALLBACK), ("POST", POST), ("PATCH", "*")):
        table.env.inject_error(method, path, status=503, times=None)
    await table.server.member("Rana").slash(table.channel, "attack", target="Raider 1", end=True)
    table.env.backend.faults.clear()
    for _ in range(2):
        await table.server.restart()
        assert count(table, "Rana attacks Raider 1") == 1 and count(table, "[Raider 1] [Raider 2]") == 1
    assert "GM slot open" in table.tracker


async def test_another_message_with_buttons_is_not_taken_for_the_card(table):
    await table.fight()
    await table.play("GM: /request skill:stealth label:Sneak")
    for method, path in (("POST", CALLBACK), ("POST", POST), ("PATCH", "*")):
        table.env.inject_error(method, path, status=503, times=None)
    await table.server.member("Rana").slash(table.channel, "attack", target="Raider 1", end=True)
    table.env.backend.faults.clear()
    await table.server.restart()
    assert count(table, "Sneak") == 1 and "Raider 1" in table.offered


async def test_a_deleted_tracker_comes_back_pinned(table):
    await table.fight()
    await table.channel.pinned_messages()[0].delete()
    await table.play("Rana: /init claim")
    assert "Acting: Rana" in table.tracker


async def test_commands_sync_and_art_uploads_only_once(table):
    await table.server.restart()
    requests = [(request.method, request.path.rsplit("/", 1)[-1]) for request in table.env.http_requests]
    assert requests.count(("PUT", "commands")) == 1
    # The six symbols, and each distinct face in the rulings' table.
    assert requests.count(("POST", "emojis")) == 6 + 5 + 6 + 7 + 3 + 6 + 7


async def test_words_stand_in_until_the_art_is_there(table):
    table.env.backend.application_emojis.clear()
    table.env.inject_error("POST", "/applications/*/emojis", status=500)
    await table.server.restart()
    table.dice.load(mastery=["SB"])
    assert "Mastery: Success+Boon, blank · Trial: blank" in await table.play("Rana: /roll dice:yyp")
    await table.env.advance_time(3600)
    assert "(mastery_blank)" in await table.play("Rana: /roll dice:yyp")


def counted(table):
    return sum(request.path.startswith("/channels") for request in table.env.http_requests)


async def play_turns(table, turns, seconds_apart):
    for _ in range(turns):
        await table.env.advance_time(seconds_apart)
        await table.play("GM: /init next")


async def test_an_hour_of_live_play_takes_under_one_counted_request_a_turn(table):
    await table.fight()
    before = counted(table)
    await play_turns(table, 24, seconds_apart=150)
    assert counted(table) - before <= 24
    assert "Round 7" in table.tracker and count(table, "Adversaries") == 1
    assert sum(message.type is discord.MessageType.pins_add for message in table.channel.history()) <= 1


async def test_slow_play_keeps_its_tracker_where_it_is(table):
    await table.fight()
    (tracker,) = table.channel.pinned_messages()
    await play_turns(table, 6, seconds_apart=1200)
    assert [message.id for message in table.channel.pinned_messages()] == [tracker.id] and "Round 2" in table.tracker


async def test_a_muted_player_is_not_mentioned_by_an_edit_either(table):
    await table("Kael: /pings on:False")
    await table.fight(begin="pace:post")
    await table.play("Rana: [Rana]")
    edit = [request.json for request in table.env.http_requests if request.path.endswith("/callback")][-1]
    assert edit["type"] == 7 and edit["data"]["allowed_mentions"]["users"] == [table.server.member("Rana").id]
