import selectors
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from cardgames import event_loop
from cardgames.event_loop import PlayersFirst
from tests.support.server import Server

# The real server, with a site that makes one socket urgent and answers with how many connections are in the crowd.
COUNT_THE_CROWD = """
import asyncio
from cardgames import event_loop
selector = event_loop.install()
from cardgames.server import SiteServer
from websockets.asyncio.client import connect

class Site:
    async def start(self): pass
    async def __call__(self, scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        if scope["path"] == "/player":
            await send({"type": "websocket.urgent"})
        await send({"type": "websocket.send", "text": str(len(selector._crowd))})
        await receive()

async def visit(port):
    try:
        for path in ("spectator", "player", "spectator"):
            sockets.append(await connect(f"ws://127.0.0.1:{port}/{path}", proxy=None))
            result.append(await sockets[-1].recv())
    finally:
        server.stop()

result, sockets, tasks = [], [], []
server = SiteServer(Site(), selector, "127.0.0.1", 0, lambda port: tasks.append(asyncio.create_task(visit(port))))
server.run()
"""


@pytest.fixture
def selector():
    with PlayersFirst() as selector:
        yield selector


@pytest.fixture
def ready_socket(selector):
    """One of the crowd, with something to read."""
    with ExitStack() as held:

        def ready_socket():
            ours, theirs = map(held.enter_context, socket.socketpair())
            theirs.send(b"x")
            selector.register(ours, selectors.EVENT_READ)
            selector.add_to_crowd(ours)
            return ours

        yield ready_socket


def turn(selector):
    return [key.fileobj for key, _ in selector.select()]


def test_a_turn_has_every_player_first_and_then_a_few_of_the_crowd(selector, ready_socket):
    crowd, players = [ready_socket() for _ in range(100)], [ready_socket() for _ in range(3)]
    for player in players:
        selector.put_first(player)
    served = turn(selector)
    assert set(served[:3]) == set(players)
    assert len(served[3:]) == len(set(served[3:]) & set(crowd)) == 3


def test_sockets_that_never_fall_silent_starve_no_other(selector, ready_socket):
    crowd = {ready_socket() for _ in range(20)}
    for _ in range(3):
        assert {served for _ in range(10) for served in turn(selector)} == crowd


def test_while_a_crowd_waits_a_loop_with_work_in_hand_reads_nothing_for_a_moment(selector, ready_socket, monkeypatch):
    now = 100.0
    monkeypatch.setattr(event_loop, "time", SimpleNamespace(monotonic=lambda: now))
    crowd = [ready_socket() for _ in range(20)]
    assert [len(selector.select(0)) for _ in range(3)] == [2, 0, 0]
    now += event_loop.BETWEEN_READS
    assert [len(selector.select(0)) for _ in range(2)] == [2, 0]
    assert len(selector.select(1)) == 2
    for each in crowd[1:]:
        each.recv(1)
    assert turn(selector) == crowd[:1]
    assert len(selector.select(0)) == 1


def test_the_number_of_a_socket_that_has_gone_says_nothing_of_the_next(selector, ready_socket):
    for _ in range(50):
        ready_socket()
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.send(b"x")
        selector.add_to_crowd(twin := socket.socket(fileno=ours.fileno()))
        twin.detach()
        del twin
        selector.register(ours, selectors.EVENT_READ)
        assert all(turn(selector)[0] is ours for _ in range(20))


def test_every_socket_is_written_to_at_once(selector, ready_socket):
    crowd = [ready_socket() for _ in range(50)]
    for each in crowd:
        selector.modify(each, selectors.EVENT_READ | selectors.EVENT_WRITE)
    assert [events for _, events in selector.select(0)] == [selectors.EVENT_WRITE] * 50 + [selectors.EVENT_READ] * 2


@pytest.mark.process
def test_every_connection_is_in_the_crowd_until_the_site_says_otherwise(tmp_path):
    with Server(tmp_path) as server:
        assert server.run(COUNT_THE_CROWD) == ["1", "1", "2"]
