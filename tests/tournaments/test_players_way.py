"""What a player is told on the tournament's page, at its tables and everywhere else."""

import re
from datetime import timedelta

import pytest
from django.utils.html import strip_tags

from games.chat import talk
from games.engine import clocks
from games.engine.events import ABANDONED, Ready
from games.lifecycle import operations
from games.live.regions import room
from games.matches.models import Match
from games.tournaments import entries, services, standings
from games.tournaments.models import Tournament
from tests.support.pages import browser_of
from tests.support.tournaments import decide, direct, make_players, make_tournament, players_of


def read(player, address):
    return re.sub(r"\s+", " ", strip_tags(browser_of(player).get(address).text))


def outlook(player, tournament):
    return read(player, f"{tournament.get_absolute_url()}entry/")


def aftermath(player, match):
    return read(player, f"{match.get_absolute_url()}points/")


def press(player, tournament, what):
    assert browser_of(player).post(f"{tournament.get_absolute_url()}{what}/").url == tournament.get_absolute_url()


def let_the_minute_pass(match, *ready):
    seats = [match.seats.get(player=player).number for player in ready]
    operations.act(match, lambda state: [Ready(seat, "") for seat in seats])
    Match.objects.filter(pk=match.pk).update(
        created_at=match.created_at - timedelta(milliseconds=clocks.READY_IN_TOURNAMENT + 2000)
    )
    match.refresh_from_db()
    operations.act(match, lambda state: [ABANDONED])


@pytest.fixture
def arena(ada, bob, eve):
    return make_tournament(eve, [ada, bob], started=True)


@pytest.fixture
def match(arena):
    return direct(arena)[0]


def test_an_arena_always_says_what_comes_next(ada, bob, eve):
    arena = make_tournament(eve, [ada, bob])
    assert re.search("You are in!.*How to play Speed", outlook(ada, arena))
    services.start(arena)
    assert "Finding your first opponent" in outlook(ada, arena)
    (match,) = direct(arena)
    assert "Your match against bob" in outlook(ada, arena)
    decide(match, ada)
    assert "2 points from 1 match. Finding your next opponent You beat bob" in outlook(ada, arena)
    assert "ada beat you" in outlook(bob, arena)
    press(ada, arena, "pause")
    assert re.search("You are paused.*I'm back", outlook(ada, arena))
    press(ada, arena, "leave")
    assert re.search("You are out.*Join again", outlook(ada, arena))
    press(ada, arena, "join")
    services.end(arena)
    assert "The last matches are being played" in outlook(ada, arena)
    direct(arena)
    assert "You came 1st" in outlook(ada, arena)
    assert "You came 2nd" in outlook(bob, arena)
    assert not outlook(None, arena).strip()


def test_a_round_robin_counts_the_matches_and_a_pause_down(eve):
    tournament = make_tournament(eve, players := make_players(3), started=True, format="round_robin")
    assert "has started, so nobody can join" in outlook(None, tournament)
    assert "2 matches to go" in outlook(players[0], tournament)
    (first,) = direct(tournament)
    decide(first, None)
    assert "and get 1 point" in outlook(players_of(first)[0], tournament)
    (second,) = direct(tournament)
    decide(second, None)
    (done,) = set(players_of(first)) & set(players_of(second))
    assert "You have played all your matches" in outlook(done, tournament)
    idler = next(player for player in players if player != done)
    press(idler, tournament, "pause")
    back_by = tournament.entrants.get(player=idler).since + timedelta(minutes=5)
    page = browser_of(idler).get(tournament.get_absolute_url()).text
    assert back_by.isoformat() in page
    assert "you cannot come back" in page
    press(idler, tournament, "leave")
    assert "the matches that you had not played are lost" in outlook(idler, tournament)


def test_a_no_show_is_called_a_forfeit_with_its_points(ada, bob, eve, arena, match):
    let_the_minute_pass(match, ada)
    assert "Forfeit" in read(ada, match.get_absolute_url())
    assert "bob was not ready in time, so you get 2 points. You are 1st." in aftermath(ada, match)
    assert "You did not press Ready in time, so ada gets 2 points. You are paused. I'm back" in aftermath(bob, match)
    assert "bob was not ready in time, so ada gets 2 points." in aftermath(None, match)
    assert "You are paused You did not press Ready in time" in outlook(bob, arena)


def test_two_no_shows_get_nothing(ada, match):
    let_the_minute_pass(match)
    assert "Neither you nor bob pressed Ready in time, so nobody gets a point." in aftermath(ada, match)


def test_leaving_before_the_deal_is_called_that(ada, bob, arena, match):
    assert "Your opponent gets 2 points" in read(ada, match.get_absolute_url())
    press(ada, arena, "leave")
    assert "ada left before the deal, so you get 2 points." in aftermath(bob, match)
    assert "You left before the deal, so bob gets 2 points." in aftermath(ada, match)


def test_there_is_no_rematch(ada, match):
    decide(match, ada)
    assert "Standings Pause Review" in aftermath(ada, match)
    assert "/aftermath/" not in browser_of(ada).get(match.get_absolute_url()).text
    assert browser_of(ada).post(f"{match.get_absolute_url()}rematch/").status_code == 404
    assert Match.objects.count() == 1


def test_a_player_is_called_from_every_page_but_the_table_itself(ada, eve, match, runtime):
    client = browser_of(ada)
    assert "tournaments/call.js" in client.get("/rules/speed/").text
    assert "tournaments/call.js" not in browser_of(eve).get("/rules/speed/").text
    assert f'data-called="{match.id}">' in client.get("/tournaments/call/").text
    assert "data-called" not in client.get(f"/tournaments/call/?at={match.id}").text
    assert "data-called" not in browser_of(eve).get("/tournaments/call/").text
    assert match.id not in client.get("/lobby/notices/").text
    runtime.presence.enter(room(match.id), str(match.seats.get(player=ada).number))
    assert "data-is-there" in client.get("/tournaments/call/").text
    decide(match, ada)
    assert "data-called" not in client.get("/tournaments/call/").text


@pytest.mark.parametrize(
    ("terms", "told"),
    [({}, ["ada", "eve"]), ({"listed": True}, ["ada", "eve", None]), ({"listed": True, "taken_down": True}, [])],
)
def test_a_table_names_its_tournament_only_to_those_who_may_know_of_it(ada, eve, arena, match, terms, told):
    decide(match, ada)
    Tournament.objects.update(**terms)
    for viewer in (ada, eve, None):
        shown = "".join(browser_of(viewer).get(match.get_absolute_url() + part).text for part in ("", "points/"))
        assert (arena.id in shown) == (arena.name in shown) == ((viewer and viewer.name) in told)


def test_with_chat_off_nothing_can_be_said_or_read(ada, bob, eve):
    (match,) = direct(make_tournament(eve, [ada, bob], started=True, has_chat=False))
    for client in map(browser_of, (ada, eve)):
        assert 'id="chat"' not in client.get(match.get_absolute_url()).text
        assert client.get(f"{match.get_absolute_url()}chat/").status_code == 404
        assert client.post(f"{match.get_absolute_url()}chat/say/", {"text": "Hello"}).status_code == 404
    with pytest.raises(talk.CannotSay):
        talk.say(match, ada, "Hello")


def test_whoever_was_removed_is_told_so(ada, arena):
    entries.remove(arena, ada)
    assert outlook(ada, arena).strip() == "The organiser has removed you from this tournament."


def test_a_players_own_place_is_the_one_in_the_standings(eve):
    tournament = make_tournament(eve, players := make_players(6), started=True)
    for player, (points, wins) in zip(players, [(6, 3), (4, 1), (4, 2), (4, 1), (0, 0), (2, 1)], strict=True):
        tournament.entrants.filter(player=player).update(points=points, wins=wins)
    entries.remove(tournament, players[0])
    places = {entrant: place for place, entrant in standings.of(tournament)}
    entrants = tournament.entrants.order_by("pk")
    assert list(map(standings.place_of, entrants)) == list(map(places.get, entrants)) == [None, 2, 1, 2, 5, 4]
