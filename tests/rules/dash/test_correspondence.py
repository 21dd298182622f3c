import json

import pytest

from games.engine import clocks
from games.engine.clocks import AFTER_OUTAGE, DAY
from games.engine.events import ABANDONED, Ended, Extended
from games.engine.record import to_json
from games.engine.simulate import simulate
from games.engine.verify import verify
from games.rules import GAMES
from games.rules.dash.moves import TakeEdge
from tests.support.table import Table, dash

DASH = GAMES["dash"]
# Seat 0 wins the first three turns.
STRIPS = ("AS AC AD . . . . . . KC", ". . . . . . . . . .")


def types(events):
    return [event.type for event in events]


def at_an_edge():
    table = dash(STRIPS, correspondence=True)
    assert types(table.after(2_000)) == ["revealed"]
    return table


def test_the_option_is_listed_only_when_true():
    assert DASH.options({"correspondence": False}) == DASH.options({}) == {"jokers": False, "timed": True}
    for chosen in (False, True):
        record = verify(simulate(DASH, {"correspondence": chosen}))
        assert json.loads(to_json(record))["options"].get("correspondence") == (chosen or None)


def test_it_needs_timed_and_speed_has_none():
    with pytest.raises(ValueError, match="needs 'timed'"):
        DASH.options({"correspondence": True, "timed": False})
    with pytest.raises(ValueError, match="speed has no option 'correspondence'"):
        GAMES["speed"].options({"correspondence": True})


def test_ready_and_the_strip_may_each_take_a_day():
    assert Table("dash", correspondence=True).after(DAY) == [ABANDONED]
    assert types(Table("dash", correspondence=True).deal().after(DAY))[:2] == ["strip_set", "strip_set"]


def test_an_edge_may_take_a_day_and_a_move_of_ones_own_forgives_a_miss():
    table = at_an_edge()
    table.send(0, TakeEdge(1, "draw"))
    table.wait(2_000)
    assert table.after(DAY)[0].auto
    table.wait(2_000)
    assert table.scene(0).last_warning == (True, False)
    table.send(0, TakeEdge(3, "draw"))
    assert table.state.strikes == (0, 0)


def test_the_second_miss_in_a_row_loses():
    table = at_an_edge()
    assert table.scene(0).last_warning == (False, False)
    assert table.after(DAY)[0].auto
    table.wait(2_000)
    assert table.after(DAY) == [Ended(1, "timeout")]


def test_only_a_clock_that_ran_out_before_service_resumed_is_extended():
    table = at_an_edge()
    table.now += DAY + 60_000
    assert clocks.pause(table.state) == []
    assert types(clocks.due_events(table.state, table.now, table.dealer, served_for=60_001)) == ["edge_taken"]
    assert table.write(*clocks.due_events(table.state, table.now, table.dealer, served_for=59_999)) == [Extended(0)]
    assert table.after(AFTER_OUTAGE)[0].auto
    table.wait(2_000)
    assert table.scene(0).deadlines == (table.now + DAY, None)


@pytest.mark.parametrize("correspondence", [False, True])
def test_a_record_keeps_an_extension_only_where_there_can_be_one(correspondence):
    table = Table("dash", correspondence=correspondence)
    table.write(Extended(0))
    table.deal().write(Ended(0, "resigned"))
    assert (verify(table.record()).entries[1].event == Extended(0)) == correspondence
