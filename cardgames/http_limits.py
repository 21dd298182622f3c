"""The HTTP side of `serve`. Daphne calls the site only once a request is whole, so all before that is bounded here."""

import asyncio
import json
from contextlib import ExitStack
from http import HTTPStatus
from typing import Any, NamedTuple

from daphne.http_protocol import WebRequest
from django.conf import settings
from twisted.web.http import HTTPChannel

from cardgames.event_loop import PlayersFirst
from cardgames.proxies import client_address, forwarded_client
from cardgames.quotas import MIB, Body, Quota
from games.accounts.limits import address_of

# From the opening of a connection, or its last answer. Twisted closes one that is silent for 60 s.
HEADERS_WITHIN = 90.0
BODY_GRACE = 30.0
LEAST_BYTES_A_SECOND = 2048
READ_WITHIN = 60.0
LINGER = 2.0


class Refusal(NamedTuple):
    status: HTTPStatus
    error: str
    message: str

    def encode(self, as_json: bool) -> bytes:
        body = json.dumps({"error": self.error, "message": self.message}) if as_json else self.message
        lines = [
            f"HTTP/1.1 {self.status.value} {self.status.phrase}",
            f"Content-Type: {'application/json' if as_json else 'text/plain'}",
            f"Content-Length: {len(body)}",
            "Connection: close",
            *(["Retry-After: 5"] if self is BUSY else []),
        ]
        return "\r\n".join([*lines, "", body]).encode()


TOO_LARGE = Refusal(HTTPStatus(413), "too_large", "The body of this request is too large.")
TOO_SLOW = Refusal(HTTPStatus(408), "too_slow", "This request took too long to arrive.")
BUSY = Refusal(HTTPStatus(503), "busy", "The site is too busy just now. Try again in a few seconds.")


class HttpLimits:
    def __init__(self) -> None:
        # Behind a proxy, every connection is the proxy's.
        self.connections = Quota(in_all=10_000, an_address=10_000 if settings.PROXIES else 2000)
        self.unfinished_bodies = Quota(in_all=256 * MIB, an_address=80 * MIB)


class Channel(HTTPChannel):
    transport: Any
    refused = False
    _timer: asyncio.TimerHandle | None = None

    def __init__(self, limits: HttpLimits, selector: PlayersFirst) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.limits, self._selector, self._held = limits, selector, ExitStack()
        self.held_for_body = self._held.enter_context(ExitStack())
        self._writable = asyncio.Event()
        self._writable.set()

    def connectionMade(self) -> None:
        self.requestFactory = BoundedRequest
        self._selector.add_to_crowd(self.transport.getHandle())
        super().connectionMade()  # type: ignore[no-untyped-call]
        if self.limits.connections.hold(self._held, address_of(self.transport.getPeer().host)):
            self.after(HEADERS_WITHIN, self.transport.abortConnection)
        else:
            self.refuse(BUSY)

    def dataReceived(self, data: bytes) -> None:
        if not self.refused:
            super().dataReceived(data)  # type: ignore[no-untyped-call]

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))  # type: ignore[no-untyped-call]
        except ValueError:  # A length with more digits than Python will read.
            self.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")  # type: ignore[no-untyped-call]
            self.loseConnection()  # type: ignore[no-untyped-call]
            return False

    def requestDone(self, request: Any) -> None:
        self.after(HEADERS_WITHIN, self.transport.abortConnection)
        super().requestDone(request)  # type: ignore[no-untyped-call]

    def pauseProducing(self) -> None:
        self._writable.clear()
        super().pauseProducing()  # type: ignore[no-untyped-call]

    def resumeProducing(self) -> None:
        self._writable.set()
        super().resumeProducing()  # type: ignore[no-untyped-call]

    def connectionLost(self, reason: Any = None) -> None:
        self.release()
        super().connectionLost(reason)  # type: ignore[no-untyped-call]

    def release(self) -> None:
        """The connection has ended, or has become a socket."""
        self.cancel_timer()
        self._writable.set()
        self._held.close()

    async def drained(self) -> None:
        """Twisted would keep any amount for a client that does not read."""
        if not self._writable.is_set():
            self.after(READ_WITHIN, self.transport.abortConnection)
            await self._writable.wait()
            self.cancel_timer()

    def refuse(self, refusal: Refusal, as_json: bool = False) -> None:
        self.refused = True
        self.held_for_body.close()
        self.transport.write(refusal.encode(as_json))
        # Not at once: a client that is cut off while it sends never reads the answer.
        self.after(LINGER, self.transport.abortConnection)

    def after(self, seconds: float, call: Any) -> None:
        """A connection has one deadline at a time."""
        self.cancel_timer()
        self._timer = asyncio.get_running_loop().call_later(seconds, call)

    def cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """Twisted stores a whole body, of any size and however slowly it comes."""

    channel: Any

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        if (length or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self._refuse(TOO_LARGE)
        elif length != 0:
            headers = [(b"x-forwarded-for", line) for line in self.requestHeaders.getRawHeaders(b"x-forwarded-for", ())]
            client = forwarded_client({"headers": headers}) or [self.getClientAddress().host]
            quota, address = self.channel.limits.unfinished_bodies, client_address({"client": client})
            self._body, self._size_when_checked = Body(quota, self.channel.held_for_body, address), 0
            self.channel.after(BODY_GRACE, self._check_rate)

    def handleContentChunk(self, data: bytes) -> None:
        if self.channel.refused:
            return
        if self._body.size + len(data) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self._refuse(TOO_LARGE)
        elif self._body.grow(len(data)):
            super().handleContentChunk(data)
        else:
            self._refuse(BUSY)

    def requestReceived(self, *line: bytes) -> None:
        channel = self.channel
        if channel.refused:
            self.transport.loseConnection()
            return
        channel.cancel_timer()
        channel.held_for_body.close()
        # With this header, Daphne would let any client say under which path the site is served.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        super().requestReceived(*line)
        if self.transport is None:  # Daphne has handed it to a WebSocket.
            channel.release()
            self.channel = None  # Or the two would keep each other until a full collection of garbage.

    def _check_rate(self) -> None:
        """What has arrived since the last look earns more time."""
        arrived, self._size_when_checked = self._body.size - self._size_when_checked, self._body.size
        if arrived:
            self.channel.after(arrived / LEAST_BYTES_A_SECOND, self._check_rate)
        else:
            self._refuse(TOO_SLOW)

    def _refuse(self, refusal: Refusal) -> None:
        # JSON is for programs. A page's script would take it for the answer that it wanted.
        self.channel.refuse(refusal, refusal is TOO_LARGE or self.requestHeaders.hasHeader(b"authorization"))
