"""Who is to blame for a match that ends before the deal, and what follows when it keeps happening."""

import pytest

from games.accounts.personal_data import delete_account
from games.engine import clocks
from games.engine.events import Aborted, Paused, Ready
from games.engine.referee import resignation
from games.engine.state import stamp
from games.lifecycle import operations
from games.lobby import aborts, pairing
from games.lobby.models import Seeker
from games.matches import blame, log
from games.matches.models import Match
from games.rules import GAMES
from tests.support.matches import follow_up, is_dealt, make_match, make_player, play
from tests.support.pages import browser_of


def write(match, *events, after=0):
    state = log.current_state(match)
    operations.append(match.id, stamp(state, events, state.at + after))


def to_blame(match):
    return [seat.name for seat in match.seats.filter(aborted=True)]


def abort(player, other, times=1, **terms):
    for _ in range(times):
        operations.resign(make_match(other, player, **terms), player.pk)


@pytest.mark.parametrize(
    ("ready", "waited", "blamed"),
    [
        ((), 0, "ada"),
        ((), blame.FAIR_WAIT, "ada"),
        ((1,), blame.FAIR_WAIT, "ada"),
        ((0,), blame.FAIR_WAIT - 1, "ada"),
        ((0,), blame.FAIR_WAIT, "bob"),
    ],
)
def test_who_resigns_is_to_blame_unless_they_were_ready_and_had_waited(ada, bob, ready, waited, blamed):
    match = make_match(ada, bob)
    for seat in ready:
        write(match, Ready(seat, ""), after=5_000)
    write(match, *resignation(log.current_state(match), 0), after=waited)
    assert to_blame(match) == [blamed]
    assert match.events.get(type=Aborted(0).type).data == {"seat": 0}


@pytest.mark.parametrize(("ready", "blamed"), [((), ["ada", "bob"]), ((0,), ["bob"]), ((1,), ["ada"])])
def test_when_the_wait_runs_out_those_who_were_not_ready_are_to_blame(ada, bob, ready, blamed):
    match = make_match(ada, bob)
    for seat in ready:
        write(match, Ready(seat, ""))
    state = log.current_state(match)
    due = clocks.next_clock(state).at
    write(match, *clocks.due_events(state, due, None), after=due - state.at)
    assert to_blame(match) == blamed


def test_nobody_is_to_blame_for_an_empty_table_an_outage_or_what_the_site_ends(ada, bob, eve):
    matches = cancelled, left, paused, stopped, dealt, _ = [
        *(make_match(ada) for _ in range(2)),
        *(make_match(ada, bob) for _ in range(3)),
        make_match(ada, eve),
    ]
    operations.cancel(cancelled), operations.stop(stopped), write(paused, Paused()), delete_account(eve)
    play(dealt, until=is_dealt)
    for match in (left, paused, dealt):
        operations.resign(match, ada.pk)
    assert all(log.current_state(match).result for match in matches)
    assert [to_blame(match) for match in matches] == [[]] * 6


def test_five_of_the_last_ten_cost_ten_minutes_from_the_latest(ada, bob, later):
    abort(ada, bob, 4)
    assert aborts.cooldown_ends(ada.pk) is None
    later(hours=1)
    abort(bob, ada, 4), operations.stop(make_match(ada, bob)), abort(ada, bob)
    assert len(aborts.recent(ada.pk)) == 5
    assert aborts.cooldown_ends(ada.pk) == aborts.recent(ada.pk)[0].ended_at + aborts.COOLDOWN
    assert aborts.cooldown_ends(bob.pk) is None
    later(minutes=9)
    assert aborts.cooldown_ends(ada.pk)
    later(minutes=1)
    assert aborts.cooldown_ends(ada.pk) is None


def test_the_eleventh_last_is_forgotten(ada, bob):
    abort(ada, bob, 4), abort(bob, ada, 6), abort(ada, bob)
    assert (len(aborts.recent(ada.pk)), aborts.cooldown_ends(ada.pk)) == (4, None)


def test_links_challenges_bots_and_empty_tables_neither_count_nor_wash_out(ada, bob):
    robo = make_player("robo", kind="bot")
    abort(ada, bob, 4)
    for _ in range(7):
        abort(ada, bob, listed=False), abort(ada, bob, invited=ada), abort(ada, robo)
        operations.resign(make_match(ada, "easy"), ada.pk), operations.cancel(make_match(ada))
    assert len(aborts.recent(ada.pk)) == 4


def test_a_cooldown_closes_listed_tables_and_pairing_and_says_why(ada, bob, eve, later):
    abort(ada, bob, 5)
    later(minutes=3)
    client, listed = browser_of(ada), make_match(eve)
    for path in ("/play/speed/table/", "/play/dash/pair/", f"/matches/{listed.id}/join/"):
        page = client.post(path, {"seen": "listed"}, follow=True).text
        assert "in at least 5 of your last 10 matches" in page
        assert "for 7 more minutes" in page
    assert (Match.objects.exclude(status="ended").get(), listed.seats.count(), Seeker.objects.count()) == (listed, 1, 0)
    result = f"/matches/{aborts.recent(ada.pk)[0].id}/aftermath/"
    assert ["closed to you" in browser_of(viewer).get(result).text for viewer in (ada, bob)] == [True, False]
    later(minutes=7)
    assert client.post(f"/matches/{listed.id}/join/").url == listed.get_absolute_url()


def test_a_cooldown_leaves_links_challenges_and_bots_open(ada, bob, eve):
    abort(ada, bob, 5)
    client, robo = browser_of(ada), make_player("robo", kind="bot")
    seats = [make_match(eve, listed=False), make_match(bob, invited=ada), make_match(robo)]
    ways = [f"/matches/{match.id}/join/" for match in seats]
    for path in (*ways, "/play/speed/table/", "/play/speed/bot/", "/play/dash/challenge/eve/"):
        assert client.post(path, {"seen": "link", "level": "easy"}).url.startswith("/matches/"), path


def test_what_was_opened_before_a_cooldown_closes_with_it(ada, bob):
    abort(ada, bob, 3)
    last_two = [make_match(ada, bob) for _ in range(2)]
    listed, link = make_match(ada), make_match(ada, listed=False)
    pairing.enter(ada, GAMES["speed"], 1500)
    for match, left in zip(last_two, ({listed, link}, {link}), strict=True):
        operations.resign(match, ada.pk)
        follow_up()
        assert set(Match.objects.filter(status="open")) == left
        assert Seeker.objects.exists() == (listed in left)
