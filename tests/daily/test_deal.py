"""The day's deal: who gets which cards, which try counts, and the ranking."""

import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.daily import deals, tries
from games.daily.choosing import GAME, shuffled_deal
from games.daily.models import Deal, FirstTry
from games.daily.ranking import Ranking
from games.daily.streaks import streak
from games.engine import codec
from games.engine.simulate import simulate
from games.engine.verify import verify
from games.lifecycle import operations
from games.matches.models import Match
from games.ratings import results
from tests.support.matches import is_dealt, make_player, play, record_of
from tests.support.pages import browser_of, cards_in, seen, words
from tests.support.pool import HeldLane
from tests.support.races import together
from tests.support.server import PASSWORD, ROOT

TODAY = date(2026, 3, 10)
pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _no_luck(monkeypatch):
    """Every new deal has the next secret, and every match one seed."""
    numbers = iter(range(100))
    monkeypatch.setattr(deals, "secrets", type("Secrets", (), {"token_hex": lambda size: f"{next(numbers):064x}"}))
    monkeypatch.setattr("games.matches.models.secrets.token_hex", lambda size=32: "ab" * size)


def sit(client):
    response = client.post("/daily/deal/")
    assert response.status_code == 302
    return Match.objects.get(pk=response.url.split("/")[2])


def win(player, match=None, slow=False):
    """All take the same time, since the cards and the dice are the same, unless a minute is added."""
    match = match or tries.play(player)
    play(match, levels=("level 10", "level 3"))
    assert match.winner == 0
    if slow:
        tries.settle(FirstTry.objects.all())
        FirstTry.objects.filter(match=match).update(winning_ms=F("winning_ms") + 60_000)
    return match


def give_up(player):
    play(match := tries.play(player), is_dealt)
    operations.resign(match, player.pk)
    return match


def panel(match, viewer):
    return words(seen(f"/matches/{match.id}/aftermath/", viewer))


def ranked(day=TODAY):
    return [(place.number, place.first_try.player.name) for place in Ranking(day).top(10)]


def dealt(match):
    return match.events.get(type="dealt").data


def test_everybody_gets_the_same_cards_against_the_same_level_and_new_ones_tomorrow(ada, bob, set_time):
    first, second = win(ada), give_up(bob)
    assert dealt(first) == dealt(second)
    assert {match.seats.get(number=1).level for match in (first, second)} == {deals.LEVEL}
    assert (first.listed, first.private_until) == (False, datetime(2026, 3, 11, tzinfo=UTC))
    assert first.origin == {"kind": "daily", "date": "2026-03-10"}
    assert first.options == GAME.options({"timed": False})
    verify(record_of(first))
    set_time(11, 0)
    assert dealt(give_up(ada)) != dealt(first)


def test_the_date_does_not_give_the_deal(monkeypatch):
    monkeypatch.undo()
    first = deals.deal_of(TODAY).dealt
    Deal.objects.all().delete()
    assert deals.deal_of(TODAY).dealt != first


def test_no_page_shows_the_deal_before_it_is_played(ada, bob):
    match = win(bob)
    decoration = set(cards_in(seen("/daily/")))
    assert set(cards_in(seen("/daily/", bob))) == decoration == {"7D", "8C", "JH"}
    assert match.id in seen("/daily/", bob)
    assert match.id not in seen("/daily/", ada) + seen("/", ada)
    assert browser_of(ada).get(f"/matches/{match.id}/record.json").status_code in (403, 404)


def test_an_upload_of_todays_record_is_as_private_as_its_match(ada, bob, set_time):
    own = browser_of(ada)
    file = SimpleUploadedFile("record.json", own.get(f"/matches/{give_up(ada).id}/record.json").content)
    replay = own.post("/replays/import/", {"file": file}).url
    page = own.get(replay, follow=True)
    assert (page.status_code, "Challenge a friend" in page.text) == (200, False)
    assert browser_of(bob).get(replay, follow=True).status_code == 404
    set_time(11, 0)
    assert browser_of(bob).get(replay, follow=True).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_two_players_who_come_first_together_get_one_deal(ada, bob):
    together(*(partial(tries.play, player) for player in (ada, bob)))
    assert [match.opening for match in Match.objects.all()] == [[Deal.objects.get().dealt]] * 2


@pytest.mark.django_db(transaction=True)
def test_two_tabs_get_one_match(ada):
    one, other = together(*(partial(sit, browser_of(ada)) for _ in range(2)))
    assert one == other == Match.objects.get() == FirstTry.objects.get().match


def test_no_second_match_can_scout_while_the_first_is_played(ada):
    play(match := tries.play(ada), is_dealt)
    assert sit(browser_of(ada)) == match
    assert "Back to your match" in seen("/daily/", ada)


def test_a_try_that_ends_before_the_deal_is_not_used_up(ada):
    operations.resign(left := tries.play(ada), ada.pk)
    assert "Your first try is still to come" in panel(left, ada)
    assert streak(ada, TODAY) == 0
    assert "You are 1st of 1" in panel(win(ada), ada)


def test_a_try_that_was_dealt_is_used_up_and_the_rest_are_practice(ada):
    first = give_up(ada)
    assert "That was your first try" in panel(first, ada)
    assert "That was practice" in panel(win(ada), ada)
    assert ranked() == []
    assert streak(ada, TODAY) == 1


def test_taking_the_first_try_down_does_not_give_it_back(ada):
    Match.objects.filter(pk=give_up(ada).pk).update(has_replay=False)
    win(ada)
    assert ranked() == []


def test_wins_rank_by_time_in_play_and_equal_times_share_a_place(ada, bob, eve):
    slow, quick, _ = win(ada, slow=True), win(bob), win(eve)
    assert ranked() == [(1, "bob"), (1, "eve"), (3, "ada")]
    times = dict(quick.events.filter(type__in=("started", "ended")).values_list("type", "at"))
    assert FirstTry.objects.get(player=bob).winning_ms == times["ended"] - times["started"]
    assert "You are 3rd of 3" in panel(slow, ada)
    win(ada)
    assert ranked()[-1] == (3, "ada")


def test_a_player_below_the_top_still_sees_their_place(ada, bob, monkeypatch):
    monkeypatch.setattr("games.daily.views.day.TOP_TODAY", 1)
    win(ada, slow=True), win(bob)
    assert "/players/ada/" not in seen("/daily/").split('id="ranking"')[1]
    assert "2 ada" in words(seen("/daily/", ada))


def test_a_guest_is_told_where_they_would_rank_and_does_once_signed_up(ada):
    win(ada)
    client = browser_of()
    match = sit(client)
    guest = Player.objects.get(kind="guest")
    win(guest, match, slow=True)
    assert "With an account, you would be 2nd of 2" in panel(match, guest)
    assert ranked() == [(1, "ada")]
    client.post("/accounts/signup/", {"username": "grace", "password1": PASSWORD, "password2": PASSWORD})
    assert ranked() == [(1, "ada"), (2, "grace")]
    assert "You are 2nd today" in words(client.get("/daily/").text)


def test_voided_suspended_and_deleted_players_leave_the_ranking(ada, bob, eve):
    last = make_player("last")
    matches = [win(player) for player in (ada, bob, eve)]
    win(last, slow=True)
    results.void(matches[0])
    Player.objects.filter(pk=bob.pk).update(suspended_until=timezone.now() + timedelta(days=1))
    delete_account(eve)
    assert ranked() == [(1, "last")]
    assert "struck out your first try" in seen("/daily/", ada)
    assert "This win has no place" in panel(matches[0], ada)
    results.restore(matches[0])
    assert ranked() == [(1, "ada"), (2, "last")]


def test_a_suspended_player_is_told_why_they_cannot_play():
    client = browser_of(make_player("sue", suspended_until=timezone.now() + timedelta(days=1)))
    assert "while your account is suspended" in client.post("/daily/deal/", follow=True).text
    assert not FirstTry.objects.exists()


def test_a_match_that_is_dealt_before_midnight_counts_for_its_day(ada, set_time):
    set_time(10, 23, 59, 55)
    play(match := tries.play(ada), is_dealt)
    set_time(11, 0, 1)
    win(ada, match)
    assert (ranked(), ranked(TODAY + timedelta(days=1))) == ([(1, "ada")], [])
    assert "Play today's deal" in panel(match, ada)
    assert "Only your first try counts" in seen("/daily/", ada)


def test_a_match_that_is_dealt_after_midnight_does_not_count(ada, set_time):
    set_time(10, 23, 59, 59)
    match = tries.play(ada)
    set_time(11, 0, 1)
    win(ada, match)
    assert "this does not count" in panel(match, ada)
    assert (ranked(), streak(ada, TODAY)) == ([], 0)


def test_yesterdays_quickest_have_replays_for_anybody(ada, set_time):
    replay = f"/matches/{win(ada).id}/replay/"
    assert replay not in seen("/daily/")
    set_time(11, 0)
    assert replay in seen("/daily/").split('id="yesterday"')[1]
    assert browser_of().get(replay, follow=True).status_code == 200


def test_somebody_else_sees_no_result_of_their_own_in_the_panel(ada, bob, set_time):
    match, _ = win(ada), win(bob)
    set_time(11)
    for viewer in (bob, None):
        assert "You are" not in panel(match, viewer)
        assert "Play today's deal" in panel(match, viewer)


def test_the_line_to_share_has_the_time_and_no_link_to_the_match(ada):
    win(ada)
    line = seen("/daily/", ada).split('id="share"')[1].split(">")[1].split("<")[0]
    time = f"{FirstTry.objects.get().seconds:.2f}"
    assert (
        line == f"cardgames daily, 10 Mar 2026. Speed: won in {time} s (1st). Streak: 1 day. http://testserver/daily/"
    )


def test_the_front_page_costs_no_more_queries_as_the_day_fills(ada, bob, eve, django_assert_num_queries):
    win(ada)
    client = browser_of(ada)
    client.get("/")
    with CaptureQueriesContext(connection) as few:
        assert "You are 1st today" in words(client.get("/").text)
    count = len(few)
    win(bob), win(eve), ranked()
    with django_assert_num_queries(count):
        client.get("/")


def test_a_busy_pool_does_not_keep_the_first_player_waiting(ada, runtime, monkeypatch):
    runtime.pool.background = HeldLane()
    monkeypatch.setattr(deals, "LONGEST_WAIT", 0)
    assert dealt(give_up(ada)) | {"type": "dealt"} == Deal.objects.get().dealt


def test_the_chosen_deal_is_the_one_that_was_simulated():
    record = simulate(GAME, key="any")
    assert shuffled_deal("any") in [codec.event_to_dict(entry.event) for entry in record.entries]


def test_the_worker_that_chooses_needs_no_django():
    code = "import sys, games.daily.choosing; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
