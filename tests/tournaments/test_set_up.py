"""The form that sets a tournament up."""

from datetime import UTC, timedelta

import pytest
from django.utils import timezone

from games.rules import GAMES
from games.tournaments import services
from games.tournaments.models import Tournament
from tests.support.matches import make_player
from tests.support.pages import browser_of, seen
from tests.support.tournaments import make_tournament

pytestmark = pytest.mark.django_db

NEW = "/tournaments/new/"
FIELDS = {"game": "speed", "format": "arena", "minutes": "30", "start": "button"}


def set_up(organiser, **fields):
    return browser_of(organiser).post(NEW, FIELDS | fields)


def made(organiser, **fields):
    response = set_up(organiser, **fields)
    assert response.status_code == 302, response.context["form"].errors
    return Tournament.objects.get(pk=response.url.split("/")[2])


def in_days(days):
    return {"start": "time", "starts_at": f"{timezone.now() + timedelta(days=days):%Y-%m-%d}T09:30"}


@pytest.mark.parametrize("game", GAMES)
def test_it_has_the_games_own_options_but_is_always_timed_and_never_correspondence(ada, game):
    html = seen(NEW, ada)
    assert f'name="{game}-jokers"' in html
    assert "Timed" not in html
    assert "correspondence" not in html.split("<main")[1].split("</main")[0]
    tournament = made(ada, game=game, **{f"{game}-jokers": "on", f"{game}-correspondence": "on"})
    assert {name for name, chosen in tournament.options.items() if chosen} == {"jokers", "timed"}
    assert tournament.name == f"{GAMES[game].title} arena"


def test_a_name_is_cleaned_as_chat_is(ada):
    assert made(ada, name=" Class\u202e \n 5b\0").name == "Class 5b"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"name": "x" * 41}, "Keep the name to 40"),
        *[({"minutes": minutes}, "10 to 120 whole minutes") for minutes in ("", "9", "121", "1.5", "soon")],
        ({"game": "chess"}, "Select a valid choice"),
        ({"format": "swiss"}, "Select a valid choice"),
        ({"start": "time"}, "Pick the day and the time"),
        ({"start": "time", "starts_at": "0001-01-01T00:00", "time_zone": "Asia/Tokyo"}, "has passed"),
        ({"start": "time", "starts_at": "9999-12-31T23:59", "utc_offset": "-600"}, "within 30 days"),
        ({"start": "time", "starts_at": "2027-03-28T02:30", "time_zone": "Europe/Berlin"}, "The clocks change"),
    ],
)
def test_an_error_is_explained_and_loses_nothing(ada, fields, error):
    response = set_up(ada, **{"name": "Class 5b", "rated": "on", "speed-jokers": "on"} | fields)
    assert error in response.text
    assert not Tournament.objects.exists()
    assert f'value="{fields.get("name", "Class 5b")}"' in response.text
    assert 'id="id_rated" checked' in response.text
    assert 'id="id_speed-jokers" checked' in response.text


def test_what_does_not_apply_is_no_error(ada):
    tournament = made(ada, format="round_robin", minutes="7", starts_at="2001-01-01T00:00")
    assert (tournament.minutes, tournament.starts_at) == (None, None)


@pytest.mark.parametrize(
    ("zone", "offset", "in_utc"),
    [("Asia/Tokyo", "0", "00:30"), ("Mars/Olympus", "330", "04:00"), ("../\0", "9" * 30, "09:30"), ("", "", "09:30")],
)
def test_the_start_is_by_the_organisers_clock(ada, zone, offset, in_utc):
    tournament = made(ada, time_zone=zone, utc_offset=offset, **in_days(2))
    assert f"{tournament.starts_at.astimezone(UTC):%H:%M}" == in_utc


@pytest.mark.parametrize(("suffix", "offset"), [("", "1439"), ("-23:00", "")])
def test_an_offset_that_postgresql_would_refuse_is_stored_as_utc(ada, suffix, offset):
    fields = in_days(3)
    tournament = made(ada, **fields | {"starts_at": fields["starts_at"] + suffix, "utc_offset": offset})
    assert f"{tournament.starts_at:%H:%M}" == ("08:30" if suffix else "09:31")


def test_only_an_administrator_makes_one_recur(ada):
    boss, weekly = make_player("boss", is_superuser=True), {"repeats": "weekly", "time_zone": "Asia/Tokyo"}
    assert 'name="repeats"' not in seen(NEW, ada)
    assert not made(ada, **weekly, **in_days(2)).repeats
    tournament = made(boss, **weekly, **in_days(2))
    assert (tournament.repeats, tournament.time_zone) == ("weekly", "Asia/Tokyo")
    assert not made(boss, **weekly).repeats


def test_a_muted_player_lists_nothing_and_is_told_so(ada):
    ada.muted_until = timezone.now() + timedelta(days=1)
    ada.save()
    assert "While you are muted" in seen(NEW, ada)
    assert not made(ada, name="Rude", listed="on").listed


def test_a_refusal_keeps_what_was_typed(ada):
    for _ in range(services.MAX_UNFINISHED):
        make_tournament(ada)
    html = set_up(ada, name="One more").text
    assert "End one before" in html
    assert 'value="One more"' in html


def test_a_double_press_makes_one(ada):
    client = browser_of(ada)
    client.get(NEW)
    fields = FIELDS | {"csrfmiddlewaretoken": "token", "page_view": "1"}
    assert client.post(NEW, fields).url == client.post(NEW, fields).url == Tournament.objects.get().get_absolute_url()
