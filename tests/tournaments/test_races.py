"""Things that really happen at once. Each has a thread, and a transaction that overlaps the others'."""

from collections import Counter
from functools import partial

import pytest
from django.db import connection
from django.utils import timezone

from games.lifecycle import operations
from games.matches.models import Match, Seat
from games.tournaments import director, entries, services
from games.tournaments.formats import FORMATS
from games.tournaments.models import Entrant, Pairing, Tournament
from games.tournaments.refusals import Refused
from tests.support.matches import is_dealt, play
from tests.support.races import together
from tests.support.tournaments import direct, make_players, make_tournament, players_of, table_of

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time: use --postgres"),
]

# In queries. The loser of a race changes with the head start, and so does the gap in which the other lands.
HEAD_STARTS = (-24, -12, -6, -3, 0, 3, 6, 12, 24)


def on(tournament, action, *arguments):
    """With its own copy of the tournament, as a request has. Gives the cause of a refusal."""
    own = Tournament.objects.get(pk=tournament.pk)

    def act():
        try:
            action(own, *arguments)
        except Refused as refusal:
            return refusal.cause
        return None

    return act


def race(head_start, first, second):
    def late(queries, action):
        for _ in range(queries):
            Tournament.objects.exists()
        return action()

    return together(partial(late, -head_start, first), partial(late, head_start, second))


def assert_in_step():
    """Everybody has one match at most, their entry names it, and no match lacks its pairing."""
    seats = list(Seat.objects.filter(match__status="running").values_list("player", "match"))
    assert sorted(seats) == sorted(Entrant.objects.exclude(match=None).values_list("player", "match"))
    assert set(Counter(player for player, _ in seats).values()) <= {1}
    assert not Match.objects.filter(pairing=None).exists()
    assert not Pairing.objects.filter(match__status="ended", first_points=None).exists()


@pytest.mark.parametrize(("kind", "pairings"), [("arena", 4), ("round_robin", 28)])
def test_three_directors_pair_everybody_once(ada, kind, pairings):
    tournament = make_tournament(ada, make_players(8), started=True, format=kind)
    together(*(on(tournament, director.run) for _ in range(3)))
    assert (Match.objects.count(), Pairing.objects.count()) == (4, pairings)
    assert_in_step()


def test_two_directors_start_a_round_robin_once(ada):
    tournament = make_tournament(ada, make_players(4), format="round_robin", starts_at=timezone.now())
    together(on(tournament, director.run), on(tournament, director.run), on(tournament, services.start))
    assert (Match.objects.count(), Pairing.objects.count()) == (2, 6)


def test_two_directors_make_up_for_an_outage_once(ada):
    tournament, outage = make_tournament(ada, started=True), 100 * director.OUTAGE
    Tournament.objects.update(ticked_at=tournament.ticked_at - outage)
    together(on(tournament, director.run), on(tournament, director.run))
    assert (Tournament.objects.get().ends_at - tournament.ends_at) // outage == 1


def test_two_tournaments_that_reach_for_one_person_give_them_one_match(ada, bob, eve):
    together(*(on(make_tournament(ada, [ada, rival], started=True), director.run) for rival in (bob, eve)))
    assert Match.objects.count() == 1
    assert_in_step()


def test_the_last_places_are_given_once(ada, monkeypatch):
    monkeypatch.setitem(FORMATS, "arena", FORMATS["arena"]._replace(most=3))
    tournament = make_tournament(ada, [ada])
    refusals = together(*(on(tournament, entries.join, player) for player in make_players(6)))
    assert (Counter(refusals), tournament.entrants.count()) == ({None: 2, "full": 4}, 3)


def test_an_organisers_last_tournament_is_set_up_once(ada):
    for _ in range(services.MAX_UNFINISHED - 1):
        last = make_tournament(ada)
    refusals = together(*(on(last, lambda own: services.set_up(services.copy_of(own))) for _ in range(3)))
    assert Counter(refusals) == {None: 1, "too_many_unfinished": 2}


def test_whoever_joins_as_a_round_robin_starts_has_every_fixture_or_is_refused(ada):
    players = make_players(3)
    for head_start in HEAD_STARTS:
        tournament = make_tournament(ada, players, format="round_robin")
        refusal, _ = race(head_start, on(tournament, entries.join, ada), on(tournament, services.start))
        assert (refusal, tournament.entrants.count(), tournament.pairings.count()) in ((None, 4, 6), ("started", 3, 3))
        services.stop(tournament)


@pytest.mark.parametrize("going", [entries.leave, entries.remove])
def test_whoever_goes_as_they_are_paired_keeps_nobody_waiting(ada, bob, going):
    for head_start in HEAD_STARTS:
        tournament = make_tournament(ada, [ada, bob], started=True)
        race(head_start, on(tournament, director.run), on(tournament, going, bob))
        assert not Match.objects.filter(status="running").exists()
        stayer = tournament.entrants.get(player=ada)
        assert (stayer.status, stayer.points) == ("active", 2 * tournament.pairings.count())
        assert_in_step()
        services.stop(tournament)


def test_an_end_as_two_are_paired_leaves_no_match_in_a_finished_tournament(ada, bob):
    for head_start in HEAD_STARTS:
        tournament = make_tournament(ada, [ada, bob], started=True)
        ending = on(tournament, lambda own: (services.end(own), director.run(own)))
        race(head_start, on(tournament, director.run), ending)
        assert len(direct(tournament)) == (tournament.state == "running")
        services.stop(tournament)
        assert_in_step()


@pytest.mark.parametrize("ending", [services.end, services.stop])
def test_an_end_as_a_match_ends_counts_its_result_once(ada, bob, ending):
    for head_start in HEAD_STARTS:
        tournament = make_tournament(ada, [ada, bob], started=True, rated=True)
        play(match := direct(tournament)[0], is_dealt)
        both = on(tournament, lambda own: (ending(own), director.run(own)))
        resigned, _ = race(head_start, partial(operations.resign, match, bob.pk), both)
        assert (direct(tournament), tournament.is_over) == ([], True)
        assert [row[1:] for row in table_of(tournament)] == [("ada", 2 * resigned, resigned, 1), ("bob", 0, 0, 1)]
        assert_in_step()


def test_leaving_a_round_robin_as_ones_match_ends_loses_only_the_rest(ada):
    players = make_players(3)
    for head_start in HEAD_STARTS:
        tournament = make_tournament(ada, players, started=True, format="round_robin", rated=True)
        play(match := direct(tournament)[0], is_dealt)
        leaver, loser = players_of(match)
        leaving = on(tournament, lambda own, player: (entries.leave(own, player), director.run(own)), leaver)
        race(head_start, partial(operations.resign, match, loser.pk), leaving)
        direct(tournament)
        assert tournament.entrants.values_list("status", "points", "played").get(player=leaver) == ("withdrawn", 2, 2)
        assert_in_step()
        services.stop(tournament)


def test_leaving_as_the_opponent_forfeits_ends_the_match_once(ada, bob):
    for head_start in HEAD_STARTS:
        tournament = make_tournament(ada, [ada, bob], started=True)
        [match] = direct(tournament)
        race(head_start, partial(operations.resign, match, ada.pk), on(tournament, entries.leave, bob))
        assert sorted(row[2:] for row in table_of(tournament)) == [(0, 0, 1), (2, 1, 1)]
        assert_in_step()
        services.stop(tournament)
