"""How long the moves that reach this process take, from their arrival until they are stored and sent."""

import asyncio
import time
from collections import deque
from math import ceil
from typing import NamedTuple

from prometheus_client import Histogram

RECENT_MOVES = 10_000
RECENT_SECONDS = 3600
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Recent(NamedTuple):
    moves: int
    median: float
    p99: float


class MoveDelays:
    """In seconds. Any thread may ask; only the event loop adds."""

    def __init__(self) -> None:
        # Not the tables' clock, whose milliseconds are too coarse for this.
        self.now = time.perf_counter
        self.histogram = Histogram(
            "cardgames_move_delay_seconds",
            "This process: from a move's arrival until it is stored and sent, without the wait for fairness.",
            buckets=BUCKETS,
            registry=None,
        )
        self._latest: deque[tuple[float, float]] = deque(maxlen=RECENT_MOVES)

    def note_shown(self, began: float) -> None:
        # The move's frames are in their outboxes, and the tasks that send them are ahead of this in the loop's queue.
        asyncio.get_running_loop().call_soon(self._note_sent, began)

    def recent(self) -> Recent | None:
        since = self.now() - RECENT_SECONDS
        delays = sorted(delay for at, delay in self._latest.copy() if at >= since)
        if not delays:
            return None
        median, p99 = (delays[ceil(len(delays) * percent / 100) - 1] for percent in (50, 99))
        return Recent(len(delays), median, p99)

    def _note_sent(self, began: float) -> None:
        now = self.now()
        delay = max(now - began, 0)
        self.histogram.observe(delay)
        self._latest.append((now, delay))
