"""One socket's round trip, from its pings. The server's own time is no part of it. Times are in milliseconds."""

import secrets
from collections import deque
from collections.abc import Collection

from games.push.stalls import Stalls

SAMPLES = 10
FEWEST_SAMPLES = 3


def low_percentile(samples: Collection[int]) -> int:
    """The fifth of samples that were quickest show the distance; the slower ones show queues, or stalling."""
    return sorted(samples)[len(samples) // 5]


class Pings:
    def __init__(self, stalls: Stalls) -> None:
        self.awaited: bytes | None = None
        self._stalls = stalls
        self._samples: deque[int] = deque(maxlen=SAMPLES)
        self._count = self._begun_at = self._sent_at = self._stalled = 0

    @property
    def hurried(self) -> bool:
        """Whether the next should follow quickly, so that the round trip is known before the cards turn over."""
        return len(self._samples) < FEWEST_SAMPLES - 1 and self._count < SAMPLES

    def begin(self) -> bytes:
        """The next ping's payload. It is unguessable, so that no pong can be sent before its ping has arrived."""
        self._stalls.watch(self)
        self.awaited, self._begun_at = secrets.token_bytes(8), self._stalls.awake()
        self._count += 1
        return self.awaited

    def note_sent(self) -> None:
        """It has left the outbox."""
        self._sent_at, self._stalled = self._stalls.clock.now(), self._stalls.total()

    def unanswered_for(self) -> int:
        return self._stalls.awake() - self._begun_at

    def pong(self, payload: bytes) -> int | None:
        """The round trip, if this answers our ping and enough have been answered to tell."""
        if payload != self.awaited:
            return None
        self.stop()
        # Nobody knows how much of a stall the pong spent on its way, so taking the stall off would not do.
        if self._stalls.total() == self._stalled:
            self._samples.append(self._stalls.clock.now() - self._sent_at)
        return low_percentile(self._samples) if len(self._samples) >= FEWEST_SAMPLES else None

    def stop(self) -> None:
        self.awaited = None
        self._stalls.unwatch(self)
