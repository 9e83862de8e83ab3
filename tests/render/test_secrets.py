import re

import pytest

from bot.render import card, record, refusals, roster, tracker
from bot.rules.encounter.projection import Viewer
from bot.rules.model import requests as r
from tests.support.fight import GM, KAEL, RANA, Fight, exodus
from tests.support.party import initiative, with_wyrm
from tests.support.shown import public, stored, text


def screens(fight):
    """The tracker and, if a turn is open, its card."""
    drawers = [tracker.tracker, card.card] if fight.state.window else [tracker.tracker]
    return "\n".join(text(draw(fight.game, fight.state)) for draw in drawers)


def as_rana_saw_it(game, script):
    """Each message and each change of the screens, then the record, without the numbers of rolls."""
    fight, steps, seen, rana = Fight(game), [], [], Viewer(RANA.id)
    for actor, request in script:
        before = fight.state and screens(fight)
        steps.append(stored(fight.do(actor, request)))
        seen += [text(message)] if (message := public(fight, steps[-1].events)) else []
        seen += [after] if (after := screens(fight)) != before else []
    universe, state = fight.game.universe, fight.state
    seen += record.recap_lines(universe, state, steps, rana)
    seen += [line for step in steps for line in record.log_lines(universe, state, step, rana)]
    return [re.sub("#[0-9]+", "#", each) for each in [*seen, record.Story(universe, state, rana).tell(steps)]]


@pytest.mark.parametrize("game", ["exodus", "d20"])
@pytest.mark.parametrize("pace", ["live", "post", "sides"])
@pytest.mark.parametrize("rank", [1, 3, 9])
def test_the_table_sees_the_same_with_a_lurker_and_without(game, pace, rank):
    unseen = None
    script = [
        (GM, r.Begin(pace=pace)),
        (GM, r.Add("Rana", player=RANA.id, result=initiative(game, 4))),
        (unseen, r.Add("Wolf", count=2, concealed=True, result=initiative(game, rank))),
        (GM, r.Add("Kael", player=KAEL.id, result=initiative(game, 2))),
        (GM, r.Add("Wolf", result=initiative(game, 2))),
        (GM, r.Start()),
        (unseen, r.AddCondition("Wolf 2", "Prone", amount=1)),
        (unseen, r.Check("stealth", who="Wolf 2")),
        *[(GM, r.EndTurn(name)) for name in ("Rana", "Kael", "Wolf")],
        (unseen, r.Move("Wolf 2", toward="Rana")),
        (GM, r.Add("Wolf", result=initiative(game, 1))),
        (unseen, r.Remove("Wolf 3")),
        (RANA, r.Attack(target="Wolf", close=True, end=True)),
        (KAEL, r.EndTurn()),
        (GM, r.Attack("all", target="Rana")),
    ]
    with_lurker = as_rana_saw_it(game, [(actor or GM, request) for actor, request in script])
    assert with_lurker == as_rana_saw_it(game, [(actor, request) for actor, request in script if actor])


def test_a_concealed_adversary_is_not_hinted_at_before_it_acts():
    fight = with_wyrm(weapon="Spit damage 1 range long")
    fight.do(RANA, r.EndTurn())
    assert "unseen" not in screens(fight)
    fight.do(GM, r.Attack("Wyrm", target="Rana"))
    assert "Someone unseen's turn" in screens(fight)
    fight.next_round()
    fight.do(GM, *[r.EndTurn()] * 4)
    assert "GM slot open: the GM" in screens(fight) and "[Claim]" in screens(fight) and "Wyrm" not in screens(fight)


def test_the_gm_is_told_that_a_lurker_is_early_and_a_reveal_names_it():
    fight = with_wyrm(weapon="Spit damage 1 range long")
    early = fight.refused(GM, r.Attack("Wyrm", target="Rana"))
    assert "has not come yet" in refusals.in_words(fight.game.universe, early).message
    assert "reveals Wyrm" in text(public(fight, fight.do(GM, r.Reveal("Wyrm"))))


def test_an_adversary_that_has_yet_to_lurk_adds_no_slot_to_the_tables_order():
    fight = exodus()
    fight.do(GM, r.Reveal("Raider 2", "conceal"))
    assert roster.order_line(fight.game, fight.state, gm=False) == "**▸ Player** › GM › Player"
