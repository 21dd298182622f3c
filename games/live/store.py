"""A table's way to the database. One thread commits whatever is waiting, as a group."""

import asyncio
import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextvars import copy_context
from functools import partial
from typing import NamedTuple

from channels.db import database_sync_to_async
from django.db import Error, IntegrityError, InterfaceError, OperationalError, connection

from games.engine.events import Ended, Entry
from games.lifecycle import operations
from games.live import write_lock
from games.live.uptime import Uptime
from games.matches import log
from games.matches.models import Match
from games.matches.terms import Terms, terms_of
from games.push.cluster import Cluster
from games.push.right_of_way import RightOfWay

logger = logging.getLogger(__name__)

# No further write may come to clear a failure, so it lapses.
FAILURE_COUNTS_FOR = 15.0
# On SQLite, commits of moves begin this far apart unless an ending waits. More moves then share each, and other writers
# get the lock. Between two processes, such a wait could decide a race.
COMMIT_EVERY = 0.006


class Conflict(Exception):
    """Somebody else appended first."""


class Unavailable(Exception):
    """The database did not answer. What was being written may or may not be there."""


class Write(NamedTuple):
    match_id: str
    entries: Sequence[Entry]
    done: asyncio.Future[None]
    alone: bool
    """It changes more rows than the log's, so it needs a transaction of its own."""


class Store:
    def __init__(self, cluster: Cluster, uptime: Uptime) -> None:
        self.uptime, self.right_of_way = uptime, RightOfWay()
        self._cluster = cluster
        self._waiting: queue.SimpleQueue[Write | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._failing_until = 0.0

    @property
    def healthy(self) -> bool:
        """False if the writer has died, or the database has just turned a write down."""
        return time.monotonic() >= self._failing_until and (self._thread is None or self._thread.is_alive())

    async def terms(self, match_id: str) -> Terms | None:
        try:
            return await database_sync_to_async(_terms)(match_id)
        except Error as error:
            self.uptime.interrupt()
            raise Unavailable from error

    async def read(self, terms: Terms, after: int) -> list[Entry]:
        try:
            return await database_sync_to_async(log.read)(terms.id, terms.game, after)
        except Error as error:
            self.uptime.interrupt()
            raise Unavailable from error

    def append(self, match_id: str, entries: Sequence[Entry], correspondence: bool = False) -> asyncio.Future[None]:
        """Done once the entries are on disk. Raises Conflict or Unavailable."""
        if self._thread is None:
            self._thread = threading.Thread(None, copy_context().run, "writer", [self._write_for_ever], daemon=True)
            self._thread.start()
        done = asyncio.get_running_loop().create_future()
        self.right_of_way.take()
        self._waiting.put(Write(match_id, entries, done, alone=correspondence or isinstance(entries[-1].event, Ended)))
        return done

    def close(self) -> None:
        if self._thread:
            self._waiting.put(None)
            self._thread.join()
            self._thread = None

    def _write_for_ever(self) -> None:
        write_lock.take_over_waiting()
        slow: deque[Write] = deque()
        closing, next_commit = False, 0.0
        while slow or not closing:
            waiting = [] if slow else [self._waiting.get()]
            if not slow and (early := next_commit - time.monotonic()) > 0:
                time.sleep(early)
            next_commit = time.monotonic() + (COMMIT_EVERY if connection.vendor == "sqlite" else 0)
            waiting += [self._waiting.get() for _ in range(self._waiting.qsize())]
            writes = [write for write in waiting if write]
            closing = closing or len(writes) < len(waiting)
            if moves := [write for write in writes if not write.alone]:
                self._commit(moves)
            # An ending also changes the match's row and the ratings, which is slow. No move waits for more than one.
            slow.extend(write for write in writes if write.alone)
            if slow:
                self._commit([slow.popleft()])
        connection.close()

    def _commit(self, group: list[Write]) -> None:
        failure: type[Exception] | None = None
        try:
            if group[0].alone:
                write_lock.when_free(partial(operations.append, group[0].match_id, group[0].entries))
            else:
                # In one order, or two processes that write the same matches could deadlock.
                rows = sorted(row for write in group for row in log.rows(write.match_id, write.entries))
                write_lock.when_free(partial(log.insert, rows))
            self._failing_until = 0.0
        except (OperationalError, InterfaceError) as error:
            logger.error("Cannot write to the database for %s: %s", ", ".join(w.match_id for w in group), error)
            self._failing_until, failure = time.monotonic() + FAILURE_COUNTS_FOR, Unavailable
            self.uptime.interrupt()
            _reconnect()
        except Exception as error:
            if len(group) > 1:
                # One match's fault must not cost the others their moves.
                for write in group:
                    self._commit([write])
                return
            failure = Conflict if isinstance(error, IntegrityError) else Unavailable
            if failure is Unavailable:
                logger.exception("Cannot store a move of match %s", group[0].match_id)
        loop = group[0].done.get_loop()
        if not loop.is_closed():
            loop.call_soon_threadsafe(self._report, group, failure)

    def _report(self, group: list[Write], failure: type[Exception] | None) -> None:
        for write in group:
            self.right_of_way.release()
            if not write.done.cancelled():
                write.done.set_exception(failure) if failure else write.done.set_result(None)
            if self._cluster.running and not failure:
                self._cluster.send(log.topic(write.match_id), log.as_message(write.entries))


def _reconnect() -> None:
    try:
        connection.close()
    except Error:
        logger.warning("Could not close the writer's broken connection")


def _terms(match_id: str) -> Terms | None:
    match = Match.objects.filter(pk=match_id, imported=False).first()
    return terms_of(match) if match else None
