from datetime import timedelta

import pytest
from django.utils import timezone

from games.accounts.models import Block, Player
from games.lobby import lists, pairing
from games.lobby.models import Seeker
from games.matches.models import Match
from games.ratings.models import Standing
from games.rules import GAMES
from tests.support.matches import make_player
from tests.support.pages import browser_of


def couples(*ratings, waited=0):
    now = timezone.now()
    since = now - timedelta(seconds=waited)
    waiting = [Seeker(player_id=n, game="speed", rating=rating, since=since) for n, rating in enumerate(ratings)]
    return [(first.rating, second.rating) for first, second in pairing.couples(waiting, (), now)]


@pytest.fixture
def queue(present):
    def queue(player, game="speed"):
        client = browser_of(player)
        client.post(f"/play/{game}/pair/")
        present(pairing.ROOM, player.pk)
        return client

    return queue


def test_the_nearest_ratings_are_paired_first():
    assert couples(1500, 1600, 1620) == [(1600, 1620)]
    assert couples(1500, 1900, 1510, 1880, waited=60) == [(1500, 1510), (1900, 1880)]


def test_the_reach_widens_with_the_wait():
    assert couples(1500, 1650) == [(1500, 1650)]
    assert couples(1500, 1651) == couples(1500, 1900, waited=4) == []
    assert couples(1500, 1900, waited=5) == [(1500, 1900)]


def test_setting_the_clock_back_stops_no_pairing():
    assert couples(1500, 1510, waited=-3600) == [(1500, 1510)]


def test_two_people_get_a_rated_standard_match(queue, ada, bob):
    first = queue(ada)
    assert (first.get("/pairing/").status_code, lists.seeking()) == (200, {ada.pk: "speed"})
    second = queue(bob)
    match = Match.objects.get()
    assert (match.rated, match.options, lists.seeking()) == (True, GAMES["speed"].defaults, {})
    assert second.get("/pairing/").url == match.get_absolute_url()
    assert first.get("/pairing/", headers={"HX-Request": "true"})["HX-Redirect"] == match.get_absolute_url()


def test_distant_ratings_meet_in_the_end(queue, ada, bob, later):
    Standing.objects.create(player=bob, game="speed", rating=2400)
    queue(ada), queue(bob)
    assert not Match.objects.exists()
    later(seconds=20)
    pairing.pair_up(pairing.present())
    assert Match.objects.count() == 1


def test_a_visitor_is_paired_as_a_guest_and_casually(client, queue, ada):
    queue(ada)
    client.post("/play/speed/pair/")
    assert not Match.objects.get().rated


def test_no_pairing_across_games_or_blocks_or_with_the_absent(queue, ada, bob, eve):
    Block.objects.create(blocker=bob, blocked=ada)
    browser_of(make_player("gone")).post("/play/speed/pair/")
    queue(ada), queue(bob), queue(eve, "dash")
    assert not Match.objects.exists()


def test_somebody_suspended_while_waiting_holds_nobody_up(queue, ada, bob, eve):
    queue(ada)
    Player.objects.filter(pk=ada.pk).update(suspended_until=timezone.now() + timedelta(days=1))
    queue(bob), queue(eve)
    assert {seat.name for seat in Match.objects.get().seats.all()} == {"bob", "eve"}


def test_leaving_or_playing_a_bot_ends_the_wait_in_every_tab(queue, ada, bob, eve):
    waiting = queue(ada)
    browser_of(ada).post("/pairing/leave/")
    assert waiting.get("/pairing/").url == "/"
    waiting = queue(bob)
    table = browser_of(bob).post("/play/speed/bot/", {"level": "easy"}).url
    assert waiting.get("/pairing/").url == table
    queue(eve)
    assert Match.objects.count() == 1


def test_asking_again_keeps_the_wait_and_another_game_replaces_it(queue, ada):
    first = queue(ada)
    since = Seeker.objects.get().since
    queue(ada)
    assert Seeker.objects.get().since == since
    queue(ada, "dash")
    assert Seeker.objects.get().game == "dash"
    assert first.get("/pairing/?game=speed", headers={"HX-Request": "true"})["HX-Redirect"] == "/pairing/"
