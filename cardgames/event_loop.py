"""The event loop of `serve`, on which a crowd's sockets give way to the players'.

A loop serves every socket that is ready before it looks again, and a move needs several such turns. When a thousand
sockets close at once, it would wait for them all.
"""

import asyncio
import socket
import time
from selectors import EVENT_READ, EVENT_WRITE, DefaultSelector, SelectorKey
from weakref import WeakValueDictionary

from twisted.internet import asyncioreactor

AT_ONCE = 2
# Each turn also reads this share of those that wait, so that looking through them is not quadratic.
SHARE = 1 / 500
# While a crowd waits, what has been read gets so many seconds to be dealt with before more is. A player may wait for
# that too, but less than for a look through the crowd at each of a move's turns.
BETWEEN_READS = 0.005


class PlayersFirst(DefaultSelector):
    def __init__(self) -> None:
        super().__init__()
        # Weak, since a number is used again once its socket is gone.
        self._crowd: WeakValueDictionary[int, socket.socket] = WeakValueDictionary()
        self._left_out: list[int] = []
        self._read_at = 0.0

    def add_to_crowd(self, connection: socket.socket) -> None:
        self._crowd[connection.fileno()] = connection

    def put_first(self, connection: socket.socket) -> None:
        self._crowd.pop(connection.fileno(), None)

    def select(self, timeout: float | None = None) -> list[tuple[SelectorKey, int]]:
        """Those that are left out stay ready, and what they sent stays with the system."""
        if timeout == 0 and self._left_out and time.monotonic() < self._read_at + BETWEEN_READS:
            return []
        ready = super().select(timeout)
        self._read_at = time.monotonic()
        if len(ready) <= AT_ONCE:
            self._left_out = []
            return ready
        first, writes, reads = [], [], {}
        for key, events in ready:
            if key.fd not in self._crowd:
                first.append((key, events))
                continue
            # Writing is cheap, and a refusal or a close code has only a moment before its connection is cut.
            if events & EVENT_WRITE:
                writes.append((key, EVENT_WRITE))
            if events & EVENT_READ:
                reads[key.fd] = key
        # As many as of the players, and in order of arrival, so that neither a busy server nor a neighbour starves any.
        queue = [reads.pop(number) for number in self._left_out if number in reads]
        queue += reads.values()
        turns = max(AT_ONCE, len(first)) + int(len(queue) * SHARE)
        self._left_out = [key.fd for key in queue[turns:]]
        return first + writes + [(key, EVENT_READ) for key in queue[:turns]]


def install() -> PlayersFirst:
    """Before `daphne.server` is imported, which would install a reactor of its own."""
    selector = PlayersFirst()
    asyncioreactor.install(asyncio.SelectorEventLoop(selector))  # type: ignore[no-untyped-call]
    return selector
