"""Cards as bits of a 64-bit number, so that numpy can play thousands of races at once. A set of cards is their sum."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from games.engine.cards import SUITS, Card, deck
from games.rules.dash.compare import is_face

Bits: TypeAlias = NDArray[np.uint64]

CARDS = deck(jokers=True)
BIT = {card: 1 << number for number, card in enumerate(CARDS)}


def bits(cards: Iterable[Card]) -> int:
    return sum(BIT[card] for card in set(cards))


# A joker has no suit.
SUIT = {suit: bits(card for card in CARDS if card[1] == suit) for suit in SUITS}
FACES = bits(filter(is_face, CARDS))

_SUIT_OF = np.array([SUIT.get(card[1], 0) for card in CARDS], np.uint64)


def columns(rows: Iterable[Iterable[Card]]) -> Bits:
    """By place and row."""
    return np.array([[BIT[card] for card in row] for row in rows], np.uint64).T.copy()


def number(card: Bits) -> NDArray[np.intp]:
    """Each single card's place in CARDS."""
    return np.bitwise_count(card - 1).astype(np.intp)


def suit_of(card: Bits) -> Bits:
    """For each single card, all cards of its suit."""
    return _SUIT_OF.take(number(card))


def any_one(cards: Bits) -> Bits:
    """One card of each set, or none of an empty one."""
    return cards & (~cards + 1)
