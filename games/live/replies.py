"""A pong can be held back, to seem distant. But nobody replies to anything sooner than their true round trip.

A reply is a page's echo, or a play that names a card which had only just been shown. Times are in milliseconds.
"""

import json
import secrets

from games.engine.referee import PING_STEP
from games.live.clock import Clock

# A connection's quickest trip may be this much quicker than its usual one.
JITTER = 20
# A connection can get worse, so a reply proves nothing for ever.
COUNTS_FOR = 25_000
ECHO_EVERY = 10_000
# A round trip that has changed is logged again no sooner than this, unless it has fallen by a quarter.
PING_EVERY = 5_000


class Replies:
    """One seat's."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._quickest: int | None = None
        self._at = 0

    def add(self, ms: int) -> None:
        if self._quickest is None or ms <= self._quickest or self._clock.now() - self._at > COUNTS_FOR / 2:
            self._quickest, self._at = ms, self._clock.now()

    def limit(self, round_trip: int) -> int:
        """What the pongs say, unless a reply has shown that to be untrue."""
        if self._quickest is None or self._clock.now() - self._at > COUNTS_FOR:
            return round_trip
        return self._quickest if self._quickest < round_trip - JITTER else round_trip


class RoundTrip:
    """What the log is told of one seat's."""

    def __init__(self, clock: Clock) -> None:
        self.replies = Replies(clock)
        self._noted_at, self._noted = -PING_EVERY, 0

    def to_log(self, claimed: int, logged: int | None, now: int) -> int | None:
        ms = self.replies.limit(claimed)
        changed = logged is None or abs(ms - logged) >= PING_STEP
        if not changed or (now - self._noted_at < PING_EVERY and ms >= self._noted * 3 / 4):
            return None
        self._noted_at, self._noted = now, ms
        return ms


class Echoes:
    """One socket's. Its page sends each of these frames back as it came, among the moves."""

    START = '{"type":"echo"'

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._awaited: str | None = None
        self._sent_at = clock.now() - ECHO_EVERY

    def frame(self, round_trip: int) -> str | None:
        """The next to send, if it is time and the pongs claim enough to matter."""
        if round_trip <= JITTER or self._clock.now() - self._sent_at < ECHO_EVERY:
            return None
        self._awaited = json.dumps({"type": "echo", "token": secrets.token_hex(8)}, separators=(",", ":"))
        self._sent_at = self._clock.now()
        return self._awaited

    def answer(self, text: str) -> int | None:
        """How long it took, if it is the one awaited."""
        if text != self._awaited:
            return None
        self._awaited = None
        return self._clock.now() - self._sent_at
