"""Daphne's HTTP and WebSocket handling, made to refuse what it would otherwise store or stumble over."""

import asyncio
from typing import Any

from autobahn.websocket.types import ConnectionDeny
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet.defer import Deferred
from twisted.web.http import HTTPChannel

LINGER = 2.0
TOO_LARGE = b'{"error":"too_large","message":"The body of this request is too large."}'


class Channel(HTTPChannel):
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
        # A request begun on a kept-alive connection now would wait for ever on the stopped loop, and block the exit.
        if self._refused or self.channel.factory.server.stopping:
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


class CheckedWebSocket(WebSocketProtocol):  # type: ignore[misc]
    _known_to_daphne = False

    def onConnect(self, request: Any) -> Any:
        if self._known_to_daphne:
            # A second handshake, sent before the first was answered. Neither gets an answer.
            self.dropConnection(abort=True)
            return Deferred()
        if not request.headers.get("sec-websocket-protocol", "").isascii():
            raise ConnectionDeny(400, "Subprotocols must be named in ASCII")  # type: ignore[no-untyped-call]
        self._known_to_daphne = True
        return super().onConnect(request)

    def onClose(self, *details: Any) -> None:
        # Autobahn also reports the end of a handshake that it turned down itself.
        if self._known_to_daphne:
            super().onClose(*details)
