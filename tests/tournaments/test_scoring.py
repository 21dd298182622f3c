import pytest
from django.db import transaction

from games.accounts.personal_data import delete_account
from games.engine import clocks
from games.engine.events import Ready
from games.engine.state import stamp
from games.lifecycle import operations
from games.matches import log
from games.tournaments import entries, scoring
from tests.support.matches import is_dealt, play
from tests.support.tournaments import decide, direct, make_tournament, table_of


@pytest.fixture
def tournament(ada, bob):
    return make_tournament(ada, [ada, bob], started=True, listed=True)


@pytest.fixture
def match(tournament):
    return direct(tournament)[0]


def say_ready(match, player):
    operations.act(match, lambda state: [Ready(match.seats.get(player=player).number, "")])


def let_the_clock_act(match, late_by=0):
    state = log.current_state(match)
    at = clocks.next_clock(state).at + late_by
    operations.append(match.id, stamp(state, clocks.due_events(state, at, None), at))
    return at - state.idle_since


def outcome(tournament):
    return {one.player.name: (one.points, one.status) for one in tournament.entrants.all()}


def test_a_draw_is_a_point_each_and_a_shared_place(tournament, match):
    decide(match, None)
    assert table_of(tournament) == [(1, "ada", 1, 0, 1), (1, "bob", 1, 0, 1)]


def test_whoever_is_not_ready_in_a_minute_forfeits_and_is_paused(tournament, match, ada):
    say_ready(match, ada)
    assert let_the_clock_act(match) == 60_000
    assert outcome(tournament) == {"ada": (2, "active"), "bob": (0, "paused")}
    assert not match.seats.filter(aborted=True).exists()


def test_if_neither_is_ready_neither_scores(tournament, match):
    let_the_clock_act(match)
    assert outcome(tournament) == {"ada": (0, "paused"), "bob": (0, "paused")}


def test_resigning_before_the_deal_forfeits_however_long_one_has_waited(tournament, match, ada, monkeypatch):
    say_ready(match, ada)
    monkeypatch.setattr(operations.time, "time", lambda: match.created_at.timestamp() + 50)
    operations.resign(match, ada.pk)
    assert outcome(tournament) == {"ada": (0, "paused"), "bob": (2, "active")}


def test_nobody_forfeits_to_an_outage(tournament, match, ada):
    say_ready(match, ada)
    let_the_clock_act(match, late_by=600_000)
    assert log.current_state(match).phase == "paused"
    assert outcome(tournament) == {"ada": (0, "active"), "bob": (0, "active")}


def test_a_stopped_match_gives_nothing_and_pauses_nobody(tournament, match):
    operations.stop(match)
    assert outcome(tournament) == {"ada": (0, "active"), "bob": (0, "active")}


def test_a_match_in_which_nobody_moves_gives_nothing(tournament, match):
    play(match, is_dealt)
    operations.act(match, lambda state: [clocks.ABANDONED])
    assert [points for points, _ in outcome(tournament).values()] == [0, 0]


def test_points_stand_or_fall_with_the_result(tournament, match, ada, monkeypatch):
    monkeypatch.setattr(scoring, "_recount", lambda *ids, **about: 1 / 0)
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        play(match)
    match.refresh_from_db()
    assert (match.status, tournament.pairings.get().first_points) == ("running", None)


@pytest.mark.parametrize("way", ["leave", "remove", "delete"])
def test_going_before_the_deal_gives_the_opponent_the_match(tournament, match, bob, way):
    delete_account(bob) if way == "delete" else getattr(entries, way)(tournament, bob)
    left = {"leave": [(2, "bob", 0, 0, 1)], "remove": [], "delete": [(2, "Deleted player", 0, 0, 1)]}[way]
    assert table_of(tournament) == [(1, "ada", 2, 1, 1), *left]
    assert tournament.entrants.get(player=bob).status == ("removed" if way == "remove" else "withdrawn")


def test_a_match_that_was_dealt_counts_for_somebody_who_has_left(tournament, match, bob):
    play(match, is_dealt)
    entries.leave(tournament, bob)
    decide(match, bob)
    assert outcome(tournament) == {"ada": (0, "active"), "bob": (2, "withdrawn")}
