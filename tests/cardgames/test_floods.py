"""The limits at their real sizes, on a real server with a cap on its memory."""

import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack

import pytest
from websockets.asyncio.client import connect

from tests.support import floods
from tests.support.floods import address, message
from tests.support.server import faultless_server

pytestmark = [pytest.mark.process, pytest.mark.skipif(sys.platform != "linux", reason="Needs /proc and 127.1.0.0/16")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    floods.allow_many_files()
    with faultless_server(tmp_path_factory.mktemp("floods")) as server:
        floods.cap_memory(server)
        yield server


async def test_300_requests_at_once_are_all_served_by_a_few_threads(server):
    async with floods.peaks(server) as most:
        for path in ("/accounts/login/", "/healthz", "/static/css/site.css"):
            assert await floods.at_once(server, map(address, range(300)), message(path)) == {200: 300}
    assert 0 < most["threads"] < 30


@pytest.mark.parametrize("frame", [b"\x89", b"\x8a", b"\x00"], ids=["pings", "pongs", "pieces"])
async def test_a_flood_of_frames_that_are_no_messages_drops_the_socket(server, frame):
    def empty(first_byte):
        return first_byte + b"\x80mask"

    url = f"ws://127.0.0.1:{server.port}/socket/"
    async with asyncio.timeout(20), connect(url, origin=server.url, proxy=None) as socket:
        for _ in range(20):
            await (await socket.ping())
        socket.transport.write(empty(b"\x01") + empty(frame) * 1000)
        await socket.wait_closed()
    assert socket.close_code == 1006


async def test_an_address_that_has_used_up_its_anonymous_sockets_shuts_out_no_other(server):
    async with AsyncExitStack() as kept:
        opened = Counter()
        for _ in range(11):
            opened.update(await asyncio.gather(*(floods.anonymous_socket(server, address(0), kept) for _ in range(55))))
        assert opened == {"open": 600, 4008: 5}
        assert await floods.anonymous_socket(server, address(1), kept) == "open"


async def test_an_address_that_has_used_up_its_connections_shuts_out_no_other(server):
    async with AsyncExitStack() as kept:
        for _ in range(2000):
            await kept.enter_async_context(floods.line(server, address(400)))
        assert [await floods.ask(server, address(host), message("/robots.txt")) for host in (400, 401)] == [503, 200]


async def test_a_client_that_asks_for_much_before_it_reads_gets_all_of_it(server):
    ask = b"GET /static/css/site.css HTTP/1.1\r\nHost: localhost\r\n\r\n"
    async with floods.line(server, address(402)) as (reader, writer):
        writer.write(ask * 500)
        assert await floods.ask(server, address(402), message("/healthz")) == 200
        async with asyncio.timeout(60):
            assert {await floods.status(reader) for _ in range(500)} == {200}
