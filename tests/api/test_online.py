import re
from datetime import timedelta

import pytest
from channels.db import database_sync_to_async as sync
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Block, Player
from games.api import directory, online, tokens
from games.api.models import Token
from games.matches import seating
from games.tournaments import rounds
from tests.api.conftest import ask, make_bot
from tests.api.test_socket import dial  # noqa: F401
from tests.support.configuration import configure
from tests.support.matches import make_match, make_player
from tests.support.owned_bots import own_bot
from tests.support.pages import browser_of, seen, words
from tests.support.tournaments import make_tournament


def listed(viewer=None):
    return re.findall(r"/challenge/(\w+)/", seen("/bots/", viewer))


def polling(bot):
    assert ask(bot.key)[0] == 200
    return bot


def polled(ago):
    Token.objects.update(polled_at=timezone.now() - timedelta(seconds=ago))


def test_a_bot_is_listed_with_its_owner_while_it_polls_and_can_be_challenged(ada, bob, robo):
    tin = own_bot(ada, "tin")
    assert "No bot can be challenged just now" in seen("/bots/")
    polling(tin), polling(robo)
    assert listed() == ["robo", "tin"]
    assert "tin Run by ada." in words(seen("/bots/"))
    browser_of(bob).post("/play/speed/challenge/tin/", {"timed": "on"})
    (invited,) = ask(tin.key)[1]["invited"]
    assert ask(tin.key, "POST", f"/{invited}/join")[0] == 200
    tokens.issue(robo)
    assert listed() == ["tin"]
    polled(ago=61)
    assert listed() == []


def test_most_polls_write_nothing(robo):
    def writes():
        with CaptureQueriesContext(connection) as queries:
            polling(robo)
        return sum(not query["sql"].startswith("SELECT") for query in queries)

    assert [writes(), writes(), writes()] == [1, 0, 0]
    polled(ago=31)
    assert [writes(), writes()] == [1, 0]


async def test_a_socket_counts_for_as_long_as_it_is_open(dial, robo):  # noqa: F811
    line = await dial(await sync(make_match)(robo), robo)
    await line.rest()
    assert await sync(listed)() == ["robo"]
    assert "slow to answer" in await sync(seen)("/bots/")
    await line.disconnect(timeout=20)
    assert await sync(listed)() == []


def test_those_that_cannot_play_now_are_left_out(ada, bob, robo, tinman, monkeypatch):
    monkeypatch.setattr(seating, "MAX_UNFINISHED", 2)
    one, two, free = own_bot(ada, "one"), own_bot(ada, "two"), own_bot(bob, "free")
    for bot in (robo, tinman, one, two, free):
        polling(bot)
    for bot in (robo, robo, one, two, free):
        make_match(bot, "easy")
    Player.objects.filter(pk=tinman.pk).update(suspended_until=timezone.now() + timedelta(hours=1))
    assert listed() == ["free"]


def test_the_list_is_bounded_and_its_queries_do_not_grow(ada, monkeypatch):
    monkeypatch.setattr(directory, "SHOWN", 4)

    def queries():
        client = browser_of(ada)
        with CaptureQueriesContext(connection) as made:
            client.get("/bots/")
        return len(made)

    polling(make_bot("first"))
    few = queries()
    for number in range(2, 8):
        polling(own_bot(make_player(f"owner{number}"), f"tin{number}"))
    assert (queries(), listed()) == (few, ["first", "tin2", "tin3", "tin4"])
    assert "More are online" in seen("/bots/")


def test_an_open_page_is_sent_the_list_only_when_it_has_changed(robo, client):
    have = re.search(r'name="have" value="(\w+)"', seen("/bots/"))[1]
    assert client.get("/bots/", {"have": have}).status_code == 204
    polling(robo)
    assert "robo" in client.get("/bots/", {"have": have}).text


def test_without_public_lists_it_is_for_staff(ada, robo):
    polling(robo)
    configure(public_lists=False)
    for query in ({}, {"have": ""}):
        refusal = browser_of(ada).get("/bots/", query)
        assert (refusal.status_code, "/robo/" in refusal.text) == (403, False)
    assert listed(make_player("mia", is_staff=True)) == ["robo"]


@pytest.mark.parametrize("by_the_owner", [False, True])
def test_a_block_covers_the_owners_bots_old_and_new(ada, bob, eve, by_the_owner):
    old = polling(own_bot(ada, "old"))
    challenge = make_match(bob, invited=old)
    Block.objects.create(**dict(zip(("blocker", "blocked"), (ada, bob) if by_the_owner else (bob, ada), strict=True)))
    new = polling(own_bot(ada, "new"))
    table = make_match(new)
    assert (listed(bob), listed(eve), list(online.challengeable(ada.pk))) == ([], ["old", "new"], [old, new])
    assert ask(old.key)[1]["invited"] == []
    assert ask(old.key, "POST", f"/{challenge.id}/join") == (403, "blocked")
    assert "You cannot play this player" in seen("/play/speed/challenge/new/", bob)
    assert [table.id in seen("/tables/", viewer) for viewer in (bob, eve)] == [False, True]
    assert ask(own_bot(bob, "his").key, "POST", f"/{table.id}/join") == (403, "blocked")
    arena = make_tournament(eve, [bob, new, eve], admits_bots=True)
    entrants = list(arena.entrants.order_by("pk"))
    assert rounds.field_of(arena, entrants).blocks == {frozenset(entrant.pk for entrant in entrants[:2])}


def test_blocking_one_bot_leaves_its_owner_and_the_others(ada, bob):
    one, _ = polling(own_bot(ada, "one")), polling(own_bot(ada, "two"))
    Block.objects.create(blocker=bob, blocked=one)
    assert (listed(bob), Block.estranged_from(bob.pk)) == (["two"], {one.pk})
