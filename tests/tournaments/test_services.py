from datetime import timedelta
from typing import get_args

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from games.accounts.guests import new_guest
from games.tournaments import director, entries, refusals, services
from games.tournaments.formats import FORMATS
from games.tournaments.models import Tournament
from tests.support.matches import make_player
from tests.support.tournaments import direct, make_tournament


def cause_of(call, *arguments, **terms):
    with pytest.raises(refusals.Refused) as refusal:
        call(*arguments, **terms)
    return refusal.value.cause


def sentence(cause):
    return render_to_string("tournaments/refusal.txt", {"cause": cause, "tournament": Tournament(format="arena")})


@pytest.mark.parametrize("cause", get_args(refusals.Cause))
def test_every_refusal_has_a_sentence(cause):
    assert sentence(cause).strip().endswith(".")


def test_an_organiser_has_limits_and_is_told_them(ada):
    made = [make_tournament(ada) for _ in range(services.MAX_UNFINISHED)]
    assert f" {services.MAX_UNFINISHED} " in sentence(cause_of(make_tournament, ada))
    for tournament in made:
        services.end(tournament)
    for _ in range(services.MAX_A_DAY - len(made)):
        services.end(make_tournament(ada))
    assert f" {services.MAX_A_DAY} " in sentence(cause_of(make_tournament, ada))
    ada.is_superuser = True
    assert make_tournament(ada).state == "open"


def test_who_may_not_join(ada, bob, eve, monkeypatch):
    monkeypatch.setitem(FORMATS, "arena", FORMATS["arena"]._replace(most=1))
    tournament = make_tournament(ada, [bob], rated=True)
    assert cause_of(entries.join, tournament, ada) == "full"
    assert cause_of(entries.join, tournament, new_guest()) == "needs_account"
    assert cause_of(entries.join, tournament, make_player("robby", kind="bot")) == "no_bots"
    entries.join(tournament, bob)
    entries.remove(tournament, bob)
    entries.leave(tournament, bob)
    assert cause_of(entries.join, tournament, bob) == "removed"
    entries.join(tournament, ada)
    services.end(tournament)
    assert cause_of(entries.join, tournament, eve) == "over"


def test_leaving_before_the_start_leaves_no_trace(ada):
    tournament = make_tournament(ada, [ada])
    entries.leave(tournament, ada)
    assert not tournament.entrants.exists()


def test_starting_twice_and_running_it_again_twice_do_it_once(ada, bob, eve):
    tournament = make_tournament(ada, [ada, bob, eve], format="round_robin", started=True, has_chat=False)
    services.start(tournament)
    assert tournament.pairings.count() == 3
    again = services.run_again(tournament)
    assert services.run_again(tournament) == again
    assert (again.state, again.format, again.has_chat, again.entrants.count()) == ("open", "round_robin", False, 0)
    assert again.code != tournament.code


def test_it_starts_by_itself_at_its_time_and_runs_its_full_length(ada, bob):
    due, later = (make_tournament(ada, starts_at=timezone.now() + timedelta(minutes=ahead)) for ahead in (-5, 5))
    director.run_all()
    for tournament in (due, later):
        tournament.refresh_from_db()
    assert (due.state, later.state) == ("running", "open")
    assert due.ends_at - due.ticked_at == timedelta(minutes=services.USUAL)


@pytest.mark.parametrize(("third_comes", "state"), [(True, "running"), (False, "cancelled")])
def test_a_round_robin_waits_a_while_for_its_third_player(ada, bob, eve, third_comes, state):
    tournament = make_tournament(ada, [ada, bob], format="round_robin", starts_at=timezone.now() - timedelta(hours=1))
    assert cause_of(services.start, tournament) == "too_few"
    director.run(tournament)
    assert tournament.state == "open"
    if third_comes:
        entries.join(tournament, eve)
    Tournament.objects.update(ticked_at=timezone.now() - director.LATEST_START)
    director.run(tournament)
    assert tournament.state == state


def test_one_that_is_never_started_lapses(ada):
    make_tournament(ada, created_at=timezone.now() - director.NEVER_STARTED)
    director.run_all()
    assert Tournament.objects.get().state == "cancelled"


def test_stopping_it_stops_its_matches(ada, bob):
    tournament = make_tournament(ada, [ada, bob], started=True)
    [match] = direct(tournament)
    assert [services.stop(tournament), services.stop(tournament)] == [True, False]
    match.refresh_from_db()
    assert (tournament.state, match.reason) == ("cancelled", "stopped")


def test_a_muted_players_tournament_is_not_listed(db):
    muted = make_player("loud", muted_until=timezone.now() + timedelta(hours=1))
    assert not make_tournament(muted, listed=True).listed
