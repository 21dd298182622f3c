"""How much of something may be held at once, by one address and by all."""

from collections import Counter


class Quota:
    def __init__(self, *, in_all: int, an_address: int) -> None:
        self.in_all, self.an_address = in_all, an_address
        self.held = self.refused = 0
        self._by_address: Counter[str] = Counter()

    def take(self, address: str, amount: int = 1) -> bool:
        if self.held + amount > self.in_all or self._by_address[address] + amount > self.an_address:
            self.refused += 1
            return False
        self.held += amount
        self._by_address[address] += amount
        return True

    def give_back(self, address: str, amount: int = 1) -> None:
        self.held -= amount
        self._by_address[address] -= amount
        if not self._by_address[address]:
            del self._by_address[address]
