import json

import pytest

from bot.playground.transcript import text_of
from tests.support.table import PISTOL, RANA

HOUR = 3600


async def party(table, begin, ranks=(4, 3, 2, 1)):
    """Rana, Kael, a wolf and Dan, in that order unless the ranks say otherwise."""
    await table.play(f"GM: /init begin {begin}")
    for name, rank in zip(("Rana", "Kael", "Wolf", "Dan"), ranks, strict=True):
        player = "" if name == "Wolf" else f"player:{name}"
        await table.play(f"GM: /init add name:{name} {player} result:{rank} success")
    await table.play("GM: /init start")


class Diary:
    """Who was pinged at which hour, on a clock that moves an hour at a time."""

    def __init__(self, table):
        self.table, self.hour, self.entries = table, 0, []

    def note(self):
        self.entries += [(self.hour, *names) for names in self.table.pings()[len(self.entries) :]]

    async def until(self, hour, *lines):
        self.note()
        while self.hour < hour:
            await self.table.env.advance_time(HOUR)
            self.hour += 1
            self.note()
        for line in lines:
            await self.table.play(line)
        self.note()

    async def down_until(self, hour):
        self.table.server.bot.turn_timers.stop()
        await self.table.env.advance_time((hour - self.hour) * HOUR)
        self.hour = hour
        await self.table.server.restart()
        await self.table.env.advance_time(1)


async def test_a_three_week_fight_pings_exactly_the_right_people_at_the_right_times(table):
    await table("GM: /init begin thread:True name:The long watch")
    (table.channel,) = table.channel.threads
    await table("GM: /init end")
    await table.play("GM: [End encounter]")
    await party(table, "pace:post clock:24h")
    diary = Diary(table)
    await diary.until(5, "Rana: /init next")
    await table.server.restart()
    await diary.until(20, "Kael: /init next")
    await diary.until(21, "GM: /init next")
    await diary.until(50, "GM: [Wait]")
    await diary.until(80, "GM: [Skip]")
    # The thread has been archived, and Dan comes back only to lend his character.
    table.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083)
    await diary.until(81, "Dan: /away lend to:Kael", "Rana: /init next", "Kael: /init next who:Kael", "GM: /init next")
    await table.channel.pinned_messages()[0].delete()
    await diary.until(82, "Kael: /init next", "GM: /init options auto_skip:True")
    await table("Rana: /pings on:False")
    await diary.down_until(200)
    await diary.until(203, "Kael: /init next who:Kael")
    await diary.until(300, "GM: /init options paused:True", "GM: /init next")
    await diary.until(21 * 24, "Dan: /away back", "Dan: /init next")
    assert diary.entries == [
        (0, "Rana", "Kael", "Dan"),  # two player slots open together, and any player can take either
        (18, "Kael", "Dan"),  # one reminder, for those who are left
        (20, "GM"),
        (21, "Dan"),
        (39, "Dan"),
        (45, "GM"),  # time is up, and the GM waits
        (68, "Dan"),
        (74, "GM"),  # time is up again, and the GM skips
        (80, "Rana", "Kael", "Dan"),
        (81, "GM"),
        (81, "Kael"),  # for Dan
        (82, "Rana", "Kael"),
        (200, "Kael"),  # after five days down: one reminder, six more hours, and Rana's pings are off
        (206, "GM"),  # Rana's turn is skipped
        (224, "GM"),  # the GM's own turn gets a reminder and no more
        (300, "Kael"),  # and a paused clock stays silent
        (504, "Kael", "Dan"),
    ]
    assert "Round 4" in table.tracker


async def test_the_clock_runs_in_real_time_and_its_alarms_do_not_block_undo(table):
    await party(table, "clock:2 hours")
    deadline = int(table.env.now().timestamp()) + 2 * HOUR
    assert f"<t:{deadline}:f>" in text_of(table.card)
    await table.play("Rana: /act do:aim")
    await table.env.advance_time(2 * HOUR)
    await table.refused("Rana: [Wait]", "Only the GM")
    await table.play("Rana: /undo")
    await table.refused("GM: [Act for them]", "What do they do")
    assert "GM acts for Kael" in await table.play("GM: [Kael]")


async def test_reserving_and_releasing_a_coming_slot(table):
    await party(table, "pace:post", ranks=(4, 2, 3, 1))
    await table.refused("Rana: [Reserve a later slot]", "Which")
    await table.play("Rana: [Slot 3 of 3]", "Dan: /init reserve", "Dan: /init reserve release:True")
    assert "Rana (reserved)" in table.tracker


async def test_lending_and_a_standing_order(table):
    await party(table, "")
    await table.play("Dan: /away lend to:Eve", "Kael: /away order order:Guard the door")
    await table.play("Rana: /init next")
    assert table.pings()[-1] == ["Kael", "GM", "Eve"]


async def test_the_recap_tells_what_happened_since_my_turn_with_links_and_what_i_can_do(table):
    await table.fight()
    await table.play("Rana: /attack target:Raider 1 end:True")
    table.dice.load(ability=["S"])
    shot = await table.play("GM: /attack target:Rana end:True")
    await table.play("Kael: /act do:aim", "Kael: /undo")
    recap = await table("Rana: /recap")
    link = next(message.jump_url for message in shot.messages if "HIT" in text_of(message))
    assert "Rana takes 5 Wounds" in recap.private and link in recap and "Waiting for Kael" in recap
    assert "Rana attacks" not in recap and "aims" not in recap
    assert "It is your turn" in await table("Kael: /recap")
    await table.play("Kael: [Aim]")


async def test_waiting_lists_only_the_fights_that_wait_on_me(table):
    await party(table, "name:First")
    table.channel = table.server.guild.create_text_channel("other")
    await party(table, "name:Second", ranks=(1, 1, 5, 1))
    mine, gms = await table("Rana: /waiting"), await table("GM: /waiting")
    assert "First" in mine and "Second" not in mine and "Second" in gms and "First" not in gms


async def test_a_roll_request_is_tapped_once_by_each_player_from_their_own_sheet(table):
    await table.fight()
    await table.refused("GM: /request skill:stealth difficulty:hrad", "hard")
    await table.play("GM: /request skill:stealth difficulty:hard modifiers:+1 bane label:Past the sentry")
    assert table.pings()[-1] == ["Rana", "Kael"]
    await table.server.restart()
    table.dice.load(ability=["S"])
    reply = await table.play("Rana: [Roll]")
    assert reply.pool == {"ability": 3, "trial": 3, "bane": 1}
    assert (
        f"Waiting for <@{table.server.member('Kael').id}>\n" in reply
        and "Rana makes a check · Stealth · SUCCESS" in reply
    )
    await table.refused("Rana: [Roll]", "already rolled")
    await table.refused("Dan: [Roll]", "other players")
    reply = await table.play("Kael: [Roll]")
    assert reply.pool["ability"] == 2 and "Everyone has rolled" in reply and len(table.pings()) == 2


async def test_outside_a_fight_whoever_asks_for_a_blind_check_may_read_it(table):
    await table.play("Dan: /request skill:perception secret:blind")
    assert "FAILURE" not in await table.play("Rana: [Roll]")
    await table.refused("Rana: [View]", "Only the GM")
    assert "FAILURE" in (await table("Dan: [View]")).private


async def test_narration_shows_with_the_name_and_portrait(table):
    await table(f"Rana: /character create name:Rana stats:{RANA} weapon:{PISTOL} portrait:https://example.com/r.png")
    await table.play("GM: /init begin", "Rana: /init join", "GM: /init add name:Wolf", "GM: /init start")
    said = (await table.play("Rana: /attack say:She draws without a word.")).messages[-1].embeds[0]
    assert (said.author.name, said.author.icon_url) == ("Rana", "https://example.com/r.png")
    assert said.description == "> She draws without a word."


async def test_the_dice_in_my_post_roll_once(table):
    rana = table.server.member("Rana")

    async def roll(member, post):
        return text_of((await member.context_menu(table.channel, "Roll my post", post)).response.message)

    post = await rana.send(table.channel, "I leap [[yyg hrad]] and swing [[2d6+1 damage]]")
    assert "Nothing was rolled" in await roll(rana, post)
    await rana.edit(post, "I leap [[yyg hard]] and swing [[2d6+1 damage]]")
    assert "your own post" in await roll(table.server.member("Kael"), post)
    rolled = await roll(rana, post)
    assert "#1" in rolled and "3 Trial (Hard)" in rolled and "#2" in rolled and "damage" in rolled
    await table.server.restart()
    assert "already been rolled" in await roll(rana, post)


async def test_the_log_keeps_a_trace_of_undone_and_secret_rolls(table):
    await table.fight()
    await table.play(
        "Rana: /attack target:Raider 1", "GM: /undo", "Rana: /roll dice:d6 secret:gm", *["Kael: /roll dice:d8"] * 12
    )
    log = await table("Kael: /log player:Rana")
    assert (
        "Rana attacks Raider 1" in log and "(undone)" in log and "Rana rolls in secret <t:" in log and "Kael" not in log
    )
    assert "1d6" in await table("Rana: /log player:Rana")
    await table("Kael: /log")
    assert "#5" in await table("Kael: [Older]")


async def test_the_story_can_be_had_after_the_end(table):
    await table.fight(begin="name:Ambush")
    await table.play("Rana: /attack target:Raider 1 say:Not today.")
    await table("GM: /init end")
    await table.play("GM: [End encounter]", "GM: /init begin name:Next")
    story = (await table.download("Kael: /init story fight:ambush")).decode()
    assert all(words in story for words in ("# Ambush\n", "## Round 1\n", "Not today.", "ends the encounter"))


async def test_an_export_imports_into_another_channel_and_play_goes_on(table):
    await party(table, "")
    await table.play("Rana: /move toward:Wolf", "GM: /condition add target:Wolf condition:Prone")
    exported = await table.download("GM: /init export")
    await table.refused("GM: /init import", "already under way", file=("e.json", exported))
    table.channel = table.server.guild.create_text_channel("other")
    await table("Eve: /init import", file=("e.json", b"\xef\xbb\xbf" + exported.replace(b"\n", b"\r\n")))
    imported, original = await table.export("Eve"), json.loads(exported)
    assert all(imported[key] == original[key] for key in ("round", "slots", "acting", "combatants", "universe"))
    assert "Engaged: Rana and Wolf" in table.tracker
    await table.play("Rana: [Attack]", "Rana: [End turn]", "Kael: /init next")


@pytest.mark.parametrize("ending", [["original", "moved", "forged"], ["moved", "forged", "original"], ["moved"]])
async def test_a_moved_fight_hands_back_all_the_harm_once_and_a_strangers_copy_none(table, ending):
    await table(f"Rana: /character create name:Rana stats:{RANA}")
    await table.play("GM: /init begin", "Rana: /init join", "GM: /damage target:Rana wounds:7")
    exported, fights = await table.download("GM: /init export"), {"original": ("GM", table.channel)}
    for gm, name, line in (
        ("GM", "moved", "/heal target:Rana wounds:2"),
        ("Eve", "forged", "/damage target:Rana wounds:4"),
    ):
        table.channel = table.server.guild.create_text_channel(name)
        fights[name] = gm, table.channel
        await table(f"{gm}: /init import", file=("e.json", exported))
        await table.play(f"{gm}: {line}")
    for gm, table.channel in map(fights.get, ending):
        await table(f"{gm}: /init end")
        await table.play(f"{gm}: [End encounter]")
    assert "Wounds 5/12" in await table("Rana: /character show")


async def test_a_borrower_answers_a_roll_request_for_both_and_misses_nothing_in_the_recap(table):
    await table.fight()
    await table.play("Kael: /away lend to:Rana", "GM: /request skill:stealth")
    assert table.pings()[-1] == ["Rana"] and "Waiting for" in await table.play("Rana: [Roll]")
    reply = await table.play("Rana: [Roll]")
    assert "Kael makes a check" in reply and "Everyone has rolled" in reply
    await table.play("Rana: /init next who:Rana", "GM: /attack target:Rana end:True", "Rana: /init next")
    assert "attacks Rana" in await table("Rana: /recap")


async def test_an_export_whose_summary_was_edited_is_refused(table):
    await party(table, "")
    edited = json.dumps(await table.export() | {"round": 9}).encode()
    table.go_to("other")
    await table.refused("GM: /init import", "round: this no longer matches", file=("e.json", edited))


@pytest.mark.parametrize("code", [10008, 30046, 50083])
async def test_a_tracker_that_cannot_be_edited_is_posted_anew(table, code):
    await table.fight()
    (old,) = table.channel.pinned_messages()
    table.env.inject_error("PATCH", f"/*/messages/{old.id}", status=400, code=code, times=None)
    await table.play("Rana: /init claim")
    assert "Acting: Rana" in table.tracker and old.id not in [message.id for message in table.seen("Rana")]


async def test_without_leave_to_pin_the_tracker_goes_on_unpinned_and_asks_only_once(table):
    table.env.inject_error("PUT", "/channels/*/messages/pins/*", status=403, code=50013, times=None)
    await table.fight()
    assert "Round 1" in text_of(table.seen("Rana")[0])
    assert sum("/pins/" in request.path for request in table.env.http_requests) == 1


async def test_a_thread_is_opened_only_for_an_encounter_that_can_begin(table):
    await table.refused("GM: /init begin thread:True clock:soon", "days, hours")
    table.env.inject_error("POST", "/channels/*/threads", status=403, code=50013)
    await table.refused("GM: /init begin thread:True", "Create Public Threads")
    assert not table.channel.threads
