"""Tournaments on the front page and on profiles."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Player
from games.site.next_tournaments import offered_to
from games.tournaments import entries, services, standings
from games.tournaments.models import Entrant, Tournament
from tests.support.matches import make_player
from tests.support.moderation import done, make_moderator
from tests.support.pages import browser_of, words
from tests.support.tournaments import decide, direct, make_players, make_tournament

pytestmark = pytest.mark.django_db


@pytest.fixture
def boss():
    return make_player("boss", is_staff=True, is_superuser=True)


def listed(organiser, players=(), minutes_away=None, **terms):
    starts_at = minutes_away and timezone.now() + timedelta(minutes=minutes_away)
    return make_tournament(organiser, players, listed=True, starts_at=starts_at, **terms)


def text(path, viewer=None):
    return browser_of(viewer).get(path).text


def test_with_none_the_front_page_still_has_the_list_and_the_code():
    assert 'href="/tournaments/"' in text("/")
    assert 'action="/join/"' in text("/")


def test_nobodys_tournament_pushes_out_the_sites_own(boss, ada):
    running, soon = listed(ada, started=True), listed(ada, minutes_away=1)
    assert offered_to(None) == (None, [running, soon])
    weekly = listed(boss, minutes_away=9000, name="<i>Sunday</i>")
    assert offered_to(None) == (None, [weekly, running])
    assert offered_to(ada) == (running, [weekly])
    assert "&lt;i&gt;Sunday" in text("/")
    hour = listed(boss, minutes_away=10)
    assert offered_to(None) == (hour, [weekly])
    assert all(hour.get_absolute_url() in text(path) for path in ("/", "/lobby/tournaments/"))


def test_the_viewers_own_comes_first_and_to_them_alone(boss, ada, bob):
    hour, private = listed(boss, started=True), make_tournament(bob, [ada])
    assert offered_to(ada) == (private, [hour])
    assert offered_to(None) == (hour, [])
    entries.leave(private, ada)
    assert offered_to(ada) == (hour, [])


def test_only_what_can_be_joined_is_offered(boss, ada):
    listed(boss, make_players(3), format="round_robin", started=True)
    listed(boss, created_at=timezone.now() - timedelta(hours=2))
    listed(boss, taken_down=True)
    listed(make_player("program", kind=Player.Kind.BOT))
    services.end(listed(boss, started=True))
    services.end(listed(boss))
    assert offered_to(None) == (None, [])
    entries.remove(listed(boss, [ada]), ada)
    assert offered_to(ada) == (None, [])


def played(organiser, winner, loser, **terms):
    cup = make_tournament(organiser, [winner, loser], started=True, **terms)
    (match,) = direct(cup)
    decide(match, winner)
    services.end(cup)
    direct(cup)
    return cup, match


def test_a_profile_has_place_field_points_and_day_and_follows_a_void(ada, bob, eve):
    cup, match = played(eve, ada, bob, listed=True)
    page = text("/players/bob/")
    assert cup.get_absolute_url() in page
    assert all(part in page for part in ("2nd of 2", "0&nbsp;points", f"{cup.ends_at:%b %Y}", "in a tournament"))
    done(make_moderator("mia"), match, f"void:{match.pk}")
    assert "1st of 2" in words(text("/players/bob/"))


def test_an_unlisted_one_shows_to_its_players_and_to_staff(ada, bob, eve, boss):
    cup, _ = played(boss, ada, bob)
    for path in ("/players/ada/", "/players/ada/tournaments/"):
        assert [cup.pk in text(path, viewer) for viewer in (None, eve, ada, bob, boss)] == [False] * 2 + [True] * 3


def test_places_are_those_of_the_standings(ada):
    cup = make_tournament(ada, make_players(7))
    scores = [(4, 2), (4, 1), (4, 2), (0, 0), (9, 4), (3, 0), (8, 4)]
    for entrant, (points, wins) in zip(cup.entrants.order_by("pk"), scores, strict=True):
        cup.entrants.filter(pk=entrant.pk).update(
            points=points, wins=wins, status="removed" if points == 9 else "active"
        )
    counted = {
        entry.pk: (entry.place, entry.players) for entry in standings.with_places(cup.entrants.exclude(points=9))
    }
    assert counted == {entrant.pk: (place, 6) for place, entrant in standings.of(cup)}


def test_a_long_past_is_paged_and_adds_no_query(boss, ada):
    def add(count):
        for _ in range(count):
            cup = listed(boss, [ada])
            services.close(cup, Tournament.State.FINISHED)
        Entrant.objects.update(played=1)
        with CaptureQueriesContext(connection) as queries:
            shown = [text(path).count("1st of 1") for path in ("/", "/players/ada/", "/players/ada/tournaments/")]
        return len(queries), shown

    few, shown = add(1)
    assert shown == [0, 1, 1]
    assert add(22) == (few, [0, 5, 20])
    assert text("/players/ada/tournaments/?page=2").count("1st of 1") == 3
    assert "/players/ada/tournaments/" in text("/players/ada/")
