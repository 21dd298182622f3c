"""The one place where a table meets real time. Tests put a clock of their own in its place."""

import asyncio
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

# The system clock was set if it has gained or lost this much. Less is noise, and costs nobody a move.
STEP = 500

# These count the time for which the machine slept, so that waking is seen as the outage that it is.
if sys.platform == "linux":
    _steady_ns = partial(time.clock_gettime_ns, time.CLOCK_BOOTTIME)
elif sys.platform == "darwin":
    _steady_ns = partial(time.clock_gettime_ns, time.CLOCK_MONOTONIC)
else:
    _steady_ns = time.monotonic_ns


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def __init__(self) -> None:
        self._start = time.time_ns() - _steady_ns()

    def now(self) -> int:
        """Milliseconds that pass evenly, whatever is done to the system clock. They mean nothing to another process."""
        return (self._start + _steady_ns()) // 1_000_000

    def wall(self) -> int:
        """Milliseconds since 1970 by the system clock, which may be set forwards or backwards at any moment."""
        return time.time_ns() // 1_000_000

    def call_later(self, ms: int, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(ms / 1000, callback)


class MatchTime:
    """Milliseconds since a match was created: read from the system clock once, and counted evenly from then on."""

    def __init__(self, clock: Clock, created_ms: int) -> None:
        self._clock = clock
        self._zero = clock.now() - (clock.wall() - created_ms)
        self.stored_ms = created_ms
        """The match's `created_at`, as this process first read it or last wrote it."""

    def now(self) -> int:
        return self._clock.now() - self._zero

    def skip_to(self, at: int) -> bool:
        """The log holds an event at this time, so it is no earlier than that. True if it seemed to be."""
        behind = max(at - self.now(), 0)
        self._zero -= behind
        return behind > 0

    def corrected_created_ms(self) -> int | None:
        """What `created_at` must become for a reader of the system clock to get this time too. None if it is right."""
        created_ms = self._clock.wall() - self.now()
        return created_ms if abs(created_ms - self.stored_ms) >= STEP else None


class CalendarTime(MatchTime):
    """A correspondence match's. Its deadlines are stored as dates, so it goes along when the system clock gains."""

    def now(self) -> int:
        gained = self._clock.wall() - self.stored_ms - super().now()
        if gained >= STEP:
            self._zero -= gained
        return super().now()
