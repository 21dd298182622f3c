import asyncio
import random
from types import SimpleNamespace

import pytest
from channels.db import database_sync_to_async
from django.core.cache import cache
from django.core.management import execute_from_command_line
from django.db import close_old_connections, connections

from cardgames import asgi
from cardgames.runtime import Runtime
from games.live.consumers import TableConsumer
from games.push.consumers import SiteConsumer
from games.push.stalls import Stalls
from tests.support.clock import FakeClock
from tests.support.matches import make_player
from tests.support.pool import InlineLane
from tests.support.sockets import Browser, logged_in


@pytest.fixture(autouse=True)
def _no_rate_limits_left_over():
    cache.clear()


@pytest.fixture(autouse=True)
def _no_patch_left_over(monkeypatch):
    """Channels' communicators patch this out while they wait. Two at once leave it so, and the pool then runs dry."""
    monkeypatch.setattr("channels.db.close_old_connections", close_old_connections)


@pytest.fixture(autouse=True)
def _nothing_left_to_chance(monkeypatch, request):
    """So that a test passes always or never: a deal may be awkward, and an ID or a token may spell a name or a card."""
    dice, letters = random.Random(0), random.Random(request.node.nodeid)
    seeded = SimpleNamespace(choice=letters.choice, token_hex=lambda size: dice.randbytes(size).hex())
    monkeypatch.setattr("games.matches.models.secrets", seeded)
    monkeypatch.setattr(
        "django.middleware.csrf.get_random_string",
        lambda length, allowed_chars: "".join(letters.choices(allowed_chars, k=length)),
    )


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


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    """Each test has its own. It is not started, so background work is done only when the test calls it."""
    runtime = Runtime()
    runtime.pool.searches = runtime.pool.background = runtime.pool.replays = InlineLane()
    runtime.activate()
    monkeypatch.setattr(asgi, "application", runtime.handle)
    return runtime


@pytest.fixture
async def registry(runtime, transactional_db):
    """The runtime's tables, on a clock that moves only by `await registry.clock.advance(ms)`."""
    registry = runtime.registry

    async def settle():
        for _ in range(3):
            await asyncio.sleep(0)
            for table in list(registry.tables.values()):
                await table.settled()

    registry.clock = FakeClock(settle)
    registry.stalls = Stalls(registry.clock)
    yield registry
    for table in registry.tables.values():
        table.close()
        await table.settled()
    registry.store.close()
    await database_sync_to_async(connections.close_all)()


@pytest.fixture
async def connect(registry, monkeypatch):
    """`await connect(path, player)` opens a socket as a new login of that player, or as a visitor."""
    opened = []
    # Pings go unanswered, and by the real clock.
    for consumer in (SiteConsumer, TableConsumer):
        monkeypatch.setattr(consumer, "patience", 3600)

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


@pytest.fixture
def cardgames(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, and returns its exit status, its lines and its error lines."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)

    def run(*arguments):
        try:
            status = execute_from_command_line(["cardgames", *arguments]) or 0
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return status, out.splitlines(), err.splitlines()

    return run
