from datetime import timedelta

import pytest
from django.utils import timezone

from games.accounts.models import Block
from games.tournaments import director, entries, rounds, services
from games.tournaments.models import Tournament
from tests.support.tournaments import decide, direct, make_players, make_tournament, players_of, table_of

pytestmark = pytest.mark.django_db


def run_out(tournament):
    Tournament.objects.filter(pk=tournament.pk).update(ends_at=timezone.now())


def test_matches_take_the_tournaments_terms(ada, bob):
    terms = {"game": "dash", "options": {"jokers": True, "timed": False}, "rated": True, "has_chat": False}
    tournament = make_tournament(ada, [ada, bob], started=True, **terms)
    [match] = direct(tournament)
    assert (match.game, match.options["jokers"], match.options["timed"]) == ("dash", True, True)
    assert (match.rated, match.has_chat, match.listed, match.tournament) == (True, False, False, tournament.id)


def test_winners_meet_winners_and_nobody_their_last_opponent(ada):
    tournament = make_tournament(ada, make_players(4), started=True)
    winners = set()
    for match in direct(tournament):
        winners.add(winner := players_of(match)[1])
        decide(match, winner)
    assert winners in [set(players_of(match)) for match in direct(tournament)]


def test_people_rest_after_a_match_and_programs_do_not(ada, bob):
    bots = make_players(2)
    for bot in bots:
        bot.kind = "bot"
        bot.save()
    for players, next_matches in (([ada, bob], 0), (bots, 1)):
        tournament = make_tournament(ada, players, started=True, admits_bots=True)
        decide(direct(tournament)[0], None)
        assert len(direct(tournament, after=0)) == next_matches


def test_a_latecomer_is_paired_and_a_paused_player_is_not(ada, bob, eve):
    tournament = make_tournament(ada, [ada, bob], started=True)
    entries.pause(tournament, bob)
    assert direct(tournament) == []
    entries.join(tournament, eve)
    assert [set(players_of(match)) for match in direct(tournament)] == [{ada, eve}]


def test_players_who_block_each_other_never_meet(ada, bob):
    Block.objects.create(blocker=bob, blocked=ada)
    assert direct(make_tournament(ada, [ada, bob], started=True)) == []


def test_a_person_in_two_tournaments_has_one_match_at_a_time(ada, bob, eve):
    one, other = (make_tournament(ada, [ada, rival], started=True) for rival in (bob, eve))
    [match] = direct(one)
    assert direct(other) == []
    decide(match, ada)
    assert len(direct(other)) == 1


def test_a_round_that_read_the_entrants_too_early_pairs_nobody_twice(ada, bob):
    tournament = make_tournament(ada, [ada, bob], started=True)
    stale = list(tournament.entrants.all())
    [match] = direct(tournament)
    rounds._seat(tournament, *stale)
    decide(match, ada)
    tournament.entrants.update(since=timezone.now())
    rounds._seat(tournament, *stale)
    assert tournament.pairings.count() == 1


@pytest.mark.parametrize("ending", [run_out, services.end])
def test_a_match_that_has_begun_is_finished_and_counts(ada, bob, ending):
    tournament = make_tournament(ada, [ada, bob], started=True)
    [match] = direct(tournament)
    ending(tournament)
    assert (direct(tournament), tournament.state) == ([match], "running")
    decide(match, bob)
    assert (direct(tournament), tournament.state) == ([], "finished")
    assert table_of(tournament) == [(1, "bob", 2, 1, 1), (2, "ada", 0, 0, 1)]


@pytest.mark.parametrize("outage", [timedelta(minutes=45), timedelta(hours=-2)], ids=["outage", "clock set back"])
def test_time_that_the_server_was_away_is_added(ada, bob, monkeypatch, outage):
    tournament = make_tournament(ada, [ada, bob], started=True)
    ends_at, later = tournament.ends_at, tournament.ticked_at + outage
    monkeypatch.setattr(timezone, "now", lambda: later)
    director.run_all()
    director.run_all()
    tournament.refresh_from_db()
    assert (tournament.is_pairing, tournament.ends_at, tournament.pairings.count()) == (True, ends_at + outage, 1)
