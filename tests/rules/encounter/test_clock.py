import pytest

from bot.rules.encounter import clock
from bot.rules.model import requests as r
from bot.rules.model.events import Alarm
from tests.support.fight import GM, KAEL, RANA, Fight
from tests.support.party import HOUR, party, ring


@pytest.mark.parametrize(("typed", "hours"), [("2 hours", 2), ("24h", 24), ("1d", 24)])
def test_a_turn_has_until_its_clock_runs_out(typed, hours):
    assert party(clock=typed).state.deadline == hours * HOUR


def test_a_clock_is_a_length_of_time():
    assert "days, hours or minutes" in party().refused(GM, r.Configure(clock="soon")).message


def test_a_whole_round_of_automatic_skips_pauses_for_the_gm():
    fight = Fight()
    fight.do(GM, r.Begin(clock="1d", auto_skip=True))
    fight.do(RANA, r.Join())
    fight.do(KAEL, r.Join())
    fight.do(GM, r.AddCondition("Rana", "Bleeding"), r.Start())
    alarms = [([(alarm.kind, alarm.users) for alarm in ring(fight).all(Alarm)], fight.now / HOUR) for _ in range(4)]
    assert alarms == [
        ([("reminder", [RANA.id, KAEL.id])], 18),
        ([], 24),
        ([("reminder", [KAEL.id])], 42),
        ([("paused", [GM.id])], 48),
    ]
    assert fight.state.options.paused and clock.due_at(fight.state) is None
    assert fight["Rana"].harm.wounds == 1
