import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.matches.models import Match
from games.ratings import profiles, views
from games.ratings.graph import graph_of
from games.ratings.models import Result, Standing
from games.ratings.results import void
from tests.bench.store import fill
from tests.support.matches import make_match, make_player
from tests.support.pages import seen, words
from tests.support.ratings import ladder


def test_a_profile_shows_the_figures_and_the_viewers_own_record_against_them(finish, ada, bob, eve):
    finish(ada, bob), finish(bob, ada, 1), finish(ada, eve, 1), finish(ada, bob, None, "deadlock")
    page = words(seen("/players/ada/", bob))
    assert "Wins2 Losses1 Draws1" in page
    assert "You have won 0, lost 2, drawn 1" in page
    assert "Head to head" not in seen("/players/ada/") + seen("/players/ada/", ada)


def test_names_are_found_in_any_case_and_bots_are_labelled(db):
    make_player("Émile"), make_player("robo", kind="bot")
    assert "<bdi>Émile</bdi></h1>" in seen("/players/éMILE/")
    assert re.search(r"<h1>.*robo.*Bot.*</h1>", seen("/players/ROBO/"))


def test_guests_and_deleted_players_have_no_profile_but_their_opponents_do(client, finish, ada, bob):
    guest = make_player("Guest7", kind="guest")
    matches = finish(ada, bob), finish(ada, guest)
    delete_account(bob)
    for name in ("bob", bob.username, "Guest7", "%00", "x" * 999):
        assert client.get(f"/players/{name}/").status_code == 404
    page = seen("/players/ada/")
    assert "Deleted player" in page
    assert bob.username not in page
    assert all(f"/matches/{match.id}/replay/" in page for match in matches)


def test_a_link_only_match_is_listed_for_its_players_and_staff_only(finish, ada, bob, eve):
    match, running = finish(ada, bob, reason="out_of_cards", listed=False), make_match(ada, bob, listed=False)
    for viewer in (ada, bob, make_player("sam", is_staff=True)):
        assert seen("/players/ada/", viewer).count(f"/matches/{match.id}/replay/") == 2
    for viewer in (eve, None):
        page = seen("/players/ada/", viewer)
        assert "Fastest win" in page
        assert match.id not in page
        assert running.id not in page


def test_a_profile_leads_to_the_match_being_played(ada, bob):
    match = make_match(ada, bob)
    assert f'href="/matches/{match.id}/"' in seen("/players/bob/")


def test_voiding_the_fastest_win_brings_back_the_next(finish, ada, bob):
    quick, slow = (finish(ada, bob, reason="out_of_cards") for _ in range(2))
    for match, ms in ((quick, 21_340), (slow, 48_000)):
        match.results.filter(player=ada).update(winning_ms=ms)
    assert "Fastest win 21.3 s" in words(seen("/players/ada/"))
    void(quick)
    page = words(seen("/players/ada/"))
    assert "Fastest win 48.0 s" in page
    assert "Voided" in page


def test_a_replay_that_was_taken_down_is_not_linked(finish, ada, bob):
    match = finish(ada, bob)
    Match.objects.update(has_replay=False)
    assert match.id not in seen("/players/ada/")


def test_the_pages_of_a_history_hold_every_match_once_newest_first(finish, ada, monkeypatch):
    monkeypatch.setattr(profiles, "RESULTS_A_PAGE", 2)
    played = [finish(ada, "easy").id for _ in range(4)]
    pages = [seen(f"/players/ada/?page={number}") for number in (1, 2)]
    assert re.findall(r"/matches/(\w+)/replay/", "".join(pages)) == played[::-1]
    assert ['rel="next"' in page for page in pages] == [True, False]


@pytest.mark.parametrize("query", ["page=0", "page=-1", "page=2", "page=x", "page=%00", "page=²", f"page={'9' * 5000}"])
@pytest.mark.parametrize("path", ["/players/ada/", "/leaderboard/"])
def test_a_page_that_does_not_exist_is_not_found(client, ada, path, query):
    assert client.get(f"{path}?{query}").status_code == 404


def test_the_graph_starts_before_the_first_change_and_stays_in_its_box(finish, ada, bob, eve):
    finish(ada, bob)
    graph = graph_of(Standing.objects.get(player=ada, game="speed"))
    assert (graph.line, graph.grid) == ("0.0,100.0 100.0,19.0", [(1500, 100), (1550, 50), (1600, 0)])
    finish(eve, make_player("sam"), None, "deadlock")
    assert graph_of(Standing.objects.get(player=eve, game="speed")).line == "0.0,50.0 100.0,50.0"


def test_the_leaderboard_places_settled_ratings_and_lists_provisional_ones_after(client, db, monkeypatch):
    monkeypatch.setattr(views, "PLACES_A_PAGE", 2)
    for name, rating, provisional in [
        ("new", 1900, True),
        ("low", 1400, False),
        ("top", 1700, False),
        ("tied", 1400, False),
    ]:
        fields = {"rating": rating, "provisional": provisional, "rated_matches": 1}
        Standing.objects.create(player=make_player(name), game="speed", **fields)
    assert ladder() + ladder("/leaderboard/?page=2") == ["top", "low", "tied", "new"]
    page = seen("/leaderboard/?page=2", Player.objects.get(username="tied"))
    assert re.findall(r'data-place="(\d+)"', page) == re.findall(r'id="own-place">(\d+)', page) == ["2"]
    assert ladder("/leaderboard/?game=dash") == []
    assert client.get("/leaderboard/?game=%00").status_code == 404


@pytest.mark.parametrize("a_page", [1, 2, 3, 50])
def test_equal_ratings_share_a_place_on_every_page_and_in_ones_own_standing(db, monkeypatch, a_page):
    monkeypatch.setattr(views, "PLACES_A_PAGE", a_page)
    ratings = [1700, 1700, 1600, 1500, 1500, 1500, 1500, 1400]
    players = [make_player(f"player{letter}") for letter in "abcdefgh"]
    for player, rating in zip(players, ratings, strict=True):
        Standing.objects.create(player=player, game="speed", rating=rating, provisional=False, rated_matches=12)
    Standing.objects.create(player=make_player("new"), game="speed", rating=1700, rated_matches=1)
    pages = "".join(seen(f"/leaderboard/?page={number}") for number in range(1, 8 // a_page + 2))
    own = "".join(seen("/leaderboard/", player) for player in players)
    assert re.findall(r'data-place="(\d+)"', pages) == re.findall(r'id="own-place">(\d+)', own) == list("11344448")


def test_unrated_deleted_and_suspended_players_are_off_the_leaderboard(finish, ada, bob, eve):
    finish(ada, bob), finish(ada, eve), finish(make_player("sam"), "easy")
    assert sorted(ladder()) == ["ada", "bob", "eve"]
    delete_account(bob)
    Player.objects.filter(pk=eve.pk).update(suspended_until=timezone.now() + timedelta(hours=1))
    assert ladder() == ["ada"]
    Player.objects.filter(pk=eve.pk).update(suspended_until=timezone.now())
    assert ladder() == ["ada", "eve"]


def test_the_result_screen_puts_the_viewers_change_first(finish, ada, bob):
    path = f"/matches/{(match := finish(ada, bob)).id}/ratings/"
    assert words(seen(path, bob)).startswith("Your rating 1419? (provisional) −81")
    assert words(seen(path)).startswith("ada 1581? (provisional) +81")
    void(match)
    assert "81" not in words(seen(path, bob))


def test_before_a_match_both_ratings_are_shown_as_they_stand(finish, ada, bob, eve):
    finish(ada, bob)
    shown = words(seen(f"/matches/{make_match(ada, eve, rated=True).id}/ratings/", eve))
    assert re.fullmatch(r"Your rating 1500\? \(provisional\) .* ada 1581\? \(provisional\)", shown)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["/players/regular/", "/leaderboard/"])
def test_longer_lists_take_no_more_queries(client, monkeypatch, path):
    fill(200)
    assert Result.objects.filter(player__username="regular", listed=True).count() > 10
    client.force_login(Player.objects.get(username="rival"))
    counts = []
    for size in (50, 1, 50):
        monkeypatch.setattr(profiles, "RESULTS_A_PAGE", size)
        monkeypatch.setattr(views, "PLACES_A_PAGE", size)
        with CaptureQueriesContext(connection) as queries:
            client.get(path)
        counts.append(len(queries))
    assert counts[1] == counts[2]
