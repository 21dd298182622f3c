"""A bot's search for its next move, which runs in the process pool while the table goes on."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context

from games.engine.game import Search
from games.engine.moves import Move
from games.live.clock import Clock, Timer
from games.pool import lanes

logger = logging.getLogger(__name__)

RETRY_AFTER = 1_000


class RunningSearch:
    """It begins at once, and tries until it has the move or is cancelled. `found` is called on the event loop."""

    def __init__(self, search: Search, match_id: str, clock: Clock, found: Callable[[], None]) -> None:
        self.search = search
        self.move: Move | None = None
        self._match_id, self._clock, self._found = match_id, clock, found
        self._retry: Timer | None = None
        self._cancelled = False
        self._start()

    def cancel(self) -> None:
        self._cancelled = True
        self._future.cancel()
        del self._future  # Its callback refers to this search, and a cycle would wait for a full collection.
        if self._retry:
            self._retry.cancel()

    def _start(self) -> None:
        loop, context = asyncio.get_running_loop(), copy_context()

        def report(future: Future[Move]) -> None:
            if not (self._cancelled or future.cancelled()):
                loop.call_soon_threadsafe(self._finish, context=context)

        self._future = lanes.current.get().searches.submit(self.search.run)
        self._future.add_done_callback(report)

    def _finish(self) -> None:
        if self._cancelled:
            return
        if error := self._future.exception():
            logger.error("A bot's search in match %s failed, and is tried again", self._match_id, exc_info=error)
            self._retry = self._clock.call_later(RETRY_AFTER, self._start)
        else:
            self.move = self._future.result()
            self._found()
