"""What the director takes for an outage, and what it does about one. tests/faults has real ones."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.engine import clocks
from games.matches import log
from games.tournaments import director, rounds
from games.tournaments.models import Tournament
from tests.support.matches import is_dealt, play
from tests.support.tournaments import direct, make_players, make_tournament

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("seconds_a_match", "added"), [(2, 0), (50, 200)], ids=["slow", "frozen"])
def test_a_long_round_is_an_outage_only_if_it_stood_still(ada, monkeypatch, seconds_a_match, added):
    now, seat = [timezone.now()], rounds._seat

    def seat_slowly(*arguments):
        seat(*arguments)
        now[0] += timedelta(seconds=seconds_a_match)

    monkeypatch.setattr(timezone, "now", lambda: now[0])
    monkeypatch.setattr(rounds, "_seat", seat_slowly)
    both = [make_tournament(ada, players, started=True) for players in (make_players(8), [])]
    director.run_all()
    director.run_all()
    ends = [Tournament.objects.get(pk=one.pk).ends_at - one.ends_at for one in both]
    assert (both[0].pairings.count(), ends) == (4, [timedelta(seconds=added)] * 2)


def test_an_outage_of_just_under_a_minute_leaves_the_whole_minute_to_say_ready(ada):
    tournament = make_tournament(ada, make_players(4), started=True)
    dealt, undealt = direct(tournament)
    play(dealt, is_dealt)
    for _ in range(2):
        Tournament.objects.update(ticked_at=timezone.now() - timedelta(milliseconds=clocks.READY_IN_TOURNAMENT - 1_000))
        director.run(tournament)
    assert clocks.next_clock(log.current_state(undealt)).does == "resume"
    assert [match.events.filter(type="paused").count() for match in (dealt, undealt)] == [0, 1]
