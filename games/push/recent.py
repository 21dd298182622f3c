"""What this process has lately passed to pages, for a page that was being drawn and had no socket yet."""

import secrets
import time
from collections import deque
from collections.abc import Collection
from itertools import takewhile

from games.push import cluster
from games.push.messages import Frame, Message, Redrawn

KEPT_MS = 20_000
KEPT_MESSAGES = 5_000
EVERY_PAGE = "pages"


class Recent:
    """Any thread may take a mark or note a loss. Call the rest on the event loop."""

    def __init__(self) -> None:
        self._name, self._began = secrets.token_hex(6), time.monotonic()
        self._kept: deque[tuple[int, str, Message]] = deque()
        self._lost_at = -1

    def mark(self) -> str:
        """This moment. Taken before a page reads anything, it comes before every change that the page lacks."""
        return f"{self._name}-{self._now()}"

    def note(self, topic: str, message: Message) -> None:
        if topic == cluster.MISSED:
            self.note_loss()
        # Other shared regions are drawn by tickers, which come round to a new page by themselves.
        elif isinstance(message, Frame) or (isinstance(message, Redrawn) and topic == EVERY_PAGE):
            self._kept.append((now := self._now(), topic, message))
            while len(self._kept) > KEPT_MESSAGES or self._kept[0][0] < now - KEPT_MS:
                self._lost_at = max(self._lost_at, self._kept.popleft()[0])

    def note_loss(self) -> None:
        """Something was published that cannot be noted."""
        self._lost_at = self._now()

    def since(self, mark: str, topics: Collection[str]) -> list[Message] | None:
        """Oldest first. None if that cannot be told, as for a mark that is old or another process's."""
        name, _, ms = mark.partition("-")
        if name != self._name or not ms.isdecimal() or len(ms) > 20:
            return None
        marked_at, now = int(ms), self._now()
        if not max(self._lost_at, now - KEPT_MS) < marked_at <= now:
            return None
        later = takewhile(lambda kept: kept[0] >= marked_at, reversed(self._kept))
        return [message for _, topic, message in later if topic in topics][::-1]

    def _now(self) -> int:
        return int((time.monotonic() - self._began) * 1000)
