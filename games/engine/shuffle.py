"""The shuffle that anybody can check once the seed is published."""

from collections.abc import Callable, Iterable
from functools import partial
from hashlib import sha256
from typing import TypeAlias

from games.engine.cards import Card, Cards, Pair

# Given a match's nth shuffle (0 is the deal) and the cards, returns them in their new order.
Shuffle: TypeAlias = Callable[[int, Iterable[Card]], Cards]
# The same, before the players' nonces are known.
Dealer: TypeAlias = Callable[[Pair[str], int, Iterable[Card]], Cards]


def commitment(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def shuffled(seed: str, nonces: Pair[str], number: int, cards: Iterable[Card]) -> Cards:
    prefix = f"{seed}:{nonces[0]}:{nonces[1]}:{number}:"
    return tuple(sorted(cards, key=lambda card: sha256((prefix + card).encode()).hexdigest()))


def dealer(seed: str) -> Dealer:
    return partial(shuffled, seed)
