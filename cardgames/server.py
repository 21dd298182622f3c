"""What ASGI lacks, added to Daphne for `serve`: pings, any close code, back-pressure, a cap on bodies, draining."""

from daphne.server import Server  # isort: skip (it installs Twisted's reactor, so it must come first)

import asyncio
import time
from collections.abc import Callable
from typing import Any

from autobahn.websocket.types import ConnectionDeny
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet import defer, reactor
from twisted.internet.endpoints import quoteStringArgument
from twisted.logger import STDLibLogObserver, globalLogPublisher
from twisted.web.http import HTTPChannel

from cardgames.runtime import Runtime
from games.push.connection import EXTENSION, Close

MAX_MESSAGE = 16 * 1024
# Daphne reads faster than a consumer takes messages, and would queue a flood without end.
MAX_WAITING = 1000
LINGER = 2.0
TOO_LARGE = b'{"error":"too_large","message":"The body of this request is too large."}'


class SiteServer(Server):  # type: ignore[misc]
    def __init__(self, runtime: Runtime, host: str, port: int, ready: Callable[[int], None]) -> None:
        interface = quoteStringArgument(host)  # type: ignore[no-untyped-call]
        super().__init__(
            runtime,
            endpoints=[f"tcp:port={port}:interface={interface}:backlog=1024"],
            # Each socket pings by itself, and times the answers.
            ping_interval=float("inf"),
            websocket_timeout=-1,
            # After a restart everybody reconnects at once, and dropping those who wait would only add to the queue.
            websocket_handshake_timeout=30,
            websocket_connect_timeout=30,
            # A request is finished even if its sender has gone, and on a busy server that can take a while.
            application_close_timeout=120,
            websocket_max_message_size=MAX_MESSAGE,
            websocket_max_frame_size=MAX_MESSAGE,
            ready_callable=lambda: defer.Deferred.fromFuture(asyncio.ensure_future(self._start(ready))),
        )
        self._failure: OSError | None = None

    def run(self) -> None:
        """Returns once the server has stopped. Raises OSError if it cannot listen."""
        # Daphne either hides Twisted's errors or takes over standard output to show them.
        globalLogPublisher.addObserver(STDLibLogObserver("twisted"))  # type: ignore[arg-type]
        # Twisted times its own timeouts and its clearing up by the system clock, which may be set.
        reactor.seconds = time.monotonic  # type: ignore[method-assign, misc]
        super().run()
        if self._failure:
            raise self._failure

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self._port = port
        # So that a message which is too large gets its close code, not just a dead line.
        self.ws_factory.setProtocolOptions(failByDrop=False)
        self.ws_factory.protocol = WebSocket
        self.http_factory.protocol = Channel

    def listen_error(self, failure: Any) -> None:
        self._failure = getattr(failure.value, "socketError", None) or OSError(0, failure.getErrorMessage())
        self.stop()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        return super().create_application(protocol, scope | {"extensions": {EXTENSION: {}}})

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.send":
            await protocol.writable.wait()
        await super().handle_reply(protocol, message)

    def protocol_disconnected(self, protocol: Any) -> None:
        # Daphne may forget a handshake that was turned down before its connection has closed.
        if protocol in self.connections:
            super().protocol_disconnected(protocol)

    def kill_all_applications(self) -> None:
        """The runtime ends them itself, once it has paused the matches."""
        self._port.stopListening()

    async def _start(self, ready: Callable[[int], None]) -> None:
        await self.application.start()
        ready(self._port.getHost().port)


class Channel(HTTPChannel):
    def connectionMade(self) -> None:
        self.requestFactory = BoundedRequest
        super().connectionMade()  # type: ignore[no-untyped-call]

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))  # type: ignore[no-untyped-call]
        except ValueError:  # A length with more digits than Python will read.
            self.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")  # type: ignore[no-untyped-call]
            self.loseConnection()  # type: ignore[no-untyped-call]
            return False


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """Twisted stores a whole body, of any size, before Django is asked whether it wants one."""

    _size = 0
    _refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._allow(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._size += len(data)
        if self._allow(self._size):
            super().handleContentChunk(data)

    def requestReceived(self, *line: bytes) -> None:
        # With this header, Daphne would let any client say under which path the site is served.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        if self._refused:
            self.transport.loseConnection()
        else:
            super().requestReceived(*line)

    def _allow(self, size: int) -> bool:
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not self._refused:
            self._refused = True
            self.transport.write(
                b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Type: application/json\r\n"
                b"Content-Length: %d\r\n\r\n%s" % (len(TOO_LARGE), TOO_LARGE)
            )
            # Not at once: a client that is cut off while it sends never reads the answer.
            asyncio.get_running_loop().call_later(LINGER, self.transport.abortConnection)
        return not self._refused


class WebSocket(WebSocketProtocol):  # type: ignore[misc]
    """Also its transport's producer, which Twisted pauses while the peer is not reading."""

    writable: asyncio.Event | None = None

    def onConnect(self, request: Any) -> Any:
        if self.writable:
            # A second handshake, sent before the first was answered. Neither gets an answer.
            self.dropConnection(abort=True)
            return defer.Deferred()
        if not request.headers.get("sec-websocket-protocol", "").isascii():
            raise ConnectionDeny(400, "Subprotocols must be named in ASCII")  # type: ignore[no-untyped-call]
        self.writable = asyncio.Event()
        self.writable.set()
        self.pauseProducing, self.resumeProducing = self.writable.clear, self.writable.set
        self.stopProducing = self.writable.set
        self.transport.unregisterProducer()  # Still the HTTP channel.
        self.transport.registerProducer(self, streaming=True)
        return super().onConnect(request)

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.ping":
            self.sendPing(message["bytes"])
        else:
            super().handle_reply(message)

    def sendMessage(self, *message: Any, **options: Any) -> None:
        # The limit is for what comes in, but Autobahn would also refuse to send more.
        self.maxMessagePayloadSize = 0
        try:
            super().sendMessage(*message, **options)
        finally:
            self.maxMessagePayloadSize = MAX_MESSAGE

    def serverClose(self, code: int | None = None) -> None:
        # Autobahn's `sendClose`, which Daphne calls, refuses 1012 and 1013.
        self.sendCloseFrame(code=code or 1000)

    def onMessage(self, *message: Any) -> None:
        if self._has_room():
            super().onMessage(*message)

    def onPong(self, payload: bytes) -> None:
        if self._has_room():
            self.application_queue.put_nowait({"type": "websocket.pong", "bytes": payload})

    def onClose(self, *details: Any) -> None:
        # Autobahn also reports the end of a handshake that it turned down itself.
        if self.writable:
            super().onClose(*details)

    def _has_room(self) -> bool:
        if full := self.application_queue.qsize() >= MAX_WAITING:
            self.serverClose(int(Close.OVER_LIMIT))
        return not full
