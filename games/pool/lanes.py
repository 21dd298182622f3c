"""Worker processes for long pure work, which would hold up every table if it shared their interpreter."""

import logging
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection
from typing import TypeVar

from games.pool import worker

logger = logging.getLogger(__name__)

T = TypeVar("T")

# Seconds. Far more than any job needs, even on a busy machine: they only end one that is stuck.
LONGEST_SEARCH = 15.0
LONGEST_BACKGROUND_JOB = 120.0
# About a tenth of a core that is busy. At 19 it would be a seventieth, and reviews would run out of time.
BACKGROUND_NICENESS = 10
# Seconds. The worker for replays is as large as a server, and most sites need it seldom.
REPLAYS_IDLE_FOR = 60.0


class Lane:
    """One worker, started by the first job, which does jobs in the order of their coming. Any thread may submit."""

    def __init__(self, name: str, niceness: int, timeout: float, set_up: str = "", idle_for: float = 0) -> None:
        """A new worker first calls the function that `set_up` names. With `idle_for`, it ends after so long unused."""
        self._name, self._niceness, self._timeout = name, niceness, timeout
        self._set_up, self._idle_for = set_up, idle_for
        self._idle: threading.Timer | None = None
        # Jobs wait here, where they can still be cancelled, and where a worker's death costs them nothing.
        self._queue = ThreadPoolExecutor(1, name)
        self._lock = threading.Lock()
        self._worker: tuple[ProcessPoolExecutor, Connection] | None = None
        self._closed = False

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """The job is pure and can be pickled. It fails with TimeoutError or BrokenProcessPool, or as it raises."""
        return self._queue.submit(self._run, job)

    def close(self) -> None:
        """Ends the worker, even in the middle of a job."""
        self._closed = True
        self._queue.shutdown(wait=False, cancel_futures=True)
        self._end_worker(wait=True)

    def _run(self, job: Callable[[], T]) -> T:
        if self._idle:
            self._idle.cancel()
        try:
            return self._try(job)
        except BrokenProcessPool:
            if self._closed:
                raise
            logger.warning("The worker for %s has died, and is replaced", self._name)
            return self._try(job)
        finally:
            if self._idle_for:
                self._idle = threading.Timer(self._idle_for, self._retire)
                self._idle.daemon = True
                self._idle.start()

    def _retire(self) -> None:
        # Through the queue, and so never in the middle of a job. A closed one refuses.
        with suppress(RuntimeError):
            self._queue.submit(self._end_worker, wait=True)

    def _try(self, job: Callable[[], T]) -> T:
        try:
            return self._hand_over(job).result(self._timeout)
        except (BrokenProcessPool, TimeoutError):
            self._end_worker(wait=False)
            raise

    def _hand_over(self, job: Callable[[], T]) -> Future[T]:
        with self._lock:
            if self._closed:
                raise BrokenProcessPool("The server is stopping")
            if not self._worker:
                # Not fork, which would copy the server's sockets, and locks that its threads hold.
                spawn = multiprocessing.get_context("spawn")
                theirs, ours = spawn.Pipe(duplex=False)
                self._worker = ProcessPoolExecutor(1, spawn, worker.begin, (theirs, self._niceness, self._set_up)), ours
                if sys.platform != "win32":
                    # The worker inherits this thread's mask, so Ctrl-C is quiet even while it starts.
                    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            return self._worker[0].submit(job)

    def _end_worker(self, wait: bool) -> None:
        with self._lock:
            ending, self._worker = self._worker, None
        if ending:
            executor, lifeline = ending
            lifeline.close()
            executor.shutdown(wait)


class Pool:
    """Three lanes, so that no amount of other work delays a bot's move, and no replay waits behind reviews."""

    def __init__(self) -> None:
        self.searches = Lane("searches", 0, LONGEST_SEARCH)
        self.background = Lane("background work", BACKGROUND_NICENESS, LONGEST_BACKGROUND_JOB)
        # Frames are drawn with Django's templates. This worker opens no database.
        self.replays = Lane("replays", BACKGROUND_NICENESS, LONGEST_BACKGROUND_JOB, "django:setup", REPLAYS_IDLE_FOR)

    def close(self) -> None:
        self.searches.close()
        self.background.close()
        self.replays.close()


current: ContextVar[Pool] = ContextVar("pool")
