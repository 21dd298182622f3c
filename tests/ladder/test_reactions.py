from datetime import UTC, date, datetime, timedelta
from statistics import median

import pytest

from games.ladder import reactions
from games.ladder.reactions import Week, graph_of, weeks_of
from games.matches.models import Match
from games.ratings.results import void
from games.replays.models import StoredReview
from games.rules import GAMES
from tests.support.matches import make_match, play, record_of
from tests.support.pages import seen
from tests.support.reviews import store_review

SPEED = GAMES["speed"]
MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
RANKS = "A23456789TJQK"


@pytest.fixture
def played(ada):
    def played(ended_at, like="medium", seat=0, reviewed=True):
        match = make_match(*((ada, 4), (4, ada))[seat])
        play(match, levels=((like, "level 4"), ("level 4", like))[seat])
        Match.objects.filter(pk=match.pk).update(ended_at=ended_at)
        if reviewed:
            store_review(match)
        return match

    return played


def recount(match, seat):
    """From the log alone: the time from having no card that fits, and then one, to laying a card."""
    found, since, could = [], None, False
    for (_, at, event), state in record_of(match).steps():
        if type(event).__name__ == "Played" and event.seat == seat and since is not None:
            found.append(at - since)
            since = None
        hand, tops = (state.board.held(seat), state.board.tops) if state.phase == "playing" else ((), ())
        can = any((RANKS.index(card[0]) - RANKS.index(top[0])) % 13 in (0, 1, 12) for card in hand for top in tops)
        since, could = (since if could else at) if can else None, can
    return found


def test_the_weekly_median_agrees_with_a_recount_of_the_logs(played, ada):
    sunday_night = MONDAY + timedelta(days=7, seconds=-1)
    slow = recount(played(MONDAY, "easy"), 0) + recount(played(sunday_night, "level 3", seat=1), 1)
    quick = recount(played(MONDAY + timedelta(weeks=1), "hard"), 0)
    assert min(len(slow), len(quick)) >= 3
    expected = [Week(date(2026, 3, 2), round(median(slow)), 2), Week(date(2026, 3, 9), round(median(quick)), 1)]
    assert weeks_of(ada, SPEED) == expected
    first, last = (f"{week.seconds:.2f}" for week in expected)
    page = seen("/players/ada/")
    assert f"from {first} seconds in the week of 2 March to {last} seconds in the week of 9 March 2026" in page
    assert f"Now {float(first) - float(last):.2f}&nbsp;s quicker" in page


def test_a_match_with_an_origin_a_void_and_one_taken_down_are_left_out(played, ada):
    _, with_origin, voided, taken_down = (played(MONDAY) for _ in range(4))
    Match.objects.filter(pk=with_origin.pk).update(origin={"kind": "guide"})
    Match.objects.filter(pk=taken_down.pk).update(has_replay=False)
    void(voided)
    assert [week.matches for week in weeks_of(ada, SPEED)] == [1]


def test_a_match_from_before_reviews_were_stored_is_queued_for_one(played, ada):
    match = played(MONDAY, reviewed=False)
    assert "The graph starts with" in seen("/ladder/", ada)
    assert StoredReview.objects.get().match == match


def test_only_the_latest_weeks_matches_and_seats_are_read(played, ada, monkeypatch):
    monkeypatch.setattr(reactions, "MATCHES_A_WEEK", 2)
    played(MONDAY - timedelta(weeks=12), reviewed=False)
    played(MONDAY - timedelta(weeks=11))
    played(MONDAY, reviewed=False)
    played(MONDAY)
    played(MONDAY)
    assert [week.matches for week in weeks_of(ada, SPEED)] == [1, 2]
    assert StoredReview.objects.count() == 3
    monkeypatch.setattr(reactions, "SEATS", 1)
    assert [week.matches for week in weeks_of(ada, SPEED)] == [1]


@pytest.mark.parametrize("times", [[0], [900], [900, 900], [2_400, 1_900, 650], [300, 3_600_000]])
def test_the_graph_holds_any_times_between_a_few_round_lines(times):
    graph = graph_of([Week(MONDAY.date() + timedelta(weeks=n * n), ms, 1) for n, ms in enumerate(times)])
    assert 2 <= len(graph.grid) <= 4
    assert [x for x, _ in graph.points] == {1: [50], 2: [0, 100], 3: [0, 25, 100]}[len(times)]
    (bottom, _), (top, _) = graph.grid[0], graph.grid[-1]
    for (_, height), ms in zip(graph.points, times, strict=True):
        assert 0 <= height <= 100
        assert top - (top - bottom) * height / 100 == pytest.approx(ms / 1000, abs=(top - bottom) / 1000)
