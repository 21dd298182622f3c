"""When this process was not reading its sockets: it was frozen, or its event loop was busy. Times are in milliseconds.

A message carries no time of arrival, so the only sign of a stall is a timer that rings late. That timer runs only while
somebody watches, which leaves an idle process asleep.
"""

from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from typing import Protocol

BEAT = 50
LATE = 20
# Whatever waited through a stall has been read this many beats after it.
BEATS_TO_CATCH_UP = 4


class Clock(Protocol):
    def now(self) -> int: ...

    def call_later(self, ms: int, callback: Callable[[], None]) -> object: ...


class Stalls:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._watchers: set[object] = set()
        self._total = self._running_at = 0
        self._due_at: int | None = None
        self._totals = deque([0], maxlen=BEATS_TO_CATCH_UP)

    def watch(self, watcher: object) -> None:
        self._watchers.add(watcher)
        if self._due_at is None:
            self._schedule()

    def unwatch(self, watcher: object) -> None:
        self._watchers.discard(watcher)

    def total(self) -> int:
        """Of all stalls so far. One that has only just ended counts, even if the timer has yet to ring."""
        if self._due_at is not None and (now := self.clock.now()) - self._due_at > LATE:
            # It may have begun at any time since the last beat, and the doubt goes to the player.
            self._total += now - self._running_at
            self._running_at = self._due_at = now
        return self._total

    def recent(self) -> int:
        """How long a message that is read now may have waited."""
        return self.total() - self._totals[0]

    def awake(self) -> int:
        """A time that stands still in a stall."""
        return self.clock.now() - self.total()

    def _schedule(self) -> None:
        self._running_at = self.clock.now()
        self._due_at = self._running_at + BEAT
        self.clock.call_later(BEAT, self._beat)

    def _beat(self) -> None:
        self._totals.append(self.total())
        self._due_at = None
        if self._watchers or self.recent():
            self._schedule()


current: ContextVar[Stalls] = ContextVar("stalls")
