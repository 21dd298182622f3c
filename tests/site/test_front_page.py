"""What the front page leads with, and what its buttons do."""

import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Player
from games.lifecycle import operations
from games.lobby import pairing
from games.matches.models import Match
from games.push.pages import SITE, visitor
from games.rules import GAMES
from games.site.featured import CANDIDATES, featured_replay
from games.site.views.front import LATEST_SEATS
from tests.support.matches import is_dealt, make_match, make_player, play, played_match
from tests.support.pages import browser_of, words

pytestmark = pytest.mark.django_db

MOST_QUERIES = 33


def leader(client):
    return re.search(r'<div id="(alone|people)"', client.get("/").text)[1]


def call(client):
    return words(client.get("/").context["regions"]["call"])


def form_with(client, label):
    forms = re.findall(r"<form.*?</form>", html.unescape(client.get("/").text), re.DOTALL)
    return next(form for form in forms if label in words(form))


def press(client, label):
    """Sends the form that has these words, and returns the match that it leads to."""
    form = form_with(client, label)
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', form))
    answer = client.post(re.search(r'action="([^"]+)"', form)[1], fields)
    return Match.objects.get(pk=answer.url.split("/")[2])


def test_people_lead_only_while_somebody_else_is_online(runtime, ada, bob):
    client = browser_of(ada)
    runtime.presence.enter(SITE, str(ada.pk))
    assert (leader(client), call(client)) == ("alone", "")
    runtime.presence.enter(SITE, str(bob.pk))
    assert leader(client) == "people"
    runtime.presence.leave(SITE, str(bob.pk))
    assert leader(client) == "alone"


def test_a_visitors_own_tab_is_no_company_even_once_they_are_a_guest(runtime, client):
    client.get("/")
    runtime.presence.enter(SITE, visitor(client.cookies["csrftoken"].value))
    assert (leader(client), leader(browser_of())) == ("alone", "people")
    client.post("/play/speed/bot/", {"level": "easy"})
    assert leader(client) == "alone"


def test_a_bot_accounts_table_is_called_out_but_is_no_company(client):
    make_match(make_player("robo", kind="bot"))
    assert (leader(client), call(client)) == ("alone", "A table is open")


def test_the_call_tells_of_other_peoples_wishes_only(runtime, ada, bob):
    pairing.enter(ada, GAMES["speed"], 1500)
    runtime.presence.enter(pairing.ROOM, str(ada.pk))
    assert (call(browser_of(ada)), call(browser_of(bob))) == ("", "Somebody wants to play Speed")
    make_match(ada)
    assert (call(browser_of(ada)), call(browser_of(bob))) == ("", "Players are waiting for an opponent")


def test_play_now_guides_a_newcomer_and_then_offers_the_first_level(client):
    guided = press(client, "Play now Speed, a guided first match")
    assert (guided.game, guided.origin["kind"]) == ("speed", "guide")
    assert press(client, "Play now Speed, level 1").seats.get(player=None).level == 1


def test_play_now_is_the_next_level_of_the_game_played_last_with_the_players_options(ada):
    played_match(ada, "easy", "speed")
    assert played_match(ada, "medium", "dash", seed=3).winner == 0
    client = browser_of(ada)
    client.post("/play/dash/bot/", {"level": "easy", "jokers": "on"})
    operations.cancel(make_match(ada, game="speed"))
    match = press(client, "Play now Dead Man's Dash, level 3")
    assert (match.game, match.seats.get(player=None).level, match.listed) == ("dash", 3, False)
    assert match.options == GAMES["dash"].options({"jokers": True, "timed": False})


def test_whoever_has_beaten_the_top_level_is_not_told_to_beat_it(ada):
    play(match := make_match(ada, 10, seed=1), levels=("level 10", "level 1"))
    assert match.winner == 0
    page = words(browser_of(ada).get("/").text)
    assert "1 of 10 levels beaten Stay on top" in page
    assert "Play now Speed, level 10" in page


def test_tables_that_came_to_nothing_make_nobody_a_player_or_a_newcomer(ada, bob):
    operations.cancel(make_match(ada))
    assert "guided" in form_with(browser_of(ada), "Play now")
    played_match(bob, "hard")
    for _ in range(LATEST_SEATS):
        operations.cancel(make_match(bob))
    assert "guided" not in form_with(browser_of(bob), "Play now")


@pytest.mark.parametrize("game", GAMES.values())
def test_one_press_opens_a_table_by_link_and_leaves_the_dialog_as_it_was(client, game):
    match = press(client, f"Invite a friend to {game.title}")
    assert (match.game, match.status, match.listed, match.options) == (game.name, "open", False, game.defaults)
    assert press(client, f"Invite a friend to {game.title}") == match
    assert {table["seen"].value() for _, _, table, _ in client.get("/").context["games"]} == {"listed"}


def test_practice_is_listed_only_from_when_the_player_asks_until_they_say_otherwise(ada):
    client = browser_of(ada)

    def is_public(**fields):
        match_id = client.post("/play/speed/bot/", {"level": "easy", **fields}).url.split("/")[2]
        running = match_id in browser_of().get("/tables/playing/").text
        play(Match.objects.get(pk=match_id))
        assert (match_id in browser_of().get("/replays/").text) == running
        return running

    asked = [{}, {"listed": ["false", "on"]}, {}, {"listed": "false"}, {}]
    assert [is_public(**fields) for fields in asked] == [False, True, True, False, False]


def test_a_new_site_has_two_bots_play_and_then_offers_that_replay(client):
    match = press(client, "Watch two bots play")
    link = re.search(r'href="([^"]+)"[^>]*>Watch the replay', client.get("/").text)[1]
    replay = client.get(html.unescape(link), follow=True)
    assert (replay.context["match"], replay.context["playing"]) == (match, True)


def test_a_close_match_is_featured_before_a_newer_rout(ada, bob):
    play(close := make_match(ada, bob, seed=1), levels=("hard", "hard"))
    play(make_match(ada, bob, seed=1), levels=("hard", "easy"))
    assert featured_replay() == close


@pytest.mark.parametrize(
    "flaw",
    [
        {"listed": False},
        {"has_replay": False},
        {"voided": True},
        {"imported": True},
        {"reason": "resigned"},
        {"origin": {"kind": "daily", "date": "2026-12-26"}},
        {"private_until": timezone.now() + timedelta(days=1)},
    ],
    ids=lambda flaw: next(iter(flaw)),
)
def test_a_match_that_is_not_for_everybody_or_not_whole_is_never_featured(client, ada, bob, flaw):
    match = played_match(ada, bob)
    assert match.id in client.get("/").text
    Match.objects.update(**flaw)
    assert match.id not in client.get("/").text


def test_a_suspended_player_is_not_featured(ada, bob):
    played_match(ada, bob)
    Player.objects.filter(pk=bob.pk).update(suspended_until=timezone.now() + timedelta(days=1))
    assert featured_replay() is None


def test_the_queries_are_few_and_do_not_grow_with_the_site(runtime, ada):
    client = browser_of(ada)

    def queries_after(numbers):
        for number in numbers:
            other = make_player(f"other{number:02}x")
            runtime.presence.enter(SITE, str(other.pk))
            runtime.presence.enter(f"player:{other.pk}", "socket")
            played_match(ada, other), played_match(ada, "easy"), played_match(ada, other, until=is_dealt)
            make_match(other)
        client.get("/")
        with CaptureQueriesContext(connection) as captured:
            client.get("/")
        return len(captured)

    assert queries_after([0]) == queries_after(range(1, CANDIDATES)) <= MOST_QUERIES
