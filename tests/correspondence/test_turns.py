"""Where it is a player's move: the header, the front page, and the way to the next match."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import Player
from games.correspondence import turns
from games.lifecycle import operations
from games.lobby import lists
from games.lobby.models import Decline
from tests.support.correspondence import SlowRace, pass_time, query_plans
from tests.support.matches import make_match, make_player
from tests.support.pages import browser_of, seen, words

SLOW = {"game": "dash", "options": {"correspondence": True}}


def listed(page):
    return re.findall(r'href="/matches/(\w+)/"', re.search(r'id="turns-list".*?</div>', page, re.S)[0])


@pytest.fixture
def three(ada, bob):
    """Ada's most urgent move, her other one, and a match that waits for Bob. The urgent one is not the oldest."""
    later, theirs = SlowRace(ada, bob), SlowRace(bob, ada).to_turn(1)
    urgent = SlowRace(ada, bob).to_turn(1)
    pass_time(hours=5)
    return urgent.match.id, later.to_turn(1).match.id, theirs.match.id


@pytest.mark.parametrize("path", ["/", "/rules/dash/", "/accounts/", "/lobby/notices/"])
def test_every_page_and_its_refresh_list_the_moves_by_urgency(ada, three, path):
    assert listed(seen(path, ada)) == list(three[:2])


def test_a_table_counts_only_the_others(ada, bob, three):
    urgent, later, _ = three
    assert listed(seen(f"/matches/{urgent}/", ada)) == listed(seen(f"/lobby/notices/?at={urgent}", ada)) == [later]
    assert listed(seen(make_match(ada, bob).get_absolute_url(), ada)) == [urgent, later]


def test_a_guest_is_told_too_and_a_stranger_nothing(bob, eve):
    guest = make_player("Guest Otter", kind=Player.Kind.GUEST)
    race = SlowRace(guest, bob)
    assert listed(seen("/", guest)) == [race.match.id]
    assert "Your move against Guest Otter" in words(seen("/", bob))
    assert listed(seen("/", eve)) == []


def test_it_takes_one_query_that_reads_only_the_players_own_open_visits(ada, three):
    with CaptureQueriesContext(connection) as queries:
        turns.wanting(ada.pk)
    assert len(queries) == 1
    for plan in query_plans(queries):
        assert "visit_by_player (player_id=? AND closed=?)" in plan
        assert "SCAN" not in plan


def test_the_front_page_puts_what_can_wait_last(ada, bob, three):
    urgent, later, theirs = three
    live, challenge = make_match(ada, bob), make_match(bob, invited=ada, **SLOW)
    assert lists.own_ids(ada) == [live.id, urgent, later, challenge.id, theirs]
    page = words(seen("/lobby/own/", ada))
    assert (page.count("Your move"), page.count("Waiting for your opponent")) == (2, 1)


def test_next_leads_to_the_most_urgent_then_to_a_result_then_home(ada, bob):
    first, second, client = SlowRace(ada, bob), SlowRace(ada, bob), browser_of(ada)
    pass_time(hours=1)
    second.to_turn(1)
    assert client.get("/turns/next/").url == first.url
    assert client.get(f"/turns/next/?after={first.match.id}").url == second.url
    operations.resign(first.match, bob.pk)
    assert client.get("/turns/next/").url == second.url
    assert client.get(f"/turns/next/?after={second.match.id}").url == first.url
    client.post(f"{first.url}visit/")
    home = client.get(f"/turns/next/?after={second.match.id}", follow=True)
    assert "No other correspondence match is waiting" in home.text


def test_a_match_that_ended_meanwhile_is_news_until_its_table_is_seen(ada, bob):
    race = SlowRace(ada, bob).to_turn(1)
    operations.resign(race.match, bob.pk)
    assert "1 ended" in words(seen("/rules/dash/", ada))
    assert "Ended while you were away Against bob" in words(seen("/", ada))
    browser_of(ada).post(f"{race.url}visit/")
    assert listed(seen("/", ada)) == []
    assert "Ended while you were away" not in seen("/", ada)
    assert listed(seen("/", bob)) == [race.match.id]
    pass_time(days=31)
    assert listed(seen("/", bob)) == []


def test_no_toast_says_that_somebody_is_waiting_at_the_table(ada, bob):
    SlowRace(ada, bob)
    assert "data-notice" not in seen("/lobby/notices/", ada)


def test_a_challenge_waits_for_the_end_of_a_live_match(ada, bob, eve):
    make_match(bob, invited=ada, **SLOW)
    assert "data-lasting" in seen("/lobby/notices/", ada)
    assert "challenges you" not in seen(f"/lobby/notices/?at={make_match(ada, eve).id}", ada)


def test_a_host_who_was_away_still_learns_of_a_decline(ada, bob):
    for terms in (SLOW, {}):
        browser_of(bob).post(f"/matches/{make_match(ada, invited=bob, **terms).id}/cancel/")
    pass_time(Decline, days=1)
    assert seen("/lobby/notices/", ada).count("declined your challenge") == 1
    pass_time(Decline, days=3)
    assert "declined" not in seen("/lobby/notices/", ada)
