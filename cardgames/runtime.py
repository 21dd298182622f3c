"""The ASGI application. It owns everything that lives as long as the process, and lists the background work."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from contextvars import Context
from typing import Any

from channels.db import database_sync_to_async
from twisted.internet.defer import Deferred

from cardgames import database, garbage, routing
from cardgames.admission import Admission
from cardgames.socket_limits import SocketLimits
from games.accounts import cleanup
from games.api import revocations
from games.correspondence import mailer
from games.lifecycle import followups
from games.live import registry
from games.live.clock import Clock
from games.lobby import ticker
from games.monitoring import metrics
from games.pool import lanes
from games.push import cluster, presence, right_of_way, stalls, topics
from games.push.connection import Close
from games.push.consumers import EVERY_SOCKET
from games.push.messages import CloseSockets
from games.replays import builder, review_worker
from games.tournaments import director
from games.tournaments import ticker as standings_ticker

logger = logging.getLogger(__name__)

PAUSE_WITHIN = 8.0
FINISH_WITHIN = 1.0
RETRY_AFTER = 2.0


class Runtime:
    def __init__(self) -> None:
        self._context = Context()
        self.topics = topics.Topics(self._context)
        self.presence = presence.Presence(self.topics)
        self.pool = lanes.Pool()
        self.builder = builder.Builder()
        self.registry = registry.TableRegistry(self.topics, Clock())
        self.stalls = self.registry.stalls
        self.collector = garbage.Collector(self.registry)
        self.admission = Admission(routing.requests, self.collector.note_bodies)
        self.socket_limits = SocketLimits(routing.consumers)
        self._router = routing.router(self.admission, self.socket_limits)
        queues = self.admission.lanes | {"handshakes": self.socket_limits.handshakes}
        self.metrics = metrics.new_registry(self.registry, queues)
        self._context.run(self.activate)
        self._prepared = self._stopping = False
        self._starting: asyncio.Task[None] | None = None
        self._background: list[asyncio.Task[None]] = []
        self._connections: set[asyncio.Task[None]] = set()

    def activate(self) -> None:
        """How the layers below reach these parts: every task of this runtime, and its threads, has them in context."""
        topics.current.set(self.topics)
        presence.current.set(self.presence)
        stalls.current.set(self.stalls)
        right_of_way.current.set(self.registry.store.right_of_way)
        lanes.current.set(self.pool)
        builder.current.set(self.builder)
        registry.current.set(self.registry)
        metrics.current.set(self.metrics)

    def background_work(self) -> list[Coroutine[Any, Any, None]]:
        """Every process of a site runs all of it."""
        work = [
            database.keep_connections(),
            every(self.registry.sweep_interval, self.registry.sweep),
            every(revocations.CHECK_EVERY, revocations.close_revoked_sockets),
            every(ticker.EVERY, ticker.LobbyTicker(self.topics).tick),
            every(director.EVERY, director.tick),
            every(standings_ticker.EVERY, standings_ticker.StandingsTicker(self.topics).tick),
            every(mailer.EVERY, mailer.send_due),
            every(cleanup.EVERY, cleanup.clear_all),
            every(garbage.LOOK_EVERY, self.collector.collect_in_a_lull),
            followups.work(),
            review_worker.work(),
        ]
        return [self.topics.cluster.run(), self.presence.run(), *work] if cluster.is_shared() else work

    def prepare(self) -> None:
        """Migrate, and pause what the last process left running. Raises ImproperlyConfigured."""
        if not self._prepared:
            if fault := database.half_a_cluster():
                logger.warning(fault)
            # Kept, since a lock that is collected is released.
            self._server_lock = database.prepare_for_server()
            if not cluster.is_shared():
                registry.pause_running_matches()
            self._prepared = True

    async def start(self) -> None:
        """Once, however many call it. If it fails, the next call tries again."""
        self._starting = self._starting or self._spawn(self._start())
        await asyncio.shield(self._starting)

    async def stop(self) -> None:
        self._stopping = True
        self.admission.close()
        logger.info("Stopping: pausing the matches played here")
        with suppress(TimeoutError):
            await asyncio.wait_for(self._spawn(self.registry.pause_all()), PAUSE_WITHIN)
        self.topics.deliver(EVERY_SOCKET, CloseSockets(Close.RESTARTING))
        if self._connections:
            await asyncio.wait(self._connections, timeout=FINISH_WITHIN)
        if self.topics.cluster.running:
            await self.topics.cluster.flush()
        running = [*self._connections, *self._background]
        for task in running:
            task.cancel()
        # Before the wait: a request may be waiting for a worker.
        self.pool.close()
        await asyncio.gather(*running, return_exceptions=True)
        await self.admission.threads.wait_until_idle()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return await self._lifespan(receive, send)
        # Daphne has no lifespan.
        await self.start()
        # A request that began now would wait for ever on the stopped loop, and block the exit.
        return None if self._stopping else await self.handle(scope, receive, send)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        task = self._spawn(self._router(scope, receive, send))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)
        await task

    async def _start(self) -> None:
        try:
            await database_sync_to_async(self.prepare)()
        except BaseException:
            self._starting = None
            raise
        self._background = [self._spawn(work) for work in self.background_work()]
        if reactor := sys.modules.get("twisted.internet.reactor"):  # Daphne's, in place of the end of a lifespan.
            reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromFuture(self._spawn(self.stop())))

    async def _lifespan(self, receive: Any, send: Any) -> None:
        for step in (self.start, self.stop):
            event = (await receive())["type"]
            try:
                await step()
            except Exception as error:
                await send({"type": f"{event}.failed", "message": str(error)})
                return
            await send({"type": f"{event}.complete"})

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        # Not in the caller's context: a pipelined request would inherit the thread of the one before it.
        return asyncio.create_task(work, context=self._context.copy())


async def every(seconds: float | Callable[[], float], job: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await job()
        except Exception as error:
            logger.error("%s failed: %r", job.__qualname__, error)
            await asyncio.sleep(RETRY_AFTER)
        else:
            await asyncio.sleep(seconds() if callable(seconds) else seconds)
