import asyncio

import pytest

from games.push import connection
from games.push.connection import EXTENSION, Close, Connection
from games.push.stalls import Stalls
from tests.support.clock import FakeClock


class Peer:
    """The server's `send`, which waits while the peer is not reading."""

    def __init__(self, extended):
        self.got, self.reading = [], asyncio.Event()
        self.reading.set()
        self.clock = FakeClock(self.sent)
        self.connection = Connection({"extensions": {EXTENSION: {}}} if extended else {}, self.send, Stalls(self.clock))

    async def send(self, message):
        if message["type"] == "websocket.send":
            await self.reading.wait()
        self.got.append(message)

    async def sent(self):
        """Each message's text, payload or close code."""
        for _ in range(3):
            await asyncio.sleep(0)
        return [list(message.values())[1] for message in self.got]


@pytest.fixture
async def new_peer():
    peers = []
    yield lambda extended=True: peers.append(Peer(extended)) or peers[-1]
    for peer in peers:
        peer.connection.stop()


async def test_nothing_overtakes_what_is_held_back(new_peer):
    peer = new_peer()
    peer.reading.clear()
    peer.connection.send("first"), peer.connection.send("2"), peer.connection.close(Close.RELOAD)
    assert await peer.sent() == []
    peer.reading.set()
    assert await peer.sent() == ["first", "2", 4001]


async def test_a_peer_that_lets_too_much_pile_up_is_dropped(new_peer):
    peer = new_peer()
    peer.reading.clear()
    for text in ("being written", "x" * connection.MAX_BACKLOG, "x"):
        peer.connection.send(text)
        assert await peer.sent() == []
    peer.connection.send("x")
    assert await peer.sent() == [1013]


async def test_a_peer_that_reads_may_be_sent_any_amount(new_peer):
    peer = new_peer()
    for count in range(1, 5):
        peer.connection.send("x" * connection.MAX_BACKLOG)
        assert len(await peer.sent()) == count


async def test_only_the_answer_to_a_ping_counts_and_three_give_the_round_trip(new_peer):
    peer, results = new_peer(), []
    for _ in range(3):
        peer.connection.keep_pinging(60, 60)
        payload = (await peer.sent())[-1]
        assert peer.connection.pong(b"guessed") is None
        results.append(peer.connection.pong(payload))
        assert peer.connection.pong(payload) is None
    assert [ms is None for ms in results] == [True, True, False]
    assert len(set(await peer.sent())) == 3


async def test_a_peer_that_answers_no_ping_is_dropped(new_peer):
    peer = new_peer()
    peer.connection.keep_pinging(60, 60)
    await peer.sent()
    peer.connection.keep_pinging(60, patience=-1)
    assert (await peer.sent())[1:] == [1013]


async def test_another_server_is_sent_only_what_asgi_and_stock_daphne_allow(new_peer):
    peer = new_peer(extended=False)
    peer.connection.keep_pinging(60, 60)
    peer.connection.close(Close.TRY_AGAIN_LATER)
    assert await peer.sent() == [4013]


async def test_a_socket_that_cannot_send_is_closed_and_not_left_mute(new_peer):
    peer = new_peer()
    peer.reading = None
    peer.connection.send("lost"), peer.connection.send("would make no sense without it")
    assert await peer.sent() == [1013]
