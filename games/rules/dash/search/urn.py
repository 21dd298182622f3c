"""Random cards for many samples at once."""

from collections.abc import Iterable, Mapping
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from games.engine.cards import Card
from games.rules.dash.events import SLOTS
from games.rules.dash.search.bits import BIT, Bits, bits


class Urn:
    """Deals one card at a time into each of many samples, never the same card twice into one."""

    def __init__(self, known: object, count: int) -> None:
        # A bit generator's stream, unlike those of numpy's distributions, is the same in every version.
        self._random = np.random.PCG64(int.from_bytes(sha256(repr(known).encode()).digest()))
        self.count = count
        self.dealt = np.zeros(count, np.uint64)

    def below(self, limit: int, count: int) -> NDArray[np.intp]:
        return ((self._random.random_raw(count) >> 32) * limit >> 32).astype(np.intp)

    def deal(self, weights: Mapping[Card, int], within: Bits | None = None) -> Bits:
        """By these weights. `within` narrows each sample's choice, as long as that leaves it a card."""
        balls = np.array([BIT[card] for card in weights], np.uint64).repeat(list(weights.values()))
        free = ~self.dealt & np.uint64(bits(weights))
        if within is not None:
            free = np.where(free & within, free & within, free)
        cards, waiting = np.zeros(self.count, np.uint64), np.flatnonzero(free)
        while len(waiting):
            # Several tries each once few are waiting, since a round costs more than a try.
            tries = self.count // len(waiting)
            drawn = balls.take(self.below(len(balls), tries * len(waiting))).reshape(tries, -1) & free.take(waiting)
            cards[waiting] = drawn[(drawn != 0).argmax(0), np.arange(len(waiting))] if tries > 1 else drawn[0]
            waiting = waiting[cards.take(waiting) == 0]
        self.dealt |= cards
        return cards

    def pile(self, cards: Iterable[Card], turn: int) -> Bits:
        """For `Races.pile`, from this turn on."""
        pile, evenly = np.zeros((SLOTS, self.count), np.uint64), dict.fromkeys(cards, 1)
        for later in range(turn, SLOTS):
            pile[later] = self.deal(evenly)
        return pile
