"""How much of something may be held at once, by one address and by all."""

from collections import Counter
from contextlib import ExitStack

MIB = 1024 * 1024


class Quota:
    def __init__(self, *, in_all: int, an_address: int) -> None:
        self.in_all, self.an_address = in_all, an_address
        self.held = 0
        self._by_address: Counter[str] = Counter()

    def hold(self, until: ExitStack, address: str, amount: int = 1) -> bool:
        """Until the stack is closed. False, and nothing is held, if there is no room."""
        if self.held + amount > self.in_all or self._by_address[address] + amount > self.an_address:
            return False
        self._add(address, amount)
        until.callback(self._add, address, -amount)
        return True

    def _add(self, address: str, amount: int) -> None:
        self.held += amount
        self._by_address[address] += amount
        if not self._by_address[address]:
            del self._by_address[address]


class Body:
    """Counts a body against a quota as it arrives, in steps: it may come a byte at a time."""

    STEP = 16 * 1024

    def __init__(self, quota: Quota, until: ExitStack, address: str) -> None:
        self._quota, self._until, self._address = quota, until, address
        self.size = self._held = 0

    def grow(self, by: int) -> bool:
        self.size += by
        if self.size <= self._held:
            return True
        more = max(self.size - self._held, self.STEP)
        self._held += more
        return self._quota.hold(self._until, self._address, more)
