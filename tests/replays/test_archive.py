import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from msgspec.structs import replace

from games.accounts.personal_data import delete_account
from games.engine.events import Ended, Entry
from games.engine.record import Contestant
from games.engine.simulate import simulate
from games.matches.models import Match, Seat
from games.replays import archive, imports
from games.replays.records import store
from games.rules import GAMES
from tests.replays.pages import words

pytestmark = pytest.mark.django_db


def ended(first, second, winner=0, reason="out_of_cards", **fields):
    fields = {"game": "speed", "has_replay": True, "ended_at": timezone.now(), **fields}
    match = Match.objects.create(options={}, status="ended", winner=winner, reason=reason, **fields)
    for number, sitter in enumerate((first, second)):
        who = {"player": sitter}
        if isinstance(sitter, str):
            who = {"label": sitter, "level": match.rulebook.level(sitter), "is_bot": True}
        Seat.objects.create(match=match, number=number, **who)
    return match.id


def listed(response):
    return re.findall(r'href="/matches/(\w+)/replay/"', response.text)


def turn(client, response, way):
    found = re.search(rf'rel="{way}" href="([^"]*)"', response.text)
    return found and client.get(f"/replays/{html.unescape(found[1])}")


def test_only_public_replays_are_listed_newest_first(client, ada, bob):
    first, second = ended(ada, bob), ended(bob, "easy", 1, "resigned")
    ended(ada, bob, listed=False)
    ended(ada, bob, has_replay=False)
    page = client.get("/replays/")
    assert listed(page) == [second, first]
    assert "bob vs Easy Bot Speed Easy Bot won by resignation" in words(page.text)


@pytest.mark.parametrize("few_seats", [1, archive.FEW_SEATS], ids=["busy bots", "rare bots"])
def test_filters(client, ada, bob, eve, monkeypatch, few_seats):
    monkeypatch.setattr(archive, "FEW_SEATS", few_seats)
    won, lost = ended(ada, bob), ended(bob, ada, 0, "timeout")
    crash, stopped = ended(eve, ada, None, "crash", game="dash"), ended(bob, eve, None, "stopped")
    bots = ended("hard", "hard", 1, "resigned")
    beaten = ended(eve, "easy", 0, "matched", game="dash")
    for query, expected in {
        "player=ADA": [crash, lost, won],
        "player=ada&game=dash": [crash],
        "player=ada&result=won": [won],
        "player=ada&result=lost": [lost],
        "player=bob&result=lost": [won],
        "result=drawn": [crash],
        "result=none": [stopped],
        "result=timeout": [lost],
        "result=resigned": [bots],
        "game=speed&result=won": [bots, lost, won],
        "player=hard": [bots],
        "player=hard&result=won": [bots],
        "player=easy&result=won": [],
        "player=Easy&result=lost": [beaten],
        "player=nobody": [],
    }.items():
        assert listed(client.get(f"/replays/?{query}")) == expected, query


@pytest.mark.parametrize("few_seats", [1, archive.FEW_SEATS], ids=["busy bots", "rare bots"])
@pytest.mark.parametrize("reason", ["resigned", "timeout"])
def test_with_a_name_a_forfeit_is_that_players_own(client, ada, monkeypatch, few_seats, reason):
    monkeypatch.setattr(archive, "FEW_SEATS", few_seats)
    by_ada = [ended("easy", ada, 0, reason), ended(ada, "easy", 1, reason)]
    by_bot = [ended("easy", ada, 1, reason), ended(ada, "easy", 0, reason)]
    ended(ada, "easy", 1)
    for name, expected in (("ada", by_ada), ("easy", by_bot), ("Easy Bot", by_bot), ("", by_ada + by_bot)):
        assert listed(client.get("/replays/", {"player": name, "result": reason})) == expected[::-1]


def test_a_voided_match_has_no_result(client, ada, bob):
    voided = [ended(ada, bob, 1, "resigned", voided=True), ended(ada, bob, None, "deadlock", voided=True)]
    for result in archive.RESULTS:
        assert listed(client.get("/replays/", {"result": result})) == (voided[::-1] if result == "none" else [])


def named(*names, key=0):
    """The first has resigned."""
    record = simulate(GAMES["speed"], key=key)
    last = Entry(5, record.entries[3].at, Ended(1, "resigned"))
    return replace(record, players=tuple(map(Contestant, names)), entries=(*record.entries[:4], last))


@pytest.mark.parametrize("few_seats", [1, archive.FEW_SEATS], ids=["busy bots", "rare bots"])
def test_imported_names_are_found_in_any_case_beside_players_and_bots(client, ada, monkeypatch, few_seats):
    monkeypatch.setattr(archive, "FEW_SEATS", few_seats)
    played = ended(ada, "hard")
    first, second, third = (
        store(named(*names), imported=True, listed=True).id
        for names in (("Émile Straße", "ЖЕНЯ"), ("Ada", "HARD"), ("ﷺ" * 150, "100%"))
    )
    for name, result, expected in [
        ("émile strasse", "", [first]),
        (" женя ", "won", [first]),
        ("женя", "resigned", []),
        ("E\u0301mile Straße", "resigned", [first]),
        ("ada", "", [second, played]),
        ("ada", "lost", [second]),
        ("hard", "", [second, played]),
        ("hard", "won", [second]),
        ("ﷺ" * 150, "", [third]),
        ("%", "", []),
    ]:
        assert listed(client.get("/replays/", {"player": name, "result": result})) == expected, (name, result)


def test_an_upload_is_found_by_its_uploader_alone_and_on_every_page(client, ada, bob, monkeypatch):
    monkeypatch.setattr(archive, "PAGE", 1)
    first, second = (imports.keep(imports.prepare(named("Gran", "Tom", key=key)), ada)[0].id for key in range(2))
    assert listed(client.get("/replays/?player=gran")) == []
    client.force_login(bob)
    assert listed(client.get("/replays/?player=gran")) == []
    client.force_login(ada)
    page = client.get("/replays/?player=gran")
    assert listed(page) + listed(turn(client, page, "next")) == [second, first]
    assert "Listed only for you" in page.text
    imports.remove(Match.objects.filter(pk=second))
    assert listed(client.get("/replays/?player=gran")) == [first]


def test_a_deleted_player_cannot_be_looked_up(client, ada, bob):
    ended(ada, bob)
    delete_account(bob)
    assert listed(client.get("/replays/", {"player": bob.username})) == []


@pytest.mark.parametrize("query", ["game=chess", "result=%00", "player=%00", "player=" + "x" * 999, "older=%00"])
def test_junk_is_refused(client, query):
    assert client.get(f"/replays/?{query}").status_code == 400


def test_pages_cover_every_match_once_in_both_directions(client, ada, bob, monkeypatch):
    monkeypatch.setattr(archive, "PAGE", 3)
    same_moment = timezone.now()
    ids = [ended(ada, bob, ended_at=same_moment) for _ in range(5)] + [ended(ada, bob) for _ in range(3)]
    ended(bob, "easy")
    pages = [client.get("/replays/?player=ada")]
    while older := turn(client, pages[-1], "next"):
        pages.append(older)
    assert sorted(match for page in pages for match in listed(page)) == sorted(ids)
    back = [pages[-1]]
    while newer := turn(client, back[-1], "prev"):
        back.append(newer)
    assert [listed(page) for page in back[::-1]] == [listed(page) for page in pages]


def test_a_page_takes_a_fixed_number_of_queries(client, ada, bob):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get("/replays/?player=ada")
        return len(made)

    ended(ada, bob)
    few = queries()
    for _ in range(archive.PAGE):
        ended(ada, bob)
    assert queries() == few


def test_on_a_new_site_one_button_has_two_bots_play(client):
    assert "Have two bots play one" in client.get("/replays/").text
    assert client.get("/replays/bots/").status_code == 405
    response = client.post("/replays/bots/")
    match = Match.objects.get()
    assert response.url == f"/matches/{match.id}/replay/?step=4&view=all&play=1"
    assert match.created_at < match.ended_at
    assert "Hard Bot vs Medium Bot Speed" in words(client.get("/replays/").text)
    assert "Imported" not in client.get(response.url).text


def test_bot_matches_are_limited_and_do_not_fill_the_list(client, monkeypatch):
    monkeypatch.setattr(archive, "BOT_MATCHES_AN_HOUR", 3)
    assert client.post("/replays/bots/", {"game": "chess"}).status_code == 400
    assert [client.post("/replays/bots/", {"game": "dash"}).status_code for _ in range(4)] == [302, 302, 302, 429]
    assert len({match.seed for match in Match.objects.all()}) == 3
    assert len(listed(client.get("/replays/"))) == 1


def test_an_import_is_labelled(client):
    store(simulate(GAMES["dash"]), imported=True, listed=True)
    assert "Imported" in client.get("/replays/").text
