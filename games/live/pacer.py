"""Sends a crowd its frames a few at a time, so that moves get their turn on the event loop in between."""

import asyncio
from collections import deque
from collections.abc import Callable

AT_ONCE = 4
# On a server that is falling behind, each turn sends this share of what waits, so that it cannot pile up.
SHARE = 1 / 200


class Pacer:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[str], None], str]] = deque()

    def send(self, push: Callable[[str], None], frame: str) -> None:
        """In the order of the calls."""
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._send_some)
        self._waiting.append((push, frame))

    def _send_some(self) -> None:
        for _ in range(min(len(self._waiting), AT_ONCE + int(len(self._waiting) * SHARE))):
            push, frame = self._waiting.popleft()
            push(frame)
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._send_some)
