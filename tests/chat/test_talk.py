import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Block, Player
from games.accounts.personal_data import delete_account, gather
from games.chat import talk
from games.chat.models import BlockPeriod, Line
from games.lifecycle import operations
from games.matches.models import Match
from tests.support.matches import make_match, make_player
from tests.support.pages import browser_of


@pytest.fixture
def match(ada, bob):
    return make_match(ada, bob)


def say(match, player, text):
    return browser_of(player).post(f"/matches/{match.id}/chat/say/", {"text": text})


def read(match, player):
    """All of the chat that a viewer can fetch."""
    client = browser_of(player)
    return client.get(f"/matches/{match.id}/").text + client.get(f"/matches/{match.id}/chat/").text


def test_a_line_is_stored_clean_and_shown_as_text(match, ada, bob):
    assert say(match, ada, ' <img hx-get="/x">\0\u202e ').status_code == 200
    assert Line.objects.get().text == '<img hx-get="/x">'
    assert read(match, bob).count("&lt;img hx-get=&quot;/x&quot;&gt;") == 2


@pytest.mark.parametrize(
    ("text", "why"),
    [("", "Type"), ("\0\u200b ", "Type"), ("x" * 201, "200"), ("x" + "\u0301\u0316" * 100_000, "200")],
    ids=range(4),
)
def test_an_empty_or_long_line_is_refused_with_the_reason(match, ada, text, why):
    reply = say(match, ada, text)
    assert (reply.status_code, why in reply.text, Line.objects.count()) == (400, True, 0)


def test_a_flood_is_refused_across_tables_and_holds_up_nobody_else(match, ada, bob):
    assert [say(match, ada, "x" * 200).status_code for _ in range(6)] == [200] * 5 + [429]
    assert say(make_match(ada), ada, "hi").status_code == 429
    assert say(match, bob, "hi").status_code == 200


def test_guests_get_the_quick_phrases_and_visitors_nothing(match):
    guest = make_player("Guest7", kind="guest")
    assert [say(match, guest, text).status_code for text in ("Good luck!", "Good luck! x")] == [200, 403]
    assert say(match, None, "Good luck!").status_code == 403
    assert Line.objects.count() == 1


@pytest.mark.parametrize("sanction", ["muted", "suspended"])
def test_a_sanction_is_read_afresh_for_each_line_and_lapses(match, ada, sanction):
    Player.objects.filter(pk=ada.pk).update(**{f"{sanction}_until": timezone.now() + timedelta(hours=1)})
    with pytest.raises(talk.CannotSay, match=sanction):
        talk.say(match, ada, "Hello!")
    Player.objects.filter(pk=ada.pk).update(**{f"{sanction}_until": timezone.now()})
    assert talk.say(match, ada, "Hello!").pk


def test_players_read_the_spectators_only_after_the_end(match, ada, bob, eve):
    say(match, eve, "psst"), say(match, ada, "howdy")
    for viewer, hears_spectators in ((ada, False), (bob, False), (eve, True), (None, True)):
        assert "howdy" in (page := read(match, viewer))
        assert ("psst" in page) == hears_spectators
    operations.stop(match)
    assert "psst" in read(match, ada)


def test_only_the_host_speaks_while_the_seat_is_open(ada, eve):
    table = make_match(ada)
    assert say(table, ada, "anyone?").status_code == 200
    assert "once both seats are taken" in say(table, eve, "psst").text
    assert Line.objects.count() == 1


def test_the_chat_closes_an_hour_after_the_end(match, ada):
    operations.stop(match)
    assert say(match, ada, "gg").status_code == 200
    Match.objects.update(ended_at=timezone.now() - timedelta(minutes=61))
    assert "closed" in say(match, ada, "gg").text


def test_a_hidden_line_stays_stored_and_is_shown_to_nobody(match, ada, bob):
    line = talk.say(match, ada, "rude words")
    assert (talk.hide(line), talk.hide(line)) == (True, False)
    assert "rude words" not in read(match, ada) + read(match, bob) + read(match, None)
    assert Line.objects.get().hidden


def test_a_block_works_both_ways_and_can_be_taken_back(match, ada, bob, eve):
    say(match, ada, "from ada"), say(match, bob, "from bob")
    client = browser_of(ada)
    for _ in range(2):
        assert client.post(f"/blocked/{bob.pk}/add/", {"next": "/players/bob/"}).url == "/players/bob/"
    assert "from bob" not in read(match, ada)
    assert "from ada" not in read(match, bob)
    assert "from ada" in read(match, eve)
    unblock = f"/blocked/{bob.pk}/remove/"
    assert all(unblock in client.get(path).text for path in ("/blocked/", "/players/bob/", f"/matches/{match.id}/"))

    browser_of(bob).post(f"/blocked/{ada.pk}/remove/")
    assert Block.objects.count() == 1
    client.post(unblock)
    assert "from bob" in read(match, ada)


@pytest.mark.parametrize("dated", [True, False])
def test_lines_said_during_a_block_stay_unseen_after_it(match, ada, bob, eve, dated):
    def seen(viewer):
        return [line.text for line in talk.lines_for(match, viewer.pk)]

    if dated:
        browser_of(ada).post(f"/blocked/{bob.pk}/add/")
    else:
        Block.objects.create(blocker=ada, blocked=bob)
    say(match, ada, "a1"), say(match, bob, "b1")
    browser_of(ada).post(f"/blocked/{bob.pk}/remove/")
    say(match, bob, "b2")
    browser_of(bob).post(f"/blocked/{ada.pk}/add/")
    say(match, ada, "a3")
    for _ in range(2):
        browser_of(bob).post(f"/blocked/{ada.pk}/remove/")
    say(match, ada, "a4")
    assert (seen(ada), seen(bob)) == (["a1", "b2", "a3", "a4"], ["b1", "b2", "a4"])
    assert seen(eve) == ["a1", "b1", "b2", "a3", "a4"]
    delete_account(bob)
    assert not BlockPeriod.objects.exists()


def test_a_line_that_is_sent_again_is_said_once_and_one_that_is_typed_again_twice(match, ada, bob):
    def send(player, key):
        return browser_of(player).post(f"/matches/{match.id}/chat/say/", {"text": "gg", "key": key}).status_code

    assert [send(ada, "k1") for _ in range(8)] + [send(ada, "k2"), send(bob, "k1")] == [200] * 10
    assert [send(ada, junk) for junk in ("\0", "k" * 33, "<b>")] == [400] * 3
    assert [line.author for line in Line.objects.order_by("pk")] == [ada, ada, bob]


@pytest.mark.parametrize("back", ["//example.com/", "https://example.com/", "/a\nb", "\0", "lobby"])
def test_blocking_returns_only_to_a_page_of_this_site(ada, bob, back):
    assert browser_of(ada).post(f"/blocked/{bob.pk}/add/", {"next": back}).url == "/blocked/"


def test_blocking_needs_a_login_a_post_and_somebody_else(ada, bob):
    assert browser_of(None).post(f"/blocked/{bob.pk}/add/").status_code == 403
    assert browser_of(None).get("/blocked/").url.startswith("/accounts/login/")
    assert browser_of(ada).get(f"/blocked/{bob.pk}/add/").status_code == 405
    for target in (ada.pk, 0, 10**30):
        assert browser_of(ada).post(f"/blocked/{target}/add/").status_code == 404
    assert not Block.objects.exists()


def test_a_players_lines_are_in_their_data_and_go_with_their_account(match, ada, bob):
    say(match, ada, "from ada"), say(match, bob, "from bob")
    assert [row["text"] for row in json.loads(gather(ada))["chat"]] == ["from ada"]
    delete_account(ada)
    assert [line.text for line in Line.objects.all()] == ["from bob"]


def test_a_long_chat_shows_its_latest_lines_in_a_fixed_number_of_queries(match, ada, bob):
    client, counts = browser_of(ada), []
    for lines in (1, 150):
        Line.objects.bulk_create(Line(match=match, author=bob, text=f"[{number}]") for number in range(lines))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(f"/matches/{match.id}/chat/").text
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert "[49]" not in page
    assert page.index("[50]") < page.index("[149]")
