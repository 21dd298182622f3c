"""Work that can wait a moment rests while a move is on its way through this process.

A move lets go of the interpreter at each call to the system, and a busy thread makes it wait each time.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection

# In seconds. A stored move has still to be drawn and sent.
SENDING = 0.002
LOOK_EVERY = 0.001


class RightOfWay:
    """Any thread may ask; only the event loop changes it."""

    def __init__(self) -> None:
        self._writes, self._sent_by = 0, 0.0

    @property
    def is_taken(self) -> bool:
        return self._writes > 0 or time.monotonic() < self._sent_by

    def take(self) -> None:
        self._writes += 1

    def release(self) -> None:
        self._sent_by = time.monotonic() + SENDING
        self._writes -= 1


current: ContextVar[RightOfWay] = ContextVar("right_of_way")


@contextmanager
def giving_way() -> Iterator[None]:
    """This thread rests before its queries, but only until it has taken twice as long as it has worked."""
    way, began, worked_before = current.get(None), time.monotonic(), time.thread_time()

    def rest_first(execute: Callable[..., Any], *query: Any) -> Any:
        # In a transaction it may hold the very lock that the move waits for.
        if way and way.is_taken and not connection.in_atomic_block:
            until = began + 2 * (time.thread_time() - worked_before)
            while way.is_taken and time.monotonic() < until:
                time.sleep(LOOK_EVERY)
        return execute(*query)

    with connection.execute_wrapper(rest_first):
        yield
