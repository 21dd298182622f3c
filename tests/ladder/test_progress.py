"""Which wins count on the ladder, and for which time."""

from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Player
from games.engine.openings import DailyOrigin, GuideOrigin, Opening, ReplayOrigin
from games.engine.simulate import simulate
from games.ladder.progress import climb_of, next_level
from games.matches.models import Match
from games.ratings.results import restore, void
from games.rules import GAMES
from tests.support.matches import make_player, play, played_match
from tests.support.pages import browser_of, seen, words
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db
SPEED, DASH = GAMES["speed"], GAMES["dash"]
ORIGINS = {
    "from a position": ReplayOrigin("abcdefghijkm", 4),
    "the day's deal": DailyOrigin(date(2026, 1, 1)),
    "guided match": GuideOrigin(),
}


def opening(origin):
    return Opening(origin, (next(entry.event for entry in simulate(SPEED).entries if entry.event.moves_cards),))


def times(player):
    return {rung.level: rung.best_seconds for rung in climb_of(player, SPEED).rungs if rung.beaten}


def test_the_next_level_is_above_the_highest_beaten_in_that_game(beat, ada, bob):
    assert (next_level(None, SPEED), next_level(ada, SPEED)) == (1, 1)
    for level, expected in ((1, 2), (6, 7), (3, 7), (10, 10)):
        beat(ada, level)
        assert next_level(ada, SPEED) == expected
    assert (climb_of(ada, SPEED).beaten, next_level(ada, DASH), next_level(bob, SPEED)) == ([1, 3, 6, 10], 1, 1)


def test_a_best_time_is_the_time_in_play_from_either_seat(ada):
    for seats, levels in (((ada, 1), ("level 10", "level 1")), ((2, ada), ("easy", "level 10"))):
        play(match := played_match(*seats, until=lambda state: True), levels=levels)
        at = dict(match.events.values_list("type", "at"))
        assert times(ada)[match.seats.get(player=None).level] == (at["ended"] - at["started"]) / 1000


def test_only_a_win_over_a_built_in_bot_counts(beat, ada, bob):
    beat(ada, 3, winner=1)
    beat(ada, 4, winner=None)
    beat(ada, bob)
    beat(ada, make_player("robbie", kind="bot"))
    assert times(ada) == {}


def test_a_win_over_the_first_hard_in_dash_is_one_over_level_4(beat, ada):
    match = beat(ada, 4, "dash")
    match.seats.filter(level=4).update(label="hard")
    match.results.update(opponent_label="hard")
    assert (climb_of(ada, DASH).beaten, next_level(ada, DASH)) == ([4], 5)


def test_a_void_takes_back_a_time_and_a_level_until_it_is_lifted(beat, ada):
    beat(ada, 2, ms=50_000)
    quick, higher = beat(ada, 2, ms=40_000), beat(ada, 3, ms=60_000)
    assert times(ada) == {2: 40, 3: 60}
    void(quick)
    void(higher)
    assert times(ada) == {2: 50}
    restore(higher)
    assert list(times(ada)) == [2, 3]


def test_a_time_with_variations_is_marked_and_gives_way_to_a_standard_one(beat, ada):
    beat(ada, 2, ms=20_000, options={"auto_draw": True})
    assert "beaten in 20.0 s*" in words(seen("/ladder/", ada).replace("&nbsp;", " "))
    beat(ada, 2, ms=50_000, options={"timed": True})
    beat(ada, 2, ms=45_000, options={"timed": False})
    assert (times(ada), climb_of(ada, SPEED).has_varied_times) == ({2: 45}, False)


@pytest.mark.parametrize(("label", "origin"), ORIGINS.items())
def test_a_match_with_an_origin_is_in_the_history_and_in_no_figure(beat, ada, label, origin):
    def check():
        page = words(seen("/players/ada/", ada))
        assert (times(ada), ada.standings.get().played) == ({}, 0)
        assert f"Speed · {label}" in page
        assert "Fastest win" not in page

    match = beat(ada, 3, opening=opening(origin))
    check()
    void(match)
    check()
    restore(match)
    check()


def test_a_position_won_against_a_friend_is_not_in_the_head_to_head(beat, ada, bob):
    beat(ada, bob, opening=opening(ORIGINS["from a position"]))
    assert "Head to head" not in seen("/players/ada/", bob)


def test_a_private_match_is_in_nobody_elses_view_of_a_profile_until_its_time(beat, ada, bob):
    until, staff = timezone.now() + timedelta(hours=1), make_player("sam", is_staff=True)
    match = beat(ada, 3, opening=opening(ORIGINS["the day's deal"]), private_until=until, listed=False)
    assert match.id in seen("/players/ada/", ada)
    for viewer in (None, bob, staff):
        assert "No matches to show" in seen("/players/ada/", viewer)
    Match.objects.update(private_until=timezone.now())
    assert match.id in seen("/players/ada/", staff)


def test_what_a_guest_has_earned_survives_signing_up(client):
    assert "0 of 10 beaten" in words(client.get("/ladder/").text)
    client.post("/play/speed/bot/", {"level": "1", "doubles": "on", "batches": "on"})
    Match.objects.update(seed="1" * 64)
    play(Match.objects.get(), levels=("level 10", "level 1"))
    earned = times(Player.objects.get())
    assert list(earned) == [1]
    assert "Sign up to keep it" in words(client.get("/ladder/").text)

    client.post("/accounts/signup/", {"username": "cleo", "password1": PASSWORD})
    elsewhere = browser_of(Player.objects.get(username="cleo"))
    for path in ("/ladder/", "/players/cleo/"):
        page = words(elsewhere.get(path).text)
        assert f"beaten in {earned[1]:.1f}" in page
        assert "Play level 2 of Speed" in page
        assert "to keep it" not in page


def test_another_players_ladder_is_shown_and_has_no_buttons(beat, ada, bob):
    beat(ada, 5, "dash", listed=False)
    page = seen("/players/ada/", bob)
    assert "1 of 5 beaten" in words(page)
    assert "/bot/" not in page
    assert "top of the ladder" in seen("/players/ada/", ada)


def test_a_profile_leads_with_the_levels_until_there_is_a_rating(beat, ada, bob):
    def leads_with_levels():
        page = seen("/players/ada/")
        assert page.count('data-climb="speed"') == 1
        return page.index("data-climb=") < page.index("data-game=")

    assert leads_with_levels()
    beat(ada, bob, rated=True)
    assert not leads_with_levels()


def test_more_wins_take_no_more_queries(beat, ada):
    client, counts = browser_of(ada), []
    for levels in ([1], [2, 3, 4, 4]):
        for level in levels:
            beat(ada, level)
        client.get("/ladder/")
        with CaptureQueriesContext(connection) as queries:
            client.get("/ladder/")
        counts.append(len(queries))
    assert counts[0] == counts[1]
