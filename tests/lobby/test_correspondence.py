"""Correspondence in the lobby: offers that need no host, and matches that are in nobody's way."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.engine import referee
from games.engine.clocks import DAY
from games.engine.events import Ready
from games.engine.positions import opening_at
from games.engine.state import stamp
from games.lifecycle import operations
from games.live import registry
from games.lobby import hosts, lists, pairing, playing, positions, rematches, services
from games.lobby.models import Withdrawal
from games.lobby.regions import Listing, Snapshot
from games.matches import log, seating
from games.matches.models import Match
from games.ratings import daily_limit
from games.rules import GAMES
from tests.support.matches import is_dealt, make_match, play, record_of
from tests.support.pages import browser_of
from tests.support.waiting import BY_DAY, fill, slow_match

DASH = GAMES["dash"]
FORM = {"timed": "on", "correspondence": "on", "rated": "on"}


def status_of(*matches):
    return [Match.objects.get(pk=match.pk).status for match in matches]


def tidy(later, **span):
    missing = hosts.cancel_deserted({})
    later(**span)
    hosts.cancel_deserted(missing)
    hosts.withdraw_expired()


def test_a_table_stays_open_and_listed_for_a_week_without_its_host(ada, bob, later):
    browser_of(ada).post("/play/dash/table/", FORM | {"seen": "listed"})
    match = Match.objects.get()
    assert (match.correspondence, match.rated, match.options["correspondence"]) == (True, True, True)
    later(minutes=1)
    tidy(later, days=6)
    regions = Snapshot().regions(Listing("front", bob.pk))
    assert match.id in regions["lobby-open"]
    assert "A day for each move" in regions["lobby-open"]
    assert "table is open" not in regions["lobby-call"]
    tidy(later, days=1)
    assert Withdrawal.objects.get(match=match).cause == "expired"
    assert match.id not in Snapshot().regions(Listing("open"))["rows"]
    assert "within 7 days" in browser_of(ada).get(f"/matches/{match.id}/aftermath/").text


def test_a_challenge_and_a_rematch_wait_for_somebody_who_is_offline(ada, bob, eve, later):
    browser_of(eve).post("/play/dash/challenge/bob/", FORM)
    challenge = Match.objects.get()
    play(first := slow_match(ada, bob))
    rematch = rematches.ask(first, ada)
    later(minutes=1)
    tidy(later, days=3)
    assert set(lists.reserved_ids(bob)) == {challenge.id, rematch.id}
    assert rematch.correspondence
    for match in (challenge, rematch):
        browser_of(bob).post(f"/matches/{match.id}/join/")
    assert status_of(challenge, rematch) == ["running", "running"]


def test_the_same_challenge_back_accepts_it_however_often_it_is_sent(ada, bob):
    browser_of(ada).post("/play/dash/challenge/bob/", FORM)
    for _ in range(2):
        browser_of(bob).post("/play/dash/challenge/ada/", FORM)
    assert Match.objects.get().status == "running"


@pytest.mark.parametrize("path", ["/play/dash/table/", "/play/dash/challenge/bob/"])
def test_it_needs_a_clock(ada, bob, path):
    answer = browser_of(ada).post(path, {"correspondence": "on", "seen": "link"}, follow=True)
    assert "needs Timed" in answer.text
    assert not Match.objects.exists()


def test_speed_bots_positions_and_tournaments_are_never_correspondence(ada, bob):
    client = browser_of(ada)
    client.post("/play/speed/table/", FORM | {"seen": "link"})
    client.post("/play/dash/bot/", FORM | {"level": "easy"})
    assert [match.correspondence for match in Match.objects.all()] == [False, False]
    play(source := slow_match(ada, bob))
    opening = opening_at(record_of(source), source.events.get(type="dealt").seq)
    for timed in (False, True):
        match = positions.play_on(source, opening, ada, 0, None, timed=timed)
        assert match.options == {"jokers": False, "timed": timed}
    with pytest.raises(ValueError, match="tournament"):
        slow_match(ada, bob, tournament="abcdefghijkm")


def test_starting_one_disturbs_nothing_and_is_not_playing(ada, bob, eve, present, told):
    live_table, slow_table = make_match(ada), slow_match(ada)
    pairing.enter(ada, GAMES["speed"], 1500)
    services.join(slow_table, bob)
    play(slow_table, is_dealt)
    present(f"table:{slow_table.id}", 0)
    assert status_of(live_table) == ["open"]
    assert pairing.place_of(ada).match is None
    assert not [frame for _, frame in told if '"go"' in frame]
    assert (playing.among([ada.pk, bob.pk]), lists.running_ids()) == ([], [])
    assert live_table.id in lists.open_tables()
    services.join(live_table, eve)


def test_live_play_leaves_the_offers_open_and_they_can_be_taken_meanwhile(ada, bob, eve):
    table = services.offer(ada, DASH, BY_DAY, listed=True, rated=False)
    challenge = services.offer(ada, DASH, BY_DAY, listed=True, rated=False, invited=bob)
    countered = services.offer(ada, DASH, {}, listed=True, rated=False, invited=bob)
    live = services.offer(bob, GAMES["speed"], {}, listed=True, rated=False, invited=ada)
    services.join(live, ada)
    play(live, is_dealt)
    assert status_of(table, challenge, countered) == ["open", "open", "ended"]
    assert list(lists.correspondence_tables()) == [table.id]
    services.join(table, eve)
    assert status_of(table) == ["running"]


def test_each_kind_has_its_own_limits(ada, bob, eve, later, monkeypatch):
    monkeypatch.setattr(seating, "MAX_UNFINISHED", 2)
    tables = [slow_match(ada) for _ in range(seating.MAX_OPEN)]
    later(hours=1)
    refused = browser_of(ada).post("/play/dash/table/", FORM | {"seen": "link"}, follow=True)
    assert "Live play is still open to you" in refused.text
    services.offer(ada, DASH, {}, listed=False, rated=False)
    assert set(status_of(*tables)) == {"open"}
    services.join(tables[0], bob), services.join(tables[1], bob)
    with pytest.raises(seating.CannotSit):
        services.join(tables[2], bob)
    make_match(bob, eve)


@pytest.mark.parametrize(("ready", "after", "blamed"), [(True, DAY // 2, []), (True, 0, [1]), (False, DAY // 2, [1])])
def test_nobody_is_blamed_for_not_being_there_yet(ada, bob, ready, after, blamed):
    match = slow_match(ada, bob)
    if ready:
        operations.act(match, lambda state: [Ready(1, "")])
    state = log.current_state(match)
    operations.append(match.id, stamp(state, referee.resignation(state, 1), state.at + after))
    assert [seat.number for seat in match.seats.filter(aborted=True)] == blamed


def test_rated_ones_from_earlier_days_leave_todays_limit_alone(ada, bob, later):
    for _ in range(daily_limit.RATED_A_DAY):
        assert slow_match(ada, bob, rated=True).rated
    assert daily_limit.reached(ada.pk, bob.pk)
    later(days=1)
    assert not daily_limit.reached(ada.pk, bob.pk)


def test_the_table_shows_hours_and_raises_no_alarm_about_an_absent_opponent(ada, bob):
    slow, live = (browser_of(ada).get(m.get_absolute_url()).text for m in (slow_match(ada, bob), make_match(ada, bob)))
    assert ("data-long" in slow, "Not connected" in slow) == (True, False)
    assert ("data-long" in live, "Not connected" in live) == (False, True)


def test_a_deleted_account_leaves_none_behind(ada, bob):
    play(running := slow_match(ada, bob), is_dealt)
    offers = slow_match(ada), slow_match(bob, invited=ada)
    operations.leave_every_table(ada)
    assert status_of(running, *offers) == ["ended"] * 3


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's own machine")
def test_waiting_matches_add_no_query_and_no_row_to_any_routine_work(ada, bob, eve, runtime, monkeypatch):
    monkeypatch.setattr(lists, "CORRESPONDENCE_LISTED", 5)
    play(make_match(bob, eve), is_dealt), make_match(eve), slow_match(ada, bob), slow_match(eve, invited=ada)
    client, running = browser_of(ada), Match.Status.RUNNING

    def survey():
        registry._unfinished(set())
        registry._survey([], runtime.registry.clock.wall(), registry.WAKE_AT_ONCE)

    jobs = {
        "sweep": survey,
        "wake times": lambda: registry._set_wake_times.func(["a", "b", "c"], {"d": 0}, 0),
        "start": registry.pause_running_matches,
        "tidying": lambda: (hosts.cancel_deserted({}), hosts.withdraw_expired()),
        "open tables": lambda: (lists.open_tables(), lists.correspondence_tables()),
        "running": lists.running_ids,
        "own": lambda: lists.own_ids(ada),
        "awaiting": lambda: list(services.awaiting(ada)),
        "playing": lambda: playing.among([ada.pk, bob.pk]),
        "seats": lambda: (seating.admit(ada, to_wait=True), seating.admit(ada, correspondence=True, to_wait=True)),
        "a bot": lambda: services.face_bot(ada, DASH, {}, 1),
        "a challenge": lambda: services.offer(ada, DASH, BY_DAY, listed=True, rated=True, invited=bob),
        "daily limit": lambda: daily_limit.reached(ada.pk, bob.pk),
        "sitting": lambda: list(seating.sitting_at(ada, running).filter(rated=True)),
    } | {
        path: lambda path=path: client.get(path) for path in ("/", "/lobby/notices/", "/tables/yours/", "/players/bob/")
    }
    monkeypatch.setattr("games.push.cluster.is_shared", lambda: True)

    def cost(job):
        job()
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        try:
            with CaptureQueriesContext(connection) as queries:
                job()
        finally:
            connection.connection.set_progress_handler(None, 0)
        return len(queries), len(steps)

    fill(30, 30)
    # Some open a table the first time.
    for job in jobs.values():
        job()
    few = {name: cost(job) for name, job in jobs.items()}
    fill(600, 600)
    many = {name: cost(job) for name, job in jobs.items()}
    # A walk through them would take several steps for each.
    grown = {name for name in jobs if many[name][0] > few[name][0] or many[name][1] > few[name][1] + 200}
    assert not grown, {name: (few[name], many[name]) for name in grown}
