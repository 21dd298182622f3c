"""Playing a bot, opening a table, joining and cancelling."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.accounts import guests
from games.accounts.models import Block, Player
from games.boards.templatetags.variations import variations
from games.lifecycle import operations
from games.matches import seating
from games.matches.models import Match
from games.rules import GAMES
from tests.support.matches import is_dealt, make_match, make_player, play
from tests.support.pages import browser_of

STANDARD = {"doubles": "on", "batches": "on", "timed": "on"}
RATED = STANDARD | {"seen": "listed", "rated": "on"}


def names(match):
    return [seat.name for seat in match.seats.all()]


def said(response):
    return " ".join(str(message) for message in response.context["messages"])


@pytest.mark.parametrize("game", GAMES.values())
def test_every_option_has_its_words(client, db, game):
    lobby = client.get("/").text
    for words in (r'<label for="bot-{}-{}">([^<]+)<', r'id="bot-{}-{}_helptext">([^<]+)<'):
        found = {re.search(words.format(game.name, option), lobby)[1] for option in game.defaults}
        assert len(found) == len(game.defaults)
    assert all(f'aria-describedby="bot-{game.name}-{option}_helptext"' in lobby for option in game.defaults)
    changed = [variations(game, {option: not default}) for option, default in game.defaults.items()]
    assert len({words for (words,) in changed}) == len(game.defaults)
    assert variations(game, {}) == ()


def test_variations_name_only_what_differs():
    speed = GAMES["speed"]
    assert variations(speed, speed.defaults) == ()
    assert variations(speed, speed.options({"doubles": False, "jokers": True})) == ("No doubles", "Wild jokers")


@pytest.mark.parametrize("game", GAMES.values())
def test_one_click_seats_a_visitor_against_a_bot_untimed(client, db, game):
    form = next(bot for shown, bot, *_ in client.get("/").context["games"] if shown is game)
    assert not Player.objects.exists()
    hidden = {name: "on" for name, chosen in form.options.items() if chosen}
    response = client.post(f"/play/{game.name}/bot/", hidden | {"level": "easy"})
    match, guest = Match.objects.get(), Player.objects.get()
    assert response.url == match.get_absolute_url()
    assert (names(match), guest.is_guest, match.rated) == ([guest.name, "Easy Bot"], True, False)
    assert match.options == game.options({"timed": False})


def test_a_bot_match_that_is_under_way_is_not_reused(ada):
    client = browser_of(ada)
    first = client.post("/play/speed/bot/", {"level": "easy"}).url
    assert client.post("/play/speed/bot/", {"level": "easy"}).url == first
    play(Match.objects.get(), until=is_dealt)
    assert client.post("/play/speed/bot/", {"level": "easy"}).url != first


def test_a_table_has_the_chosen_terms_and_the_form_remembers_them(ada):
    client = browser_of(ada)
    client.post("/play/speed/table/", {"seen": "link", "jokers": "on", "timed": "on"})
    match = Match.objects.get()
    assert (match.listed, match.rated) == (False, False)
    assert match.options == {"doubles": False, "batches": False, "jokers": True, "auto_draw": False, "timed": True}
    (_, bot, speed, _), (_, _, dash, _) = client.get("/").context["games"]
    assert (speed.options, speed["seen"].value(), speed["rated"].value()) == (match.options, "link", False)
    assert (dash.options, dash["seen"].value(), bot.options["jokers"]) == (GAMES["dash"].defaults, "listed", False)


@pytest.mark.parametrize(
    ("host", "joiner", "timed", "rated"),
    [
        ("person", "person", "on", True),
        ("person", "person", "", False),
        ("guest", "person", "on", False),
        ("person", "guest", "on", False),
    ],
)
def test_only_timed_matches_between_people_are_rated(db, host, joiner, timed, rated):
    url = browser_of(make_player("ada", kind=host)).post("/play/speed/table/", RATED | {"timed": timed}).url
    browser_of(make_player("bob", kind=joiner)).post(url + "join/")
    match = Match.objects.get()
    assert (match.status, match.rated) == ("running", rated)


@pytest.mark.parametrize("path", ["/play/speed/bot/", "/play/speed/table/"])
@pytest.mark.parametrize("junk", ["", "\0", "9" * 5000, "<b>"], ids=["empty", "nul", "huge", "html"])
def test_junk_opens_nothing_and_makes_no_guest(client, db, path, junk):
    response = client.post(path, {"level": junk, "seen": junk}, follow=True)
    assert "not understood" in said(response)
    assert not Player.objects.exists()


def test_unknown_games_and_matches_are_not_found(client, db):
    for path in ("/play/chess/bot/", "/play/chess/pair/", "/matches/aaaaaaaaaaaa/join/"):
        assert client.post(path).status_code == 404


def test_opening_an_invitation_takes_no_seat(client, ada, bob):
    match = make_match(ada, listed=False)
    assert "Play as a guest" in client.get(match.get_absolute_url()).text
    assert "Take the seat" in browser_of(bob).get(match.get_absolute_url()).text
    assert f"http://testserver/matches/{match.id}/" in browser_of(ada).get(match.get_absolute_url()).text
    assert client.get(f"/matches/{match.id}/join/").status_code == 405
    assert (names(match), Player.objects.count()) == (["ada"], 2)


def test_nobody_is_made_a_guest_for_a_seat_they_cannot_have(client, ada, bob):
    cancelled = make_match(ada)
    operations.cancel(cancelled)
    for match, why in [(make_match(ada, bob), "took"), (make_match(ada, invited=bob), "kept"), (cancelled, "closed")]:
        assert why in said(client.post(f"/matches/{match.id}/join/", follow=True))
    assert Player.objects.count() == 2


def test_too_many_guests_are_asked_to_sign_up(client, db, monkeypatch):
    monkeypatch.setattr(guests, "GUESTS_AN_HOUR", 0)
    assert "Sign up" in said(client.post("/play/speed/bot/", {"level": "easy"}, follow=True))


def test_blocks_and_suspensions_keep_a_player_from_a_seat(ada, bob, eve):
    match = make_match(ada)
    Block.objects.create(blocker=ada, blocked=bob)
    assert "cannot play this" in said(browser_of(bob).post(f"/matches/{match.id}/join/", follow=True))
    Player.objects.filter(pk=ada.pk).update(suspended_until=timezone.now() + timedelta(days=1))
    browser_of(eve).post(f"/matches/{match.id}/join/")
    for path in ("/play/dash/table/", "/play/dash/bot/", "/play/dash/pair/"):
        assert "suspended" in said(browser_of(ada).post(path, RATED | {"level": "easy"}, follow=True))
    assert names(Match.objects.get()) == ["ada"]


def test_only_the_host_cancels_and_only_while_the_seat_is_free(client, ada, bob, eve):
    free, filled = make_match(ada), make_match(ada, bob)
    assert client.post(f"/matches/{free.id}/cancel/").status_code == 403
    assert browser_of(eve).post(f"/matches/{free.id}/cancel/").status_code == 403
    assert browser_of(ada).post(f"/matches/{free.id}/cancel/").url == "/"
    assert browser_of(ada).post(f"/matches/{filled.id}/cancel/").url == filled.get_absolute_url()
    assert dict(Match.objects.values_list("pk", "status")) == {free.id: "ended", filled.id: "running"}


def test_stale_tables_make_way_at_the_limit_and_fresh_ones_do_not(ada, later, present):
    link = make_match(ada, listed=False)
    watched, *listed = (make_match(ada) for _ in range(seating.MAX_OPEN - 1))
    Match.objects.filter(pk=watched.pk).update(created_at=timezone.now() - timedelta(minutes=1))
    present(f"table:{watched.id}", 0)
    client = browser_of(ada)
    assert "too many" in said(client.post("/play/dash/table/", RATED, follow=True))
    later(minutes=6)
    assert client.post("/play/dash/table/", RATED).url.startswith("/matches/")
    assert Match.objects.get(status="ended") in listed
    assert Match.objects.filter(pk__in=[link.pk, watched.pk], status="open").count() == 2


def test_a_host_is_fetched_from_the_lobby_and_told_anywhere_else(ada, bob, told):
    match, client = make_match(ada), browser_of(ada)
    browser_of(bob).post(f"/matches/{match.id}/join/")
    assert any(topic == f"idle:{ada.pk}" and match.id in frame for topic, frame in told)
    assert "is waiting at your table" in client.get("/lobby/notices/").text
    assert "is waiting" not in client.get("/lobby/notices/", {"at": match.id}).text
    play(match, until=lambda state: state.nonces[0] is not None)
    assert "is waiting" not in client.get("/lobby/notices/").text


def test_a_page_loaded_as_a_visitor_still_works_once_they_are_a_guest(db):
    client = Client(enforce_csrf_checks=True)
    form = {"level": "easy", "csrfmiddlewaretoken": str(client.get("/").context["csrf_token"])}
    first, second = (client.post("/play/speed/bot/", form) for _ in range(2))
    assert (second.status_code, second.get("Location")) == (302, first.url)


@pytest.mark.parametrize("what", ["table", "challenge/bob"])
def test_a_double_click_opens_no_second_table_when_the_first_fills_at_once(ada, bob, what):
    client = browser_of(ada)
    form = RATED | {"csrfmiddlewaretoken": str(client.get("/").context["csrf_token"]), "page_view": "1"}
    table = client.post(f"/play/speed/{what}/", form).url
    browser_of(bob).post(table + "join/")
    assert client.post(f"/play/speed/{what}/", form).url == table
    assert Match.objects.get().status == "running"
