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


async def round_trip(peer, ms, frozen=0, in_outbox=0):
    if in_outbox:
        peer.reading.clear()
        peer.connection.send("ahead of the ping")
    peer.connection.keep_pinging(60, 60)
    await peer.clock.advance(in_outbox)
    peer.reading.set()
    await peer.clock.advance(ms)
    peer.clock.jump(frozen)
    return peer.connection.pong((await peer.sent())[-1])


async def test_a_pong_that_met_a_stall_is_no_sample(new_peer):
    peer = new_peer()
    assert [await round_trip(peer, 10, frozen=500) for _ in range(10)] == [None] * 10
    assert [await round_trip(peer, 110) for _ in range(3)] == [None, None, 110]
    assert [await round_trip(peer, 110, frozen=500) for _ in range(10)] == [110] * 10


async def test_a_pings_wait_in_the_outbox_is_no_part_of_the_round_trip(new_peer):
    peer = new_peer()
    assert [await round_trip(peer, 30, in_outbox=400) for _ in range(3)] == [None, None, 30]


async def test_a_stall_uses_up_no_patience(new_peer):
    peer = new_peer()
    peer.connection.keep_pinging(60, 7)
    await peer.clock.advance(1000)
    peer.clock.jump(20_000)
    await peer.clock.advance(6000)
    peer.connection.keep_pinging(60, 7)
    assert 1013 not in await peer.sent()
    await peer.clock.advance(100)
    peer.connection.keep_pinging(60, 7)
    assert 1013 in await peer.sent()


async def test_between_pings_nothing_wakes_the_process(new_peer):
    peer = new_peer()
    await round_trip(peer, 10)
    await peer.clock.advance(50)
    assert not peer.clock._timers
