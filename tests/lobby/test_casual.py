"""A match that was asked for as rated, and is not, says why."""

import pytest

from games.lifecycle import operations
from games.lobby import rematches
from games.matches.models import Match
from games.matches.terms import terms_of
from games.ratings import daily_limit
from tests.support.matches import is_dealt, make_match, make_player, play
from tests.support.pages import browser_of

RATED = {"timed": "on", "rated": "on", "seen": "listed"}
LIMIT = "limit of rated matches"


@pytest.fixture
def last_rated(ada, bob, monkeypatch):
    monkeypatch.setattr(daily_limit, "RATED_A_DAY", 1)
    play(match := make_match(ada, bob, rated=True))
    return match


@pytest.mark.parametrize(
    ("host", "joiner", "timed", "reason"),
    [
        ("person", "person", True, ""),
        ("person", "person", False, "untimed"),
        ("person", "guest", True, "guest"),
        ("guest", "person", True, "guest"),
        ("person", "bot", True, "bot"),
    ],
)
def test_the_reason_is_stored_only_if_rated_was_asked_for(db, host, joiner, timed, reason):
    players = make_player("ada", kind=host), make_player("bob", kind=joiner)
    asked, not_asked = (make_match(*players, options={"timed": timed}, rated=rated) for rated in (True, False))
    terms = terms_of(Match.objects.get(pk=asked.pk))
    assert (terms.rated, terms.casual_reason, not_asked.casual_reason) == (not reason, reason, "")


def test_a_challenge_at_the_daily_limit_says_so_wherever_it_shows(ada, bob, last_rated):
    assert LIMIT in browser_of(ada).get("/play/dash/challenge/bob/").text
    table, again = (browser_of(ada).post("/play/dash/challenge/bob/", RATED).url for _ in range(2))
    assert table == again
    for player in (ada, bob):
        assert LIMIT in browser_of(player).get(table).text
        assert "Casual (daily limit" in browser_of(player).get("/").text
    assert "Casual (daily limit" in browser_of(bob).get("/lobby/notices/").text


def test_a_rated_table_warns_only_the_player_it_would_be_casual_for(ada, bob, eve, last_rated):
    table = make_match(ada, rated=True)
    for_bob, for_eve = (browser_of(player).get(table.get_absolute_url()).text for player in (bob, eve))
    assert (LIMIT in for_bob, "to a casual match" in for_bob) == (True, True)
    assert (LIMIT in for_eve, "to a rated match" in for_eve) == (False, True)
    browser_of(bob).post(f"/matches/{table.id}/join/")
    table.refresh_from_db()
    assert (table.rated, table.casual_reason) == (False, "daily_limit")


def test_rematches_are_casual_at_the_limit_and_rated_again_the_next_day(ada, bob, last_rated, later):
    rematches.ask(last_rated, ada)
    for player in (ada, bob):
        assert LIMIT in browser_of(player).get(f"/matches/{last_rated.id}/aftermath/").text
    casual = rematches.ask(last_rated, bob)
    play(casual, until=is_dealt)
    operations.resign(casual, bob.pk)
    casual.refresh_from_db()
    later(days=1)
    rematches.ask(casual, ada)
    assert (casual.rated, rematches.ask(casual, bob).rated) == (False, True)


@pytest.mark.parametrize("wish", [True, False])
def test_the_rated_switch_stays_as_the_player_left_it(ada, bob, wish):
    make_player("robo", kind="bot")
    client = browser_of(ada)
    for path in ("/play/dash/table/", "/play/dash/challenge/bob/"):
        client.post(path, RATED | {"rated": "on" if wish else ""})
        # A browser leaves out a switch that is disabled.
        client.post(path, {"seen": "listed"})
    client.post("/play/dash/challenge/robo/", {"timed": "on"})
    _, (_, _, table_form, _) = client.get("/").context["games"]
    challenge_form = client.get("/play/dash/challenge/bob/").context["form"]
    assert [form["rated"].value() for form in (table_form, challenge_form)] == [wish, wish]
