from datetime import timedelta

import pytest
from django.utils import timezone

from games.accounts.models import Block
from games.tournaments import director, entries, services
from games.tournaments.refusals import Refused
from tests.support.tournaments import decide, direct, make_players, make_tournament, players_of, table_of


@pytest.fixture
def tournament(ada, bob, eve):
    return make_tournament(ada, [ada, bob, eve], format="round_robin", started=True)


def play_out(tournament):
    """The earlier name in the alphabet wins."""
    while matches := direct(tournament):
        for match in matches:
            decide(match, min(players_of(match), key=lambda player: player.name))


def test_everybody_meets_once_and_then_it_is_over(ada):
    tournament = make_tournament(ada, make_players(5), format="round_robin", started=True)
    play_out(tournament)
    assert tournament.state == "finished"
    assert table_of(tournament) == [(n + 1, f"pupil{x}", 8 - 2 * n, 4 - n, 4) for n, x in enumerate("abcde")]


def test_players_who_block_each_other_meet_without_chat(tournament, ada, bob):
    Block.objects.create(blocker=ada, blocked=bob)
    play_out(tournament)
    silent = [pairing.match for pairing in tournament.pairings.all() if not pairing.match.has_chat]
    assert [set(players_of(match)) for match in silent] == [{ada, bob}]


def test_five_minutes_paused_lose_the_remaining_matches(tournament, ada, bob):
    entries.pause(tournament, ada)
    decide(direct(tournament, after=0)[0], bob)
    direct(tournament, after=290)
    entries.pause(tournament, ada)
    assert tournament.state == "running"
    direct(tournament, after=10)
    assert tournament.state == "finished"
    assert table_of(tournament) == [(1, "bob", 4, 2, 2), (2, "eve", 2, 1, 2), (3, "ada", 0, 0, 2)]


def test_an_outage_is_no_part_of_a_pause(tournament, ada, monkeypatch):
    entries.pause(tournament, ada)
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    director.run_all()
    assert tournament.entrants.get(player=ada).status == "paused"


def test_two_who_both_withdraw_get_nothing_from_each_other(tournament, ada, bob):
    for player in (ada, bob):
        entries.leave(tournament, player)
    direct(tournament)
    assert table_of(tournament) == [(1, "eve", 4, 2, 2), (2, "ada", 0, 0, 2), (2, "bob", 0, 0, 2)]


def test_whoever_has_withdrawn_cannot_come_back(tournament, ada):
    entries.leave(tournament, ada)
    with pytest.raises(Refused) as refusal:
        entries.join(tournament, ada)
    assert refusal.value.cause == "started"


def test_ended_early_it_plays_out_what_has_begun_and_no_more(tournament):
    direct(tournament)
    services.end(tournament)
    play_out(tournament)
    assert (tournament.state, tournament.pairings.exclude(first_points=None).count()) == ("finished", 1)
