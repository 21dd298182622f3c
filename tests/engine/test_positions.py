import pytest
from msgspec.structs import replace

from games.engine import positions
from games.engine.events import Ended, Entry, TookOver
from games.engine.openings import DailyOrigin, ReplayOrigin
from games.engine.positions import NoPosition, opening_at
from games.engine.record import from_dict, to_dict
from games.engine.simulate import simulate
from games.engine.verify import verify
from games.rules import GAMES, find_game
from tests.support.table import Table

KINDS = [("speed", {}), ("speed", {"auto_draw": True, "jokers": True}), ("dash", {}), ("dash", {"jokers": True})]


def played(name, options, key="3"):
    return simulate(GAMES[name], options=options, levels=("medium", "medium"), key=key)


def cause(record, seq):
    with pytest.raises(NoPosition) as raised:
        opening_at(record, seq)
    return raised.value.cause


def taken_over(record, seq):
    table = Table(record.game.name, seed="77" * 32, **record.options)
    table.state = replace(table.state, opening=opening_at(record, seq).events)
    table.now = 500
    return table.deal()


def cards_of(state):
    view = state.game.visibility.view(state.board, "all")
    return [state.game.visibility.api_view(view), view.hands]


@pytest.mark.parametrize(("name", "options"), KINDS)
def test_every_step_from_the_deal_to_the_last_undecided_one_gives_a_valid_match(name, options):
    record = played(name, options)
    states = [state for _, state in record.steps()]
    dealt = next(seq for seq, _, event in record.entries if event.type == "dealt")
    last = len(record.entries)
    for seq in range(dealt, last - 1):
        table = taken_over(record, seq)
        # A joker's Target and a refill come with the event before them.
        whole = seq
        while record.entries[whole].event.type == ("drew" if options.get("auto_draw") else "target_replaced"):
            whole += 1
        assert cards_of(table.state) == cards_of(states[whole - 1])
        table.write(Ended(0, "resigned"))
        made = replace(table.record(), fairness=None, origin=ReplayOrigin(record.id, seq))
        assert verify(from_dict(to_dict(made), find_game)) == made
    assert [cause(record, seq) for seq in (0, dealt - 1, last - 1, last, last + 1)] == [
        "no_step",
        "before_deal",
        "decided",
        "decided",
        "no_step",
    ]


def test_a_jokers_reveal_brings_its_new_target():
    records = (played("dash", {"jokers": True}, str(key)) for key in range(50))
    record, seq = next((r, e.seq) for r in records for e in r.entries if e.event.type == "target_replaced")
    assert opening_at(record, seq - 1).events[-1].type == "target_replaced"


def test_a_match_that_was_resigned_can_be_played_on_from_its_end():
    record = played("speed", {})
    kept = record.entries[:20]
    resigned = replace(record, entries=(*kept, Entry(21, kept[-1].at, Ended(1, "resigned"))))
    assert opening_at(resigned, 21).events == opening_at(record, 20).events


def test_speed_counts_down_before_play_goes_on_and_times_only_what_follows():
    table = taken_over(played("speed", {}), 20)
    assert (table.log[-1].event, table.state.phase) == (TookOver(), "countdown")
    assert [event.type for event in table.after(3_000)] == ["restarted"]
    table.wait(700)
    table.write(Ended(0, "resigned"))
    assert table.state.played_ms == 700
    assert table.review().reactions == ((), ())


def test_moves_that_a_clock_made_in_the_original_are_held_against_nobody():
    table = Table("dash").deal()
    table.wait(120_000)
    assert table.state.strikes == (1, 1)
    table.write(Ended(0, "resigned"))
    assert taken_over(table.record(), len(table.log)).state.strikes == (0, 0)


def test_a_position_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(positions, "MAX_CARD_EVENTS", 10)
    assert cause(played("speed", {}), 30) == "too_long"


@pytest.mark.parametrize(
    ("written", "kind"),
    [({"kind": "daily", "date": "2026-12-26"}, DailyOrigin), ({"kind": "later"}, type(None)), ("here", type(None))],
)
def test_an_origin_that_is_not_understood_is_passed_over(written, kind):
    assert type(from_dict(to_dict(played("dash", {})) | {"origin": written}, find_game).origin) is kind
