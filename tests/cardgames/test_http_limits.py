"""What `serve` does with a connection before the site sees a request. Deadlines pass when the test says so."""

import asyncio
from unittest.mock import Mock

import pytest
from twisted.internet.address import IPv4Address
from twisted.internet.testing import StringTransport

from cardgames import http_limits
from cardgames.http_limits import Channel, HttpLimits

POST = b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n"


class Line(Channel):
    def __init__(self, limits, host="192.0.2.1", sends=b""):
        super().__init__(limits, Mock())
        self.factory = Mock(server=Mock(proxy_forwarded_address_header=None, request_buffer_size=8192))
        self.now, self.deadline = 0, None
        transport = StringTransport(peerAddress=IPv4Address("TCP", host, 1))
        transport.getHandle = Mock()
        self.makeConnection(transport)
        self.dataReceived(sends)

    def after(self, seconds, call):
        self.deadline = self.now + seconds, call

    def cancel_timer(self):
        self.deadline = None

    def wait(self, seconds):
        until = self.now + seconds
        while self.deadline and self.deadline[0] <= until:
            (self.now, call), self.deadline = self.deadline, None
            call()
        self.now = until

    @property
    def status(self):
        return int(self.transport.value().split()[1]) if self.transport.value() else None

    @property
    def reached_the_site(self):
        return self.factory.server.create_application.called


@pytest.fixture
def limits():
    return HttpLimits()


def test_headers_that_trickle_are_cut_off(limits):
    line = Line(limits, sends=b"GET / HTTP/1.1\r\n")
    for _ in range(int(http_limits.HEADERS_WITHIN)):
        assert not line.transport.disconnecting
        line.dataReceived(b"a")
        line.wait(1)
    assert line.transport.disconnecting


@pytest.mark.parametrize(("rate", "status"), [(2500, None), (1000, 408)])
def test_a_megabyte_on_a_poor_link_arrives_and_a_trickle_does_not(limits, rate, status):
    line = Line(limits, sends=POST + b"\r\n")
    line.wait(20)
    for _ in range(1_000_000 // rate):
        line.dataReceived(bytes(rate))
        line.wait(1)
    assert (line.status, line.reached_the_site) == (status, status is None)
    assert limits.unfinished_bodies.held == 0
    line.connectionLost(None)


def test_a_request_that_waits_for_the_site_has_no_deadline(limits):
    line = Line(limits, sends=b"GET / HTTP/1.1\r\n\r\n")
    assert (line.reached_the_site, line.deadline) == (True, None)


def test_connections_of_an_address_are_limited(limits):
    limits.connections.an_address = 1
    first, second, other = Line(limits), Line(limits, sends=b"GET / HTTP/1.1\r\n\r\n"), Line(limits, "192.0.2.2")
    assert (first.status, second.status, other.status) == (None, 503, None)
    assert b"Retry-After" in second.transport.value()
    assert not second.reached_the_site
    first.connectionLost(None)
    assert Line(limits).status is None


@pytest.mark.parametrize(("proxies", "statuses"), [(0, [None, 503, 503]), (1, [None, 503, None])])
def test_unfinished_bodies_are_limited_by_the_visitors_address(limits, settings, proxies, statuses):
    settings.PROXIES, limits.unfinished_bodies.an_address = proxies, 150_000
    halves = [POST + b"X-Forwarded-For: 198.51.100.%d\r\n\r\n" % host + bytes(100_000) for host in (1, 1, 2)]
    lines = [Line(limits, sends=half) for half in halves]
    assert [line.status for line in lines] == statuses
    for line in lines:
        line.connectionLost(None)
    assert limits.unfinished_bodies.held == limits.connections.held == 0


async def test_an_answer_waits_for_its_reader_but_not_for_ever(limits):
    line = Line(limits, sends=b"GET / HTTP/1.1\r\n\r\n")
    for reads in (True, False):
        line.pauseProducing()
        sending = asyncio.create_task(line.drained())
        await asyncio.sleep(0)
        assert not sending.done()
        if reads:
            line.resumeProducing()
            await sending
        line.wait(http_limits.READ_WITHIN)
        assert line.transport.disconnecting != reads
    line.connectionLost(None)
    await sending
