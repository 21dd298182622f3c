"""A full collection of garbage stops every table, for longer the more there is. So it is made in a lull."""

from types import SimpleNamespace

import pytest
from channels.db import database_sync_to_async

from cardgames import garbage
from games.engine.moves import SayReady
from tests.support.matches import make_match
from tests.support.server import Server

# The real server and site. It counts what is in memory while the sockets are open, and after they have gone.
COUNT_SOCKETS = """
import asyncio, gc
from cardgames import event_loop
selector = event_loop.install()
from cardgames.asgi import application
from cardgames.http_limits import Channel
from cardgames.server import SiteServer, WebSocket
from games.push.connection import Connection
from games.push.consumers import SiteConsumer
from websockets.asyncio.client import connect

def count():
    kinds, parts = [type(each) for each in gc.get_objects()], (WebSocket, SiteConsumer, Connection, Channel)
    return {part.__name__: sum(part in kind.__mro__ for kind in kinds) for part in parts}

async def visit(port):
    try:
        gc.disable()
        origin = f"http://127.0.0.1:{port}"
        paths = ["/socket/", f"/matches/{match}/socket/"] * 2
        sockets = [await connect(f"ws://127.0.0.1:{port}{path}", origin=origin, proxy=None) for path in paths]
        await sockets[-1].recv()
        result.append(count())
        for socket in sockets[:2]:
            await socket.close()
        for socket in sockets[2:]:
            socket.transport.abort()
        for _ in range(40):
            await asyncio.sleep(0.5)
            if not any(count().values()):
                break
        result.append(count())
    finally:
        server.stop()

result, tasks = [], []
server = SiteServer(application, selector, "127.0.0.1", 0, lambda port: tasks.append(asyncio.create_task(visit(port))))
server.run()
"""


@pytest.mark.process
def test_a_socket_that_has_closed_is_freed_at_once(tmp_path):
    with Server(tmp_path) as server:
        server.player("ada")
        match = server.match("ada")
        server.stop()
        while_open, afterwards = server.run(COUNT_SOCKETS, match=match)
    assert while_open["WebSocket"] == while_open["SiteConsumer"] == while_open["Connection"] == 4
    assert afterwards == dict.fromkeys(while_open, 0)


@pytest.fixture
def gc(monkeypatch):
    gc = SimpleNamespace(collections=[], since=garbage.IN_A_LULL)
    gc.collect, gc.get_count = lambda: gc.collections.append("full"), lambda: (0, 0, gc.since)
    monkeypatch.setattr(garbage, "gc", gc)
    return gc


@pytest.mark.parametrize(("game", "expected"), [("speed", []), ("dash", ["full"])])
async def test_a_race_puts_a_collection_off(runtime, registry, gc, ada, bob, game, expected):
    table = await registry.table((await database_sync_to_async(make_match)(ada, bob, game)).id)
    for seat in (0, 1):
        table.submit(seat, SayReady(""), pytest.fail)
    await table.settled()
    await runtime.collector.collect_in_a_lull()
    assert gc.collections == expected


async def test_a_lull_is_used_only_if_there_may_be_something_to_collect(runtime, gc):
    await runtime.collector.collect_in_a_lull()
    gc.since -= 1
    await runtime.collector.collect_in_a_lull()
    assert gc.collections == ["full"]


def test_large_bodies_bring_a_collection_forward(runtime, gc):
    for _ in range(9):
        runtime.collector.note_bodies(garbage.AFTER_BODIES_OF // 4)
    assert gc.collections == ["full", "full"]
