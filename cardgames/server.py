"""What ASGI lacks, added to Daphne for `serve`: pings, any close code, back-pressure, limits on HTTP, draining."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from autobahn.websocket.types import ConnectionDeny
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import defer, reactor
from twisted.internet.endpoints import quoteStringArgument
from twisted.logger import STDLibLogObserver, globalLogPublisher

from cardgames.event_loop import PlayersFirst
from cardgames.http_limits import Channel, HttpLimits
from cardgames.runtime import Runtime
from games.push.connection import EXTENSION, Close

MAX_MESSAGE = 16 * 1024
# Daphne reads faster than a consumer takes messages, and would queue a flood without end.
MAX_WAITING = 1000
# Pings, pongs and the pieces of a message never reach a consumer's limit, and reading them takes time too.
OTHER_FRAMES_A_SECOND = 100


class SiteServer(Server):  # type: ignore[misc]
    def __init__(
        self, runtime: Runtime, selector: PlayersFirst, host: str, port: int, ready: Callable[[int], None]
    ) -> None:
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
        self.selector = selector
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
        self.http_factory.protocol = partial(Channel, HttpLimits(), self.selector)

    def listen_error(self, failure: Any) -> None:
        self._failure = getattr(failure.value, "socketError", None) or OSError(0, failure.getErrorMessage())
        self.stop()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        return super().create_application(protocol, scope | {"extensions": {EXTENSION: {}}})

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.send":
            await protocol.writable.wait()
        elif message["type"] == "http.response.body" and (channel := getattr(protocol, "channel", None)):
            await channel.drained()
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


class WebSocket(WebSocketProtocol):  # type: ignore[misc]
    """Also its transport's producer, which Twisted pauses while the peer is not reading."""

    writable: asyncio.Event | None = None
    _other_frames, _counted_since = 0, 0.0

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
        elif message["type"] == "websocket.urgent":
            if self.state == self.STATE_OPEN:
                self.server.selector.put_first(self.transport.getHandle())
        elif self.state != self.STATE_CLOSED:  # Autobahn would reopen a handshake that it has just timed out.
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

    def onMessageFrameBegin(self, length: int) -> None:
        super().onMessageFrameBegin(length)
        self._count_frame()

    def onMessage(self, *message: Any) -> None:
        self._other_frames -= 1  # Its last piece.
        if self._has_room():
            super().onMessage(*message)

    def onPing(self, payload: bytes) -> None:
        self._count_frame()
        super().onPing(payload)

    def onPong(self, payload: bytes) -> None:
        self._count_frame()
        if self._has_room():
            self.application_queue.put_nowait({"type": "websocket.pong", "bytes": payload})

    def onClose(self, *details: Any) -> None:
        # Autobahn also reports the end of a handshake that it turned down itself.
        if self.writable:
            super().onClose(*details)

    def connectionLost(self, reason: Any) -> None:
        super().connectionLost(reason)
        self.is_closed = None  # It refers back to this, which only a full collection of garbage would then free.

    def _count_frame(self) -> None:
        if (now := time.monotonic()) - self._counted_since > 1:
            self._other_frames, self._counted_since = 0, now
        self._other_frames += 1
        if self._other_frames > OTHER_FRAMES_A_SECOND:
            self.dropConnection(abort=True)

    def _has_room(self) -> bool:
        if full := self.application_queue.qsize() >= MAX_WAITING:
            self.serverClose(int(Close.OVER_LIMIT))
        return not full
