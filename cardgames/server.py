"""Daphne, with the site's background work started beside it and an orderly way to stop."""

from daphne.server import Server  # isort: skip (it installs Twisted's reactor, so it must come first)

import asyncio
import logging
from contextlib import suppress
from typing import Any

from twisted.internet import defer, reactor

from games.live.hall import hall
from games.push import bridge, link, presence, topics

logger = logging.getLogger(__name__)

MAX_MESSAGE = 16 * 1024
DRAIN_WITHIN = 8.0
SERVICE_RESTART = 1012


class SiteServer(Server):  # type: ignore[misc]
    def __init__(self, application: Any, endpoint: str, ready: Any) -> None:
        super().__init__(
            application,
            endpoints=[endpoint],
            # Each socket pings by itself, and times the answers.
            ping_interval=float("inf"),
            websocket_timeout=-1,
            websocket_max_message_size=MAX_MESSAGE,
            websocket_max_frame_size=MAX_MESSAGE,
            verbosity=2,
            # Daphne has no ASGI lifespan, but this runs as soon as the loop does.
            ready_callable=lambda: reactor.callLater(0, self._start),  # type: ignore[arg-type]
        )
        self._ready = ready
        self._chores: list[asyncio.Task[None]] = []

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope[link.SCOPE_KEY] = link.Link(protocol)
        return super().create_application(protocol, scope)

    def kill_all_applications(self) -> Any:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._drain()))

    def _start(self) -> None:
        chores = [hall.sweep_for_ever()]
        if bridge.is_shared():
            chores += [bridge.run(topics.deliver), presence.gossip()]
        self._chores = [asyncio.ensure_future(chore) for chore in chores]
        if self.listening_addresses:
            self._ready(self.listening_addresses[0][1])

    async def _drain(self) -> None:
        for listener in self.listeners:
            listener.addCallback(lambda port: port and port.stopListening())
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
