"""What is the same in every game: getting ready, resigning, pauses and holds."""

import pytest

from games.engine import clocks, codec, referee
from games.engine.events import ABANDONED, Aborted, Ended, Entry, Paused, Pinged, Ready, Resumed, Returned
from games.engine.moves import Refusal, Resign, SayReady
from games.engine.state import MatchState, evolve, stamp
from games.rules import GAMES
from tests.support.table import Table

MINUTE = 60_000


@pytest.fixture(params=GAMES)
def table(request):
    return Table(request.param)


def test_the_deal_waits_for_both(table):
    assert table.send(1, SayReady("ab")) == [Ready(1, "ab")]
    assert (table.send(1, SayReady("cd")), table.board) == (Refusal("not_now", "already_ready"), None)
    assert [event.type for event in table.send(0, SayReady(""))] == ["ready", "dealt"]


def test_either_nonce_changes_the_deal(table):
    deals = set()
    for nonces in [("a", "b"), ("b", "a"), ("a", "c"), ("c", "b")]:
        other = Table(table.game.name)
        other.send(0, SayReady(nonces[0]))
        deals.add(other.send(1, SayReady(nonces[1]))[-1])
    assert len(deals) == 4


def test_five_minutes_to_get_ready(table):
    table.wait(MINUTE)
    table.send(0, SayReady(""))
    assert table.after(4 * MINUTE) == [ABANDONED]


def test_no_clock_runs_until_both_seats_are_taken(table):
    assert clocks.next_clock(MatchState(table.game, table.state.options)) is None


def test_resigning_before_the_deal_abandons(table):
    assert table.send(0, Resign()) == [Aborted(0), ABANDONED]


def test_resigning_after_it_loses_even_in_a_pause(table):
    table.deal().write(Paused())
    assert table.send(0, Resign()) == [Ended(1, "resigned")]
    assert (table.send(1, Resign()), clocks.next_clock(table.state)) == (Refusal("not_now", "ended"), None)


def test_a_spectator_cannot_move(table):
    assert table.deal().send(None, Resign()) == Refusal("not_seated")


def test_a_clock_found_over_three_seconds_late_pauses_instead(table):
    due = clocks.next_clock(table.state).at
    assert clocks.due_events(table.state, due + 3_000, table.dealer) == [ABANDONED]
    assert clocks.due_events(table.state, due + 3_001, table.dealer) == [Paused()]


def test_a_pause_ends_when_both_are_back(table):
    table.deal().write(*clocks.pause(table.state))
    assert table.write(*clocks.mark_returned(table.state, [1])) == [Returned(1)]
    assert clocks.mark_returned(table.state, [1]) == []
    assert table.write(*clocks.mark_returned(table.state, [0, 1])) == [Returned(0), Resumed()]
    assert clocks.mark_returned(table.state, [0, 1]) == []


def test_or_after_a_minute_with_clocks_afresh(table):
    table.wait(4 * MINUTE)
    table.write(Paused())
    assert table.after(MINUTE) == [Resumed()]
    assert table.after(5 * MINUTE) == [ABANDONED]


def test_a_log_cannot_grow_for_ever(table):
    table.state = evolve(table.deal().state, Entry(clocks.MAX_EVENTS, 0, Pinged(0, 1)))
    assert table.wait(0) == [ABANDONED]


def test_time_never_falls_in_the_log(table):
    table.now = 500
    assert stamp(table.deal().state, [Paused()], now=400)[0].at == 500


@pytest.mark.parametrize(
    ("game", "far", "holds"),
    [("speed", 24, 0), ("speed", 25, 5), ("speed", 70, 50), ("speed", 900, 120), ("dash", 70, 0)],
)
def test_in_a_race_the_nearer_player_is_held_back(game, far, holds):
    table = Table(game)
    table.write(Pinged(0, 20), Pinged(1, far))
    assert (referee.lag_delay(table.state, 0), referee.lag_delay(table.state, 1)) == (holds, 0)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"type": "fly"}',
        '{"type": "ready", "nonce": "XY"}',
        '{"type": "ready", "nonce": "ab\\n"}',
        '{"type": "play", "pile": 2, "cards": ["7H"]}',
        '{"type": "play", "pile": true, "cards": ["7H"]}',
        '{"type": "play", "pile": 0, "cards": []}',
        '{"type": "play", "pile": 0, "cards": ["1H"]}',
        '{"type": "edge", "turn": 1, "kind": "from_hand", "slot": 0, "card": "7H"}',
        '{"type": "edge", "kind": "draw"}',
        pytest.param('{"type": "resign", "id": ' + "[" * 100_000, id="deep"),
        b"\xff",
        '"\ud800"',
    ],
)
def test_junk_is_no_move(table, text):
    assert codec.move_from_json(table.game, text) is None
