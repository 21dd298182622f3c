"""Sends a match's entries only to the other processes that hold its table. `presence` says which those are."""

import time
from collections.abc import Callable

from games.push.messages import EntriesStored, Message

# Far longer than word of a new holder takes to arrive. If it takes longer still, that process's sweep has caught up.
KEEP_LATEST_FOR = 5.0


class Holders:
    def __init__(self, send_to: Callable[[str, str, Message], None]) -> None:
        self._send_to = send_to
        self._processes: dict[str, set[str]] = {}
        # By topic: when this process last stored something, and what.
        self._latest: dict[str, tuple[float, EntriesStored]] = {}

    def of(self, topic: str) -> set[str]:
        return self._processes.get(topic, set())

    def send(self, topic: str, message: EntriesStored) -> None:
        for process in self.of(topic):
            self._send_to(process, topic, message)
        # A view's thread may report its entries after the table has stored later ones.
        _, before = self._latest.get(topic, (0, message))
        self._latest[topic] = time.monotonic(), max(message, before, key=lambda stored: stored.entries[-1]["seq"])

    def add(self, topic: str, process: str) -> None:
        """It may have read the log before our latest write. A table that is sent entries past a gap reads it again."""
        self._processes.setdefault(topic, set()).add(process)
        if latest := self._latest.get(topic):
            self._send_to(process, topic, latest[1])

    def remove(self, topic: str, process: str) -> None:
        self.of(topic).discard(process)
        if not self.of(topic):
            self._processes.pop(topic, None)

    def forget_old_entries(self) -> None:
        since = time.monotonic() - KEEP_LATEST_FOR
        self._latest = {topic: latest for topic, latest in self._latest.items() if latest[0] > since}
