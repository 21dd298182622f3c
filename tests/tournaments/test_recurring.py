"""An administrator's series always has exactly one occurrence to come, at its usual hour."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from games.accounts.models import Player
from games.tournaments import director, recurring, services
from games.tournaments.models import Tournament
from games.tournaments.schedule import STEPS, next_start
from tests.support.matches import make_player
from tests.support.pages import browser_of, seen
from tests.support.races import together
from tests.support.tournaments import make_tournament

DAY = timedelta(days=1)
ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Nuuk", "Asia/Kathmandu"]


def local_starts(first, repeats, zone, count):
    starts = [datetime.fromisoformat(first).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)]
    while len(starts) <= count:
        starts.append(next_start(starts[0], repeats, zone, starts[-1]))
    return [start.astimezone(ZoneInfo(zone)).strftime("%d %H:%M%z") for start in starts[1:]]


@pytest.mark.parametrize(
    ("first", "repeats", "expected"),
    [
        ("2027-03-21 19:00", "weekly", ["28 19:00+0200", "04 19:00+0200"]),
        # That hour is skipped, and in October it comes twice.
        ("2027-03-27 02:30", "daily", ["28 03:30+0200", "29 02:30+0200"]),
        ("2027-10-30 02:30", "daily", ["31 02:30+0200", "01 02:30+0100"]),
    ],
)
def test_the_local_hour_is_kept_when_the_clocks_change(first, repeats, expected):
    assert local_starts(first, repeats, "Europe/Berlin", 2) == expected


@given(
    st.datetimes(datetime(2026, 1, 1), datetime(2030, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from(list(STEPS)),
    st.sampled_from([*ZONES, "No/Where", ""]),
    st.timedeltas(timedelta(), 3000 * DAY),
)
def test_the_next_start_is_the_first_to_come(first, repeats, zone, gone):
    start, step = next_start(first, repeats, zone, first + gone), STEPS[repeats]
    assert timedelta() < start - (first + gone) <= step + timedelta(hours=1)
    assert abs(next_start(first, repeats, zone, start) - start - step) <= timedelta(hours=1)


@pytest.fixture
def boss(db):
    return make_player("boss", is_staff=True, is_superuser=True)


def series(boss, late=timedelta(seconds=1), **terms):
    return make_tournament(
        boss, repeats="daily", time_zone="UTC", starts_at=timezone.now() - late, listed=True, **terms
    )


def states():
    return list(Tournament.objects.order_by("created_at").values_list("state", flat=True))


def coming():
    return Tournament.objects.get(state="open")


def test_the_next_is_made_as_one_starts(boss):
    first = series(boss, game="dash", minutes=45)
    director.run_all(), director.run_all()
    assert states() == ["running", "open"]
    assert (coming().starts_at, coming().game, coming().minutes) == (first.starts_at + DAY, "dash", 45)
    assert services.run_again(first) == coming()


def test_an_outage_of_days_leaves_no_backlog_and_starts_nothing(boss):
    first = series(boss, late=3 * DAY + timedelta(hours=8))
    director.run_all(), director.run_all()
    assert (states(), coming().starts_at) == (["cancelled", "open"], first.starts_at + 4 * DAY)


@pytest.mark.parametrize("how", [services.end, services.start, services.stop])
def test_cancelling_one_or_starting_it_early_moves_on_by_one(boss, how):
    first = series(boss, late=-timedelta(hours=5))
    hour = first.starts_at
    how(first), how(first), how(coming())
    assert (len(states()), coming().starts_at) == (3, hour + 2 * DAY)


def test_a_round_robin_that_nobody_came_to_comes_round_again(boss):
    first = series(boss, late=timedelta(minutes=14), format="round_robin")
    director.run_all()
    assert states() == ["open"]
    Tournament.objects.update(starts_at=first.starts_at - timedelta(minutes=2))
    director.run_all()
    assert states() == ["cancelled", "open"]


def test_a_crash_between_the_two_writes_does_neither(boss, monkeypatch):
    series(boss)
    with monkeypatch.context() as crash:
        crash.setattr(services, "_save", lambda tournament: 1 / 0)
        director.run_all()
    assert states() == ["open"]
    director.run_all()
    assert states() == ["running", "open"]


@pytest.mark.django_db(transaction=True)
def test_two_processes_make_one(boss, caplog):
    series(boss)
    together(director.run_all, director.run_all, director.run_all)
    assert states() == ["running", "open"]
    assert "failed" not in caplog.text


@pytest.mark.django_db(transaction=True)
def test_a_series_that_is_ended_as_it_comes_round_stays_ended(boss):
    for _ in range(3):
        first = series(boss)
        together(director.run_all, lambda first=first: recurring.end_series(first))
        assert "open" not in states()
        assert not Tournament.objects.exclude(repeats="").exists()


@pytest.mark.parametrize(("pressed_on", "left"), [("running", ["running", "cancelled"]), ("open", ["running", "open"])])
def test_the_organiser_ends_it_from_any_occurrence(boss, pressed_on, left):
    series(boss)
    director.run_all()
    last = Tournament.objects.get(state=pressed_on)
    for _ in range(2):
        browser_of(boss).post(f"{last.get_absolute_url()}stop-repeating/")
    assert states() == left
    services.end(last)
    assert len(states()) == 2
    assert not Tournament.objects.exclude(repeats="").exists()


def test_it_ends_with_its_organisers_rank(boss):
    series(boss)
    Player.objects.update(is_superuser=False)
    director.run_all()
    assert list(Tournament.objects.values_list("state", "repeats")) == [("running", "")]


def test_occurrences_that_nobody_played_are_in_no_list(boss):
    empty = series(boss)
    director.run_all()
    services.end(empty), services.end(skipped := coming())
    director.run_all()
    assert states() == ["finished", "cancelled", "open"]
    for page in (seen(path, viewer) for path in ("/", "/tournaments/") for viewer in (None, boss)):
        assert [one.pk in page for one in (empty, skipped, coming())] == [False, False, True]
