import random
from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.engine.events import ABANDONED
from games.engine.simulate import simulate
from games.lifecycle import operations
from games.matches.models import Match, Seat
from games.monitoring import days, figures
from games.monitoring.plots import plot
from games.replays.records import store
from games.rules import GAMES
from tests.support.matches import is_dealt, make_match, make_player, played_match

MIDNIGHT = datetime(2030, 3, 10, tzinfo=UTC)


def ended(when, *seated):
    Match.objects.filter(pk=played_match(*seated).pk).update(ended_at=when)


@pytest.fixture
def set_time(monkeypatch):
    return lambda now: monkeypatch.setattr("django.utils.timezone.now", lambda: now)


def test_what_counts_as_a_match_and_as_a_player(ada, bob, eve):
    guest, programs = make_player("gus", kind="guest"), [make_player(name, kind="bot") for name in ("hal", "kitt")]
    for seated in [(ada, bob), (bob, ada), (guest, "easy"), (ada, programs[0]), programs]:
        played_match(*seated)
    # None of these counts, so neither does Eve.
    operations.act(make_match(eve, ada), lambda state: [ABANDONED])
    played_match(eve, "easy", until=is_dealt)
    make_match(eve, game="dash")
    store(simulate(GAMES["dash"]), imported=True, listed=False)
    store(simulate(GAMES["speed"]), imported=False, listed=True)
    Match.objects.exclude(ended_at=None).update(ended_at=MIDNIGHT)
    assert days.count(MIDNIGHT.date()) == (MIDNIGHT.date(), 3, 5)


def test_days_turn_at_midnight_in_utc_and_empty_ones_are_kept(ada, bob, set_time):
    ended(MIDNIGHT - timedelta(microseconds=1), ada, bob)
    ended(MIDNIGHT, ada, "easy")
    ended(MIDNIGHT - timedelta(days=29), bob, "easy")
    ended(MIDNIGHT - timedelta(days=29, microseconds=1), ada, "easy")
    set_time(MIDNIGHT + timedelta(hours=12))
    for _ in ("counted", "remembered"):
        latest = days.latest()
        assert [day[1:] for day in latest] == [(1, 1), *[(0, 0)] * 27, (2, 1), (1, 1)]
        assert (latest[0].date, latest[-1].date) == (date(2030, 2, 9), date(2030, 3, 10))


def test_a_plain_recount_agrees(ada, bob, eve, set_time):
    dice, sitters = random.Random(0), [ada, bob, eve, make_player("hal", kind="bot"), None, None]
    played = {}
    for _ in range(150):
        at, dealt = MIDNIGHT - timedelta(hours=dice.randrange(24 * 33)), dice.random() < 0.8
        match, pair = Match.objects.create(options={}, ended_at=at, has_replay=dealt), dice.sample(sitters, 2)
        for number, player in enumerate(pair):
            Seat.objects.create(match=match, number=number, player=player, is_bot=not player or player.is_bot)
        if dealt and any(pair):
            played.setdefault(at.date(), []).append(pair)
    set_time(MIDNIGHT)
    for day in days.latest():
        pairs = played.get(day.date, [])
        assert day[1:] == (len({player for pair in pairs for player in pair} & {ada, bob, eve}), len(pairs))


def test_a_day_is_counted_until_it_has_settled_and_then_no_more(ada, set_time, django_assert_num_queries):
    set_time(MIDNIGHT + timedelta(seconds=1))
    assert days.latest()[-2].matches == 0
    ended(MIDNIGHT - timedelta(seconds=1), ada, "easy")
    set_time(MIDNIGHT + days.SETTLED_AFTER)
    assert days.latest()[-2].matches == 1
    with django_assert_num_queries(1):
        assert days.latest()[-2].matches == 1


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by the size of its tables")
def test_no_figure_walks_the_sites_history(db):
    with CaptureQueriesContext(connection) as queries:
        days.today(), figures.running(), figures.follow_ups(), figures.reviews()
    steps = [row[3] for query in queries for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {query['sql']}")]
    # That table holds only what waits.
    assert [step for step in steps if step.startswith("SCAN")] == ["SCAN matches_followup"]
    for bounds in ("(ended_at>? AND ended_at<?)", "(match_id=?)", "(state=? AND priority=? AND since>?)"):
        assert any(bounds in step for step in steps), steps


@pytest.mark.parametrize(
    ("counts", "grid", "heights"),
    [
        ([0, 0], [0, 1], [0, 0]),
        ([1, 0], [0, 1], [100, 0]),
        ([3, 5], [0, 2, 4, 6], [50, 83.3]),
        ([1, 30_000], [0, 10_000, 20_000, 30_000], [1, 100]),
    ],
)
def test_bars_rise_from_zero_and_a_quiet_day_still_shows(counts, grid, heights):
    drawn = plot([(date(2030, 1, day), count) for day, count in enumerate(counts, 1)])
    assert [count for count, _ in drawn.grid] == grid
    assert [bar.height for bar in drawn.bars] == heights
