"""Requests that really run at once, each in a thread with its own connection to the database."""

import asyncio
import re
from functools import partial

import pytest
from channels.db import database_sync_to_async
from django.test import Client

from games.accounts.models import Player
from games.lobby import pairing, rematches
from games.lobby.models import Seeker
from games.matches import log
from games.matches.models import Match, Seat
from games.rules import GAMES
from tests.support.matches import make_match, make_player, play, played_match
from tests.support.pages import browser_of
from tests.support.races import together

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def click(db):
    return lambda player, path, **data: partial(browser_of(player).post, path, data)


@pytest.fixture
def ended(ada, bob):
    return played_match(ada, bob)


def test_of_those_who_reach_for_the_last_seat_one_gets_it(click, ada, bob, eve):
    match = make_match(ada)
    answers = together(*(click(player, f"/matches/{match.id}/join/") for player in (bob, eve, make_player("max"))))
    assert sorted(answer.url for answer in answers) == ["/", "/", match.get_absolute_url()]
    assert (match.seats.count(), match.events.count()) == (2, 1)


def test_a_table_is_joined_or_cancelled_but_not_both(click, ada, bob):
    match = make_match(ada)
    host, joiner = together(click(ada, f"/matches/{match.id}/cancel/"), click(bob, f"/matches/{match.id}/join/"))
    match.refresh_from_db()
    outcome = (match.status, match.seats.count(), host.url, joiner.url)
    assert outcome in [("ended", 1, "/", "/"), ("running", 2, *[match.get_absolute_url()] * 2)]


@pytest.mark.parametrize("what", ["table", "bot", "challenge/bob"])
def test_a_double_click_opens_one_table(click, ada, bob, what):
    answers = together(*(click(ada, f"/play/speed/{what}/", seen="listed", level="easy") for _ in range(3)))
    assert {answer.url for answer in answers} == {Match.objects.get().get_absolute_url()}


@pytest.mark.parametrize("what", ["bot", "join"])
def test_a_visitors_double_click_makes_one_guest_whichever_answer_arrives(ada, what):
    path = f"/matches/{make_match(ada).id}/join/" if what == "join" else "/play/speed/bot/"
    halves = [Client(), Client()]
    for half in halves:
        half.cookies["csrftoken"] = "a" * 32
    answers = together(*(partial(half.post, path, {"level": "easy"}) for half in halves))
    guest = Player.objects.get(kind="guest")
    assert {answer.url for answer in answers} == {Match.objects.get(seats__player=guest).get_absolute_url()}
    assert {half.session["_auth_user_id"] for half in halves} == {str(guest.pk)}


def test_pressing_rematch_together_makes_exactly_one(click, ada, bob, ended):
    together(*(click(player, f"/matches/{ended.id}/rematch/") for player in (ada, bob, ada, bob)))
    rematch = Match.objects.exclude(pk=ended.pk).get()
    assert (rematch.status, {seat.player for seat in rematch.seats.all()}) == ("running", {ada, bob})


def test_a_double_click_on_join_leads_to_the_table_both_times(click, ada, bob):
    match = make_match(ada)
    answers = together(*(click(bob, f"/matches/{match.id}/join/") for _ in range(3)))
    assert {answer.url for answer in answers} == {match.get_absolute_url()}


def test_a_hosts_two_tables_are_not_both_joined(click, ada, bob, eve):
    together(*(click(player, f"/matches/{make_match(ada).id}/join/") for player in (bob, eve)))
    assert sorted(Match.objects.values_list("status", flat=True)) == ["ended", "running"]


def test_challenges_that_cross_at_once_make_one_match(click, ada, bob):
    together(click(ada, "/play/dash/challenge/bob/"), click(bob, "/play/dash/challenge/ada/"))
    assert Match.objects.get().status == "running"


def test_a_challenge_sent_at_the_moment_of_a_block_does_not_outlive_it(click, ada, bob):
    together(click(ada, "/play/dash/challenge/bob/"), *(click(bob, f"/blocked/{ada.pk}/add/") for _ in range(2)))
    assert not Match.objects.filter(status="open").exists()


def test_a_reload_in_the_middle_of_an_offer_keeps_it(click, ada, bob, ended):
    path = f"/matches/{ended.id}/"
    reloads = [partial(browser_of(player).get, path + part) for player in (ada, bob) for part in ("", "aftermath/")]
    together(click(ada, path + "rematch/"), *reloads)
    assert "Rematch offered" in browser_of(ada).get(path + "aftermath/").text
    assert "wants a rematch" in browser_of(bob).get(path + "aftermath/").text


def test_queueing_from_two_tabs_never_pairs_a_player_with_themselves(click, present, ada):
    present(pairing.ROOM, ada.pk), present(pairing.ROOM, ada.pk)
    together(*(click(ada, "/play/speed/pair/") for _ in range(3)))
    assert (Seeker.objects.count(), Match.objects.count()) == (1, 0)


def test_queueing_from_two_tabs_pairs_a_player_once(click, present, ada, bob, eve):
    for player in (bob, eve):
        pairing.enter(player, GAMES["speed"], {bob: 1400, eve: 1600}[player])
        present(pairing.ROOM, player.pk)
    together(*(click(ada, "/play/speed/pair/") for _ in range(3)))
    assert Seat.objects.filter(player=ada).count() == 1


def test_processes_that_pair_at_once_seat_nobody_twice():
    players = [make_player(name) for name in ("ada", "bob", "eve", "max", "zoe")]
    for player in players:
        pairing.enter(player, GAMES["speed"], 1500)
    ids = [player.pk for player in players]
    # As if each had heard of different people so far.
    together(*(partial(pairing.pair_up, seen) for seen in (ids, ids[1:], ids[::2], ids)))
    pairing.pair_up(ids)
    seated = list(Seat.objects.values_list("player", flat=True))
    assert len(seated) == len(set(seated)) == 4


@pytest.mark.parametrize("game", GAMES)
async def test_the_first_frames_of_a_rematch_show_no_card(registry, connect, game):
    @database_sync_to_async
    def prepare():
        ada, bob = make_player("ada"), make_player("bob")
        play(ended := make_match(ada, bob, game=game))
        return ada, bob, ended, rematches.ask(ended, bob)

    def cards(html):
        return set(re.findall(r'data-card="([2-9TJQKAX][SHDC12])"', html))

    ada, bob, ended, rematch = await prepare()
    old = await connect(f"/matches/{ended.id}/socket/", ada)
    assert cards(await old.until("data-phase"))

    # The seats have changed places, and sockets open while the second is being taken.
    path = f"/matches/{rematch.id}/"
    accepting = asyncio.to_thread(together, partial(rematches.ask, ended, ada), partial(Client().get, path))
    (_, page), *sockets = await asyncio.gather(accepting, connect(path + "socket/", bob), connect(path + "socket/"))
    sockets.append(await connect(path + "socket/", ada))
    assert not cards(page.text)
    for socket in sockets:
        while "data-seated" not in (frame := await socket.receive_from(timeout=20)):
            assert not cards(frame)
        assert not cards(frame)

    # Once dealt, a first frame holds the viewer's own hand and nothing of the other's.
    await database_sync_to_async(play)(rematch, until=lambda state: state.phase in ("setup", "playing"))
    entries = await database_sync_to_async(log.read)(rematch.id, GAMES[game])
    hands = next(entry.event.hands for entry in entries if hasattr(entry.event, "hands"))
    for seat, player in enumerate((bob, ada)):
        shown = cards(await (await connect(path + "socket/", player)).until("data-phase"))
        assert set(hands[seat]) <= shown
        assert not set(hands[1 - seat]) & shown
