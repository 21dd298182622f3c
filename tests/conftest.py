import asyncio

import pytest
from channels.db import database_sync_to_async
from django.core.cache import cache
from django.db import connections

from games.live.hall import hall as the_hall
from games.live.store import Store
from games.matches import log
from games.push import topics
from tests.support.clock import FakeClock
from tests.support.matches import make_player
from tests.support.sockets import Browser, logged_in


@pytest.fixture(autouse=True)
def _no_rate_limits_left_over():
    cache.clear()


@pytest.fixture
def ada(db):
    return make_player("ada")


@pytest.fixture
def bob(db):
    return make_player("bob")


@pytest.fixture
def eve(db):
    """Has no seat."""
    return make_player("eve")


@pytest.fixture
async def hall(transactional_db, monkeypatch):
    """This process's tables, on a clock that moves only by `await hall.clock.advance(ms)`."""

    async def settle():
        for _ in range(3):
            await asyncio.sleep(0)
            for table in list(the_hall.tables.values()):
                await table.settled()

    monkeypatch.setattr(the_hall, "clock", FakeClock(settle))
    monkeypatch.setattr(the_hall, "store", Store())
    monkeypatch.setattr(the_hall, "tables", {})
    yield the_hall
    for match_id, table in the_hall.tables.items():
        table.close()
        topics.unfollow(log.topic(match_id), table.hear)
        await table.settled()
    the_hall.store.close()
    await database_sync_to_async(connections.close_all)()


@pytest.fixture
async def connect(hall):
    """`await connect(path, player)` opens a socket as a new login of that player, or as a visitor."""
    opened = []

    async def connect(path, player=None):
        client = await logged_in(player) if player else None
        browser = Browser(path, client)
        browser.client = client
        opened.append(browser)
        accepted, _ = await browser.connect(timeout=20)
        assert accepted
        return browser

    yield connect
    for browser in opened:
        if not browser.future.done():
            await browser.disconnect(timeout=20)
