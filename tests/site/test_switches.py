"""Guests, chat, uploads and public lists, each turned off while the site is in use."""

from urllib.parse import quote

import msgspec
import pytest
from channels.db import database_sync_to_async
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from games.accounts.models import Player
from games.chat import talk
from games.chat.models import Line
from games.daily import tries
from games.daily.models import Answer, Puzzle
from games.engine.record import to_json
from games.lobby import pairing
from games.lobby.models import Seeker
from games.lobby.regions import Listing
from games.lobby.ticker import LobbyTicker
from games.matches.models import Match
from games.push.pages import signer
from games.rules import GAMES
from games.tournaments import entries, services
from tests.support.configuration import configure
from tests.support.daily import RIGHT, STORED
from tests.support.matches import is_dealt, make_match, make_player, play, played_match, record_of
from tests.support.pages import browser_of, log_in, seen, words
from tests.support.server import PASSWORD
from tests.support.tournaments import decide, direct, make_tournament

HTMX = {"HX-Request": "true"}


@pytest.fixture
def guest(db):
    return make_player("wanderer", kind=Player.Kind.GUEST)


def say(player, match, text):
    return browser_of(player).post(reverse("say", args=[match.id]), {"text": text})


@pytest.mark.parametrize("is_guest", [False, True])
@pytest.mark.parametrize("headers", [{}, HTMX])
def test_without_guests_nothing_starts_without_an_account(ada, bob, guest, is_guest, headers):
    table, finished, puzzle = (
        make_match(ada),
        played_match(bob, "easy"),
        Puzzle.objects.create(data=STORED),
    )
    dealt = finished.events.get(type="dealt").seq
    posts = {
        "/play/speed/bot/": {"level": "easy"},
        "/play/speed/table/": {"seen": "link"},
        "/play/speed/pair/": {},
        "/play/speed/guide/": {},
        "/play/speed/guide/skip/": {},
        "/daily/deal/": {},
        f"/daily/puzzles/{puzzle.pk}/answer/": {"edge": msgspec.json.encode(RIGHT).decode()},
        f"/matches/{finished.id}/from/{dealt}/": {"seat": 0, "level": "easy"},
        f"/matches/{table.id}/join/": {},
    }
    configure(guests=False)
    for path, fields in posts.items():
        client = browser_of(guest if is_guest else None)
        answer = client.post(path, fields, headers=headers | {"Referer": "http://testserver/ladder/?a=1"})
        login = client.get(answer["HX-Redirect" if headers else "Location"])
        assert "You need an account to play on this site" in login.text, path
        assert login.context["next"] == (table.get_absolute_url() if "join" in path else "/ladder/?a=1")
    counts = [model.objects.count() for model in (Player, Match, Seeker, Answer)]
    assert counts == [3, 2, 0, 0]
    assert table.seats.count() == 1


@pytest.mark.parametrize(
    "page", ["", "https://elsewhere.example/a", "http://[", "http://testserver//elsewhere.example/"]
)
def test_the_way_back_stays_on_the_site(ada, client, page):
    configure(guests=False)
    login = client.post("/play/speed/pair/", headers={"Referer": page}, follow=True)
    assert log_in(client, "ada", query_params={"next": login.context["next"]})["Location"] == "/"


def test_a_guest_finishes_their_match_and_can_keep_it(ada, guest):
    match, client = played_match(ada, guest, until=is_dealt), browser_of(guest)
    daily = tries.play(guest)
    configure(guests=False)
    assert client.post(f"/matches/{match.id}/join/")["Location"] == match.get_absolute_url()
    assert client.post("/daily/deal/")["Location"] == daily.get_absolute_url()
    assert 'data-seat="1"' in client.get(match.get_absolute_url()).text
    assert say(guest, match, "Good luck!").status_code == 200
    play(match)

    for player in (ada, guest):
        assert "Play again" not in seen(f"/matches/{match.id}/aftermath/", player)
    assert client.post(f"/matches/{match.id}/rematch/")["Location"].startswith("/accounts/login/")
    browser_of(ada).post(f"/matches/{match.id}/rematch/")
    assert Match.objects.count() == 2

    client.post("/accounts/signup/", {"username": "grace", "password1": PASSWORD, "password2": PASSWORD})
    client.post(f"/matches/{match.id}/rematch/")
    assert Match.objects.get(status="open").host.player == guest


def test_a_guest_who_was_waiting_gets_no_opponent(ada, guest):
    table = make_match(guest)
    for player in (ada, guest):
        pairing.enter(player, GAMES["speed"], 1500)
    assert table.id in seen("/", ada)
    configure(guests=False)
    assert table.id not in seen("/", ada)
    assert "Take the seat" not in seen(table.get_absolute_url(), ada)
    assert "no longer lets guests play" in browser_of(ada).post(f"/matches/{table.id}/join/", follow=True).text
    pairing.pair_up({ada.pk, guest.pk})
    assert not Match.objects.filter(status="running").exists()
    assert browser_of(guest).get("/pairing/?game=speed", headers=HTMX)["HX-Redirect"].startswith("/accounts/login/")
    assert [seeker.player for seeker in Seeker.objects.all()] == [ada]


def test_pages_promise_neither_guests_nor_sign_up_that_the_site_lacks(ada, bob, guest):
    table, finished = make_match(ada), played_match(guest, bob)
    paths = ["/", "/ladder/", "/daily/", "/leaderboard/", table.get_absolute_url(), finished.get_absolute_url()]
    paths.append(f"/matches/{finished.id}/aftermath/")
    configure(guests=False, sign_up="closed")
    for viewer in (None, guest):
        for path in paths:
            page = seen(path, viewer).split("<main")[-1].lower()
            assert not [promise for promise in ("no account", "as a guest", "/signup/") if promise in page], path
        assert "Log in to play" in seen(table.get_absolute_url(), viewer)


def test_without_guests_one_speaks_only_in_their_own_tournament(ada, bob, eve, guest):
    tournament = make_tournament(ada, [ada, bob, guest], started=True)
    (own,) = direct(tournament)
    other = make_match(eve, make_player("zoe"))
    configure(guests=False)
    assert say(guest, own, "Hello!").status_code == 200
    assert (say(guest, other, "Hello!").status_code, other.chat_lines.count()) == (403, 0)
    assert "chat-phrases" not in seen(other.get_absolute_url(), guest)


@pytest.mark.parametrize("how", ["removed", "shut out"])
def test_a_guest_who_is_put_out_of_a_tournament_speaks_there_no_more(ada, bob, guest, how):
    configure(guests=False)
    tournament = make_tournament(ada, [ada, bob], started=True, admits_guests=True)
    (match,) = direct(tournament)
    entries.join(tournament, guest)
    assert say(guest, match, "Hello!").status_code == 200
    entries.remove(tournament, guest) if how == "removed" else entries.admit_guests(tournament, False)
    assert say(guest, match, "Oops!").status_code == 403


def test_a_private_sites_guest_is_offered_no_way_out_of_their_tournament(ada, guest, settings):
    (match,) = direct(make_tournament(ada, [ada, guest], started=True, admits_guests=True))
    decide(match, ada)
    settings.PRIVATE = True
    assert say(guest, match, "Good game!").status_code == 200
    for player, is_member in ((ada, True), (guest, False)):
        page = browser_of(player).get(f"/matches/{match.id}/replay/", follow=True).text.split("<main")[1]
        assert "Download the record" in page
        assert ["/deal/" in page, "/players/ada/" in page, " hidden>Play on" not in page] == [is_member] * 3


@pytest.mark.parametrize("in_tournament", [False, True])
def test_chat_takes_and_shows_only_what_the_site_allows(ada, bob, eve, in_tournament):
    match = direct(make_tournament(ada, [ada, bob], started=True))[0] if in_tournament else make_match(ada, bob)
    table, log = match.get_absolute_url(), reverse("chat", args=[match.id])
    talk.say(match, ada, "my own words"), talk.say(match, ada, "Oops!")

    configure(chat="phrases")
    for player in (ada, eve):
        for text in ("more words", "Hello! you", "hello!"):
            refusal = say(player, match, text)
            assert (refusal.status_code, refusal.text.strip()) == (403, "This site allows the quick phrases only.")
        assert say(player, match, "Hello!").status_code == 200
    assert "Oops!" in seen(log, bob)
    assert "my own words" not in seen(log, bob) + seen(table, bob)
    assert "chat-form" not in seen(table, bob)

    configure(chat="off")
    for player in (ada, eve):
        assert say(player, match, "Hello!").status_code == 403
        assert 'id="chat"' not in seen(table, player)
        assert words(seen(log, player)) == "Chat is off on this site."
    assert Line.objects.count() == 4

    configure(chat="free")
    assert "my own words" in seen(log, bob)


def test_without_uploads_imports_can_only_be_removed(ada, bob, cardgames, tmp_path):
    first, second = (to_json(record_of(played_match(bob, "easy"))) for _ in range(2))
    client = browser_of(ada)

    def upload(record, **fields):
        return client.post("/replays/import/", {"file": SimpleUploadedFile("a.json", record), **fields})

    assert upload(first).status_code == 302
    configure(uploads=False)
    for fields in ({}, {"records_before": 0}):
        refusal = upload(second, **fields)
        assert refusal.status_code == 403
        assert "does not take imports" in refusal.text
    assert 'type="file"' not in seen("/replays/import/", ada)
    assert "Your imports" in seen("/replays/", ada)
    assert "/replays/import/" not in seen("/replays/", bob)
    client.post("/replays/import/remove/")
    assert not Match.objects.filter(imported=True, has_replay=True).exists()

    (tmp_path / "a.json").write_bytes(second)
    assert cardgames("importmatches", "a.json")[0] == 0
    assert Match.objects.filter(imported=True, has_replay=True).count() == 1


@pytest.fixture
def busy_site(db, runtime):
    """Gives what names other people's doings: their names, and the IDs of their matches and tournaments."""
    one, two, host = map(make_player, ("quentin", "rosalind", "sylvester"))
    finished = make_tournament(one, [one, two], started=True, listed=True)
    decide(direct(finished)[0], one)
    services.end(finished)
    direct(finished)
    coming = make_tournament(one, listed=True)
    rated = played_match(one, two, rated=True)
    play(tries.play(one), levels=("hard", "easy"))
    runtime.presence.enter(f"player:{host.pk}", "socket")
    rows = (finished, coming, rated, make_match(one, two), make_match(host))
    return {"quentin", "rosalind", "sylvester", *(row.id for row in rows)}


LISTS = ["/", "/lobby/news/", "/lobby/tournaments/", "/tables/", "/tables/playing/", "/leaderboard/", "/daily/"]
LISTS += ["/replays/", "/replays/?player=quentin", "/tournaments/"]


def test_without_public_lists_only_staff_find_other_people(busy_site, ada):
    secrets, staff = busy_site, make_player("moderator", is_staff=True)

    def found(viewer, path):
        page = browser_of(viewer).get(path).text.split("<main")[-1]
        # A search repeats the name that was asked for.
        page = page.replace('value="quentin"', "").replace("%3Dquentin", "")
        return {secret for secret in secrets if secret in page}

    before = {path: found(ada, path) for path in LISTS}
    assert all(before.values())
    configure(public_lists=False)
    for path in LISTS:
        assert found(staff, path) == before[path], path
        assert found(ada, path) == found(None, path) == set(), path
    assert '<p id="lobby-online" class="muted small"></p>' in seen("/", ada)
    assert browser_of(ada).get("/leaderboard/", headers=HTMX)["HX-Refresh"] == "true"

    for path in ("/players/quentin/", "/players/quentin/tournaments/"):
        assert found(ada, path) | found(None, path) <= {"quentin"}
        assert found(staff, path) - {"quentin"}
        assert found(Player.objects.get(username="quentin"), path) - {"quentin"}


def test_without_public_lists_ones_own_and_links_still_work(ada, bob, eve):
    shared, others = played_match(ada, bob), played_match(bob, eve)
    tournament, client = make_tournament(ada, [ada]), browser_of(ada)
    configure(public_lists=False)
    for path in ("/replays/", "/replays/?player=bob", "/players/ada/", "/players/bob/"):
        assert (shared.id in seen(path, ada), others.id in seen(path, ada)) == (True, False), path
    assert client.get(f"/matches/{others.id}/replay/", follow=True).status_code == 200
    assert tournament.id in seen("/", ada)

    # From a page that still offers to list them.
    client.post("/play/dash/bot/", {"level": "easy", "listed": "on"})
    table = client.post("/play/speed/table/", {"seen": "listed"})["Location"]
    assert list(Match.objects.exclude(status="ended").values_list("listed", flat=True)) == [False, False]
    assert table in seen("/tables/yours/", ada)
    assert browser_of(bob).post(f"{table}join/")["Location"] == table


async def test_an_open_page_loses_its_lists_unless_it_is_staffs(runtime, connect, ada, bob, eve):
    match = await database_sync_to_async(make_match)(ada, bob)
    staff = await database_sync_to_async(make_player)("moderator", is_staff=True)

    async def page_of(player, which):
        page = await connect(f"/socket/?follow={quote(signer.sign(Listing(which, player.pk).topic))}", player)
        await page.until("connected")
        return page

    ticker, pages = LobbyTicker(runtime.topics), [await page_of(eve, which) for which in ("front", "running")]
    await ticker.tick()
    for page in pages:
        await page.until(match.id)
    await database_sync_to_async(configure)(public_lists=False)
    staffs = await page_of(staff, "front")
    await ticker.tick()
    for page in pages:
        assert match.id not in await page.until('<ul class="list"></ul>')
    await staffs.until(match.id)
