"""What the lobby shows, to whom, and at what cost."""

import re
from datetime import timedelta
from itertools import product
from urllib.parse import urlencode

import pytest
from channels.db import database_sync_to_async
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Block, Player
from games.lobby import hosts, lists, regions, services
from games.lobby.regions import Listing, Snapshot
from games.lobby.ticker import DRAW_ANYWAY_EVERY, LobbyTicker
from games.matches.models import Match, Seat
from games.push.pages import signer, visitor
from games.ratings.models import Standing
from tests.support.matches import make_match, make_player, play
from tests.support.pages import browser_of


@pytest.fixture(autouse=True)
def _time_to_arrive(monkeypatch):
    """More than a slow machine needs to run a test."""
    monkeypatch.setattr(hosts, "PERSON_ARRIVES", timedelta(minutes=5))


def listed(response):
    return re.findall(r'<li class="table-row" data-match="(\w+)"', response.text)


def test_the_public_sees_only_listed_tables_and_matches(client, ada, bob):
    running, unlisted = make_match(ada, bob), make_match(ada, bob, listed=False)
    play(finished := make_match(ada, bob))
    shown = [make_match(ada, options={"doubles": False}, rated=True), running]
    hidden = [make_match(ada, listed=False), unlisted, make_match(ada, invited=bob)]
    Standing.objects.update_or_create(player=ada, game="speed", defaults={"rating": 1642, "rated_matches": 3})
    response = client.get("/")
    assert listed(response) == [match.id for match in shown]
    assert all(words in response.text for words in ("No doubles", "Rated", "1642"))
    everything = "".join(client.get(path).text for path in ("/", "/lobby/news/", "/tables/", "/tables/playing/"))
    assert not any(match.id in everything for match in hidden)
    # A finished match is in no list. The front page may offer its replay.
    assert finished.id not in everything.replace(f"/matches/{finished.id}/replay/", "")


def test_your_own_come_first_with_those_under_way_on_top(ada, bob, eve):
    running, link, other = make_match(bob, ada), make_match(ada, listed=False), make_match(eve)
    page = browser_of(ada).get("/").text
    assert page.index(running.id) < page.index(link.id) < page.index(other.id)


def test_tables_of_blocked_and_suspended_hosts_are_left_out(client, ada, bob, eve):
    blockers, _ = make_match(bob), make_match(eve)
    Block.objects.create(blocker=bob, blocked=ada)
    Player.objects.filter(pk=eve.pk).update(suspended_until=timezone.now() + timedelta(days=1))
    assert listed(client.get("/")) == [blockers.id]
    assert listed(browser_of(ada).get("/")) == listed(browser_of(ada).get("/tables/")) == []


def test_one_host_cannot_crowd_the_others_out(ada, bob):
    Match.objects.filter(pk__in=[make_match(ada).pk for _ in range(3)]).update(
        created_at=timezone.now() - timedelta(seconds=2)
    )
    newest = make_match(bob)
    assert list(lists.open_tables()).index(newest.id) == 1


def test_a_table_hides_while_its_host_is_away_and_comes_back_with_them(ada, later, present):
    match = make_match(ada)
    later(minutes=6)
    assert list(lists.open_tables()) == []
    assert hosts.cancel_deserted(hosts.cancel_deserted({})).keys() == {match.id}
    present(f"player:{ada.pk}")
    assert list(lists.open_tables()) == [match.id]


def test_a_bot_account_needs_no_page_to_keep_its_table(db, later, present):
    match = make_match(make_player("robo", kind="bot"))
    later(minutes=9)
    assert list(lists.open_tables()) == [match.id]
    later(minutes=2)
    assert list(lists.open_tables()) == []
    present(f"table:{match.id}", 0)
    assert list(lists.open_tables()) == [match.id]


def test_deserted_tables_are_cancelled_and_links_last_a_day(ada, bob, later, present):
    def still_open():
        return set(Match.objects.filter(status="open"))

    deserted = {make_match(ada), make_match(ada, invited=bob)}
    link, attended = make_match(ada, listed=False), make_match(bob)
    present(f"player:{bob.pk}")
    later(hours=1)
    # However long the server was away, it has only now seen that the host is.
    missing = hosts.cancel_deserted({})
    assert still_open() == deserted | {link, attended}
    later(minutes=6)
    missing = hosts.cancel_deserted(missing)
    assert still_open() == {link, attended}
    later(days=1)
    hosts.cancel_deserted(missing)
    assert still_open() == {attended}


def test_setting_the_clock_forward_cancels_no_table(ada, later):
    match = make_match(ada)
    later(minutes=6)
    missing = hosts.cancel_deserted({})
    later(hours=1, stepped=True)
    hosts.cancel_deserted(missing)
    assert Match.objects.get(status="open") == match


def test_everybody_but_the_viewer_is_counted_once(db, present):
    for member in (1, 1, 2, visitor("a"), visitor("a"), visitor("b")):
        present("site", member)
    viewers = [(0, visitor("c")), (1, visitor("c")), (0, visitor("a")), (1, visitor("a"))]
    assert [Snapshot().others_online(Listing("front", pk, 1, browser)) for pk, browser in viewers] == [4, 3, 3, 2]


def test_a_page_from_an_earlier_release_can_still_follow_its_lists():
    assert Listing.from_topic("lobby:open:7:2") == Listing("open", 7, 2)


def test_matches_with_their_players_present_are_offered_first(ada, bob, present):
    live, deserted = make_match(ada, "easy"), make_match(bob, "easy")
    Match.objects.filter(pk=live.pk).update(created_at=timezone.now() - timedelta(minutes=1))
    present(f"table:{live.id}", 0)
    assert lists.running_ids() == [live.id, deserted.id]


def test_lists_are_paged_in_a_fixed_number_of_queries(ada, bob, present):
    client, paths = browser_of(ada), ["/", "/tables/", "/tables/playing/", "/tables/yours/", "/lobby/notices/"]

    def add(numbers):
        for number in numbers:
            host = make_player(f"host{number:02}x")
            present(f"player:{host.pk}")
            make_match(host, ada), make_match(host), make_match(host, invited=ada)

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            client.get(path)
        return len(captured)

    add([0])
    few = [queries(path) for path in paths]
    add(range(1, 27))
    assert [queries(path) for path in paths] == few
    assert len(listed(client.get("/"))) == regions.OPEN_SHOWN + regions.RUNNING_SHOWN
    first, second = (listed(client.get("/tables/", {"page": page})) for page in (1, 2))
    assert (len(first), len(set(first + second))) == (25, 27)
    for junk in ("\0", "-1", "9" * 5000, "two"):
        assert listed(client.get("/tables/", {"page": junk})) in (first, second)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's engine")
def test_finished_matches_cost_the_lobby_nothing(ada, bob):
    make_match(bob), make_match(ada, bob), make_match(bob, invited=ada)
    play(ended := make_match(ada, bob))
    client = browser_of(ada)

    def steps():
        counted = []
        connection.connection.set_progress_handler(lambda: counted.append(1), 1)
        for path in ("/", "/lobby/notices/", f"/matches/{ended.id}/aftermath/"):
            client.get(path)
        connection.connection.set_progress_handler(None, 1)
        return len(counted)

    before = steps()
    past = [Match(game="speed", options={}, status="ended", invited=invited) for invited in (ada, None) * 500]
    Match.objects.bulk_create(past)
    Seat.objects.bulk_create(Seat(match=m, number=n, player=p) for m in past for n, p in enumerate((bob, ada)))
    assert steps() < before + len(past) / 2


@pytest.fixture
def follow(connect):
    """`await follow(listing)` opens a page's socket, which has been sent nothing yet."""

    async def follow(listing):
        page = await connect(f"/socket/?{urlencode({'follow': signer.sign(listing.topic)})}")
        await page.until("connected")
        return page

    return follow


async def sent(page):
    """The regions that it has been sent since it was last asked, each with the matches that it lists."""
    await page.send_to('{"type":"ping"}')
    frames = []
    while "pong" not in (frame := await page.receive_from(timeout=20)):
        frames.append(frame)
    assert len(frames) <= 1
    parts = re.split(r'<div id="([\w-]+)" hx-swap-oob', "".join(frames))[1:]
    return {name: re.findall(r'data-match="(\w+)"', html) for name, html in zip(parts[::2], parts[1::2], strict=True)}


async def test_a_page_is_sent_everything_once_and_then_only_what_changed(runtime, follow, ada, present):
    ticker, page = LobbyTicker(runtime.topics), await follow(Listing("front"))
    present(f"player:{ada.pk}")
    await ticker.tick()
    assert (await sent(page)).keys() >= {"lobby-open", "lobby-running", "lobby-online"}
    await ticker.tick()
    assert await sent(page) == {}
    tables = [(await database_sync_to_async(make_match)(ada)).id for _ in range(2)]
    await ticker.tick()
    changed = {name: sorted(ids) for name, ids in (await sent(page)).items()}
    assert changed == {"lobby-open": sorted(tables), "lobby-call": []}

    # A page that is loaded now shows a table which is gone again by the next tick.
    fleeting = await database_sync_to_async(make_match)(ada)
    late = await follow(Listing("front"))
    await database_sync_to_async(services.cancel)(fleeting)
    await ticker.tick()
    assert sorted((await sent(late))["lobby-open"]) == sorted(tables)
    assert "lobby-open" not in await sent(page)


async def test_unchanged_lists_are_drawn_again_only_now_and_then(runtime, follow, monkeypatch, ada, bob):
    table = await database_sync_to_async(make_match)(bob)
    ticker, page = LobbyTicker(runtime.topics), await follow(Listing("front", ada.pk))
    await ticker.tick()
    assert (await sent(page))["lobby-open"] == [table.id]
    await Block.objects.acreate(blocker=bob, blocked=ada)
    drawn, draw = [], Snapshot.regions
    monkeypatch.setattr(Snapshot, "regions", lambda self, listing: drawn.append(listing) or draw(self, listing))
    for _ in range(DRAW_ANYWAY_EVERY):
        await ticker.tick()
    assert len(drawn) == 1
    assert (await sent(page))["lobby-open"] == []


async def test_a_page_is_sent_no_table_of_somebody_who_blocks_its_viewer(runtime, follow, ada, bob, eve):
    table = await database_sync_to_async(make_match)(bob)
    await Block.objects.acreate(blocker=bob, blocked=ada)
    for which, region, sees_it in (("front", "lobby-open", [eve]), ("open", "rows", [bob, eve])):
        pages = {player: await follow(Listing(which, player.pk)) for player in (ada, bob, eve)}
        await LobbyTicker(runtime.topics).tick()
        assert [player for player, page in pages.items() if (await sent(page))[region] == [table.id]] == sees_it


def test_more_viewers_cost_no_more_queries(ada, bob):
    make_match(ada), make_match(ada, bob)

    def queries(viewers):
        snapshot = Snapshot()
        with CaptureQueriesContext(connection) as captured:
            for which, viewer_id in product(("front", "open", "running"), range(10**6, 10**6 + viewers)):
                snapshot.regions(Listing(which, viewer_id))
        return len(captured)

    assert queries(1) == queries(50)
