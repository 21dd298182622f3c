from dataclasses import replace
from itertools import count

import pytest

from games.engine.events import Ended
from games.engine.simulate import simulate
from games.lifecycle import operations
from games.moderation import patterns, watch
from games.moderation.models import Action, Case, Sample, Signal
from games.rules import GAMES
from tests.bench.signals import plan
from tests.support.matches import follow_up, make_match, play
from tests.support.moderation import done, read


def fired(timing):
    game = replace(GAMES["speed"], bot=plan)
    records = [simulate(game, levels=(timing, "fast"), key=key) for key in range(12)]
    samples = [patterns.measure(game, record.options, record.entries)[0] for record in records]
    return {kind for kind, look_for in patterns.PATTERNS.items() if look_for(samples)}


@pytest.mark.parametrize(("timing", "expected"), [("fast", set()), ("instant", {"quick"}), ("fixed", {"even"})])
def test_reactions_tell_a_script_from_a_modelled_person(timing, expected):
    assert fired(timing) == expected


def test_a_few_quick_reactions_are_not_enough():
    assert not any(look_for([Sample(reactions=[50] * 39)]) for look_for in patterns.PATTERNS.values())


@pytest.fixture
def forfeit(ada, bob):
    """Bob loses, straight after the deal unless told when."""
    seeds = count()

    def forfeit(reason, until=lambda state: state.phase == "playing", **terms):
        match = make_match(ada, bob, **{"seed": next(seeds)} | terms)
        play(match, until=until, levels=("hard", "medium"))
        operations.act(match, lambda state: [Ended(0, reason)])
        follow_up()
        return match

    return forfeit


def test_timeouts_open_a_case_with_their_replays_and_sanction_nobody(mia, bob, forfeit):
    matches = [forfeit("timeout") for _ in range(patterns.TIMEOUTS - 1)]
    assert not Case.objects.exists()
    matches.append(forfeit("timeout"))
    case = Case.objects.get(player=bob)
    page = read(mia, case)
    assert all(f"/matches/{match.id}/replay/" in page for match in matches)
    assert not Action.objects.exists()
    done(mia, case, "dismiss")
    forfeit("timeout")
    assert Case.objects.count() == 1, "what has been judged is not brought up again"


def test_feeding_names_who_gains_and_its_matches_can_be_voided_together(mia, ada, bob, forfeit):
    matches = [forfeit("resigned", rated=True) for _ in range(patterns.GIFTS)]
    signal = Signal.objects.get()
    assert (signal.kind, signal.case.player, signal.beneficiary) == ("feeding", bob, ada)
    done(mia, signal.case, "warn", also=[f"void:{match.id}" for match in matches])
    assert ada.standings.get(game="speed").rating == 1500


def test_resigning_when_well_behind_gives_nothing_away(bob, forfeit):
    def well_behind(state):
        return state.board and not state.board.reserves[0] and len(state.board.reserves[1]) >= 4

    match = forfeit("resigned", until=well_behind, seed=2, rated=True)
    match.refresh_from_db()
    assert match.reason == "resigned"
    assert not Sample.objects.get(player=bob).gave_away


def test_a_fault_while_looking_does_not_undo_the_result(forfeit, monkeypatch, caplog):
    monkeypatch.setattr(watch.patterns, "measure", None)
    match = forfeit("resigned")
    match.refresh_from_db()
    assert match.winner == 0
    assert f"samples of match {match.id} failed" in caplog.text
