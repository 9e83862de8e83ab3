import pytest

from bot.rules.encounter.projection import TABLE, project
from bot.rules.encounter.resolution import Actor, Context
from bot.rules.engine import history
from bot.rules.engine.resolver import resolve
from bot.rules.model import requests as r
from bot.rules.model.events import Harmed, TurnEnded, Undone
from bot.rules.model.outcomes import Edited, Happened
from bot.rules.model.reasons import Obstacle
from bot.rules.model.rulings import Decided, Overruled
from bot.rules.narrative.facts import Spent
from tests.support.fight import GM, KAEL, RANA, Events, exodus

DAN, ADMIN = Actor(4, "Dan"), Actor(5, "Admin", manages_server=True)


def test_the_gm_hears_every_objection_at_once_and_overrules_them():
    fight = exodus(range="extreme")
    shot = r.Attack("Raider 1", target="Rana")
    reasons = fight.objections(GM, shot)
    assert [reason.kind for reason in reasons] == ["player_slot", "out_of_range"]
    events = fight.overruled(GM, shot)
    assert [event.reason for event in events.all(Overruled)] == reasons
    assert events.roll.target.name == "Rana" and not fight.state.acting


def test_the_gm_may_allow_a_player_a_second_action():
    fight = exodus()
    shot = r.Attack(target="Raider 1")
    fight.do(RANA, shot)
    events = fight.overruled(RANA, shot)
    assert events.one(Overruled) == Overruled(Obstacle("action_used", fight["Rana"].mention), user=GM.id, by="GM")
    assert (events.roll.who.name, events.roll.target.name) == ("Rana", "Raider 1")


def test_an_edit_can_drop_an_adversary_and_its_numbers_stay_private():
    fight = exodus()
    events = fight.do(GM, r.Adjust("Raider 1", wounds=5), r.Edit("Raider 1", "wounds 5", name="Chief", round=7))
    assert fight["Chief"].down and fight.state.round == 7
    public = Events(project(events, TABLE))
    assert public.one(Happened) == Happened("down", who=fight["Chief"].ref)
    assert events.one(Edited).typed == ["wounds 5"] and not public.all(Edited)


def test_the_gm_reorders_slots():
    fight = exodus()
    fight.do(GM, r.Reorder(3, 2))
    assert [slot.side for slot in fight.state.slots] == ["player", "player", "gm", "gm"]


def test_a_co_gm_has_the_gms_powers_until_removed():
    fight = exodus()
    fight.do(GM, r.NameGm(DAN.id, "Dan"))
    fight.do(DAN, r.Add("Wolf"))
    assert fight["Wolf"].side == "gm"
    fight.do(GM, r.NameGm(DAN.id, "Dan", remove=True))
    assert "Only the GM" in fight.refused(DAN, r.Add("Wolf")).message


def test_someone_who_manages_the_server_can_take_over():
    fight = exodus()
    assert fight.do(ADMIN, r.TakeOver()).one(Decided).kind == "takes_over"
    assert fight.state.gms == [GM.id, ADMIN.id]


def test_ending_asks_first():
    fight = exodus()
    (sure,) = fight.choices(GM, r.End())
    fight.do(GM, sure)
    assert fight.state.phase == "ended"
    assert "no encounter" in fight.refused(RANA, r.Claim()).message


def test_healing_the_unhurt_is_told_as_no_recovery():
    healed = exodus().do(RANA, r.Adjust("Rana", heal=True, wounds=5)).one(Harmed)
    assert (healed.amount, healed.healing) == (0, True)


@pytest.mark.parametrize(
    ("actor", "asked", "words"),
    [
        (GM, r.Begin(), "already under way"),
        (GM, r.Reorder(5, 1), "from 1 to 4"),
        (GM, r.NameGm(GM.id, "GM", remove=True), "from 1"),
        (DAN, r.TakeOver(), "Manage Server"),
        (RANA, r.End(), "Only the GM"),
        (GM, r.Adjust("Rana", wounds=-3), "Amounts run from 1"),
        (GM, r.Adjust("Rana"), "how much"),
        (RANA, r.Attack(target="Raider 1", range="nearby"), "Choose Engaged"),
        (RANA, r.Attack(target="Rana"), "themselves"),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(actor, asked, words):
    assert words in exodus().refused(actor, asked).message


def amended(fight, steps, modifiers):
    """Plays the steps, then has the GM add dice to the first roll among them."""
    base, number, played = fight.state, fight.last_roll + 1, []
    for actor, request in steps:
        fight.step += 1
        done = resolve(fight.game, fight.state, request, Context(actor, fight.dice, fight.step, 0, fight.last_roll))
        replay = history.Replay(
            r.encode_request(done.request), actor, fight.step, fight.last_roll, done.tape,
            ended=history.turns_ended(done.events), told_by=fight.step,
        )  # fmt: skip
        played.append(replay)
        fight.state, fight.last_roll = done.state, done.last_roll
    context = Context(GM, fight.dice, fight.step + 1, last_roll=fight.last_roll)
    done = history.amend(fight.game, base, played, history.Correction(number, modifiers, by_gm=True), context)
    fight.state = done.state
    return Events(done.events)


@pytest.mark.parametrize(("banes", "wounds"), [(1, 4), (2, 0)])
def test_a_forgotten_die_keeps_the_faces_and_the_later_steps_and_works_it_out_again(banes, wounds):
    fight = exodus()
    fight.dice.load(mastery=["SB"], ability=["SB"], trial=["N"], bane=["F", "F"])
    steps = [(RANA, r.Attack(target="Raider 1")), (RANA, r.Spend("setup")), (RANA, r.Act(do="cover"))]
    events = amended(fight, steps, f"+{banes} bane")
    assert events.roll.number == 5
    assert events.roll.result.faces == {"mastery": ["SB"], "ability": ["SB", ""], "trial": ["N"], "bane": ["F"] * banes}
    assert events.one(Spent).amount == 1 and not events.all(Undone)
    assert (fight["Raider 1"].harm.wounds, fight["Rana"].cover, len(fight["Kael"].effects)) == (wounds, 1, 1)


def test_an_amendment_never_replays_a_step_on_someone_else():
    fight = exodus(raider="wounds 3")
    fight.do(GM, r.Reorder(3, 1))
    fight.do(KAEL, r.EndTurn())
    steps = [(RANA, r.Attack(target="Raider 1", end=True)), (GM, r.EndTurn()), (GM, r.EndTurn())]
    taken_back = amended(fight, steps, "+9 success").one(Undone)
    assert taken_back.why == "unfit" and Events(taken_back.events).one(TurnEnded).who.name == "Raider 1"
    assert fight.state.round == 2 and not fight["Rana"].acted and not fight["Kael"].acted
