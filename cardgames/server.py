"""Daphne, with the site's background work started beside it and an orderly way to stop."""

from daphne.server import Server  # isort: skip (it installs Twisted's reactor, so it must come first)

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from typing import Any

from twisted.internet import defer, reactor
from twisted.internet.endpoints import quoteStringArgument
from twisted.logger import STDLibLogObserver, globalLogPublisher

from cardgames import database, protocols
from games.accounts import cleanup
from games.api import revocations
from games.live.hall import hall
from games.lobby.ticker import LobbyTicker
from games.matches import afterwards
from games.push import bridge, link, presence, topics

logger = logging.getLogger(__name__)

MAX_MESSAGE = 16 * 1024
DRAIN_WITHIN = 8.0
SERVICE_RESTART = 1012


class SiteServer(Server):  # type: ignore[misc]
    def __init__(self, application: Any, host: str, port: int, ready: Callable[[int], None]) -> None:
        interface = quoteStringArgument(host)  # type: ignore[no-untyped-call]
        super().__init__(
            application,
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
            # Daphne has no ASGI lifespan, but this runs as soon as the loop does.
            ready_callable=lambda: reactor.callLater(0, self._start),  # type: ignore[arg-type]
        )
        self.stopping = False
        self._ready = ready
        self._failure: OSError | None = None
        self._chores: list[asyncio.Task[None]] = []

    def run(self) -> None:
        """Returns once the server has stopped. Raises OSError if it cannot listen."""
        # Daphne either hides Twisted's errors or takes over standard output to show them.
        globalLogPublisher.addObserver(STDLibLogObserver("twisted"))  # type: ignore[arg-type]
        # Twisted times its own timeouts and its clearing up by the system clock, which may be set.
        reactor.seconds = time.monotonic  # type: ignore[method-assign, misc]
        # Loaded code never becomes garbage, and every table would wait while the collector went through it.
        gc.collect()
        gc.freeze()
        # A full collection stops every table, for 0.1 s at 300 matches, and seldom finds much. The default is 10.
        gc.set_threshold(*gc.get_threshold()[:2], 40)
        # A page that is being rendered keeps a move waiting this long at most, each time that it needs the interpreter.
        sys.setswitchinterval(0.001)
        with afterwards.in_the_background():
            super().run()
        if self._failure:
            raise self._failure

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self._port = port
        # So that a message which is too large gets its close code, not just a dead line.
        self.ws_factory.setProtocolOptions(failByDrop=False)
        self.ws_factory.protocol = protocols.CheckedWebSocket
        self.http_factory.protocol = protocols.Channel
        build = self.http_factory.buildProtocol

        def build_bounded(address: Any) -> Any:
            protocol = build(address)
            protocol.requestFactory = protocols.BoundedRequest
            return protocol

        self.http_factory.buildProtocol = build_bounded

    def listen_error(self, failure: Any) -> None:
        self._failure = getattr(failure.value, "socketError", None) or OSError(0, failure.getErrorMessage())
        self.stop()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope[link.SCOPE_KEY] = link.Link(protocol)
        # A pipelined request is begun inside the one before, and would inherit its context and with that its thread.
        return Context().run(super().create_application, protocol, scope)

    def protocol_disconnected(self, protocol: Any) -> None:
        # Daphne may forget a handshake that was turned down before its connection has closed.
        if protocol in self.connections:
            super().protocol_disconnected(protocol)

    def kill_all_applications(self) -> Any:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._drain()))

    def _start(self) -> None:
        chores = [
            hall.sweep_for_ever(),
            revocations.check_for_ever(),
            LobbyTicker().run(),
            cleanup.clear_for_ever(),
        ]
        if bridge.is_shared():
            chores += [bridge.run(topics.deliver), presence.gossip(), database.keep_pool_fresh()]
        else:
            chores.append(database.stay_connected())
        self._chores = [asyncio.ensure_future(chore) for chore in chores]
        self._ready(self.listening_addresses[0][1])

    async def _drain(self) -> None:
        logger.info("Stopping: pausing the matches played here")
        self.stopping = True
        self._port.stopListening()
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_WITHIN):
                await hall.pause_all()
        for protocol in list(self.connections):
            if getattr(protocol, "application_type", None) == "websocket":
                link.Link(protocol).close(SERVICE_RESTART)
        running = [task for details in self.connections.values() if (task := details.get("application_instance"))]
        if running:
            await asyncio.wait(running, timeout=1)
        await bridge.flush()
        for task in running + self._chores:
            task.cancel()
        await asyncio.gather(*running, *self._chores, return_exceptions=True)
