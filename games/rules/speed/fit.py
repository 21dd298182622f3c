"""Which card may lie on which."""

from collections.abc import Iterable
from itertools import pairwise

from games.engine.cards import RANKS, Card, Cards, deck, is_joker


def _fits(card: Card, top: Card, doubles: bool) -> bool:
    if is_joker(card) or is_joker(top):
        return True
    gap = (RANKS.index(card[0]) - RANKS.index(top[0])) % len(RANKS)
    return gap in (1, len(RANKS) - 1) or (doubles and gap == 0)


# Worked out once, because every move asks this of every card in both hands.
_FITTING = {
    doubles: {top: frozenset(card for card in deck(True) if _fits(card, top, doubles)) for top in deck(True)}
    for doubles in (False, True)
}


def fits(card: Card, top: Card, doubles: bool) -> bool:
    return card in _FITTING[doubles][top]


def any_fits(cards: Iterable[Card | None], top: Card, doubles: bool) -> bool:
    return not _FITTING[doubles][top].isdisjoint(cards)


def run_fits(cards: Iterable[Card], top: Card, doubles: bool) -> bool:
    return all(fits(card, below, doubles) for below, card in pairwise((top, *cards)))


def longest_run(cards: Cards, top: Card, doubles: bool) -> Cards:
    """The most of these cards that can be laid on `top`, in the order to lay them."""
    best: Cards = ()
    for index, card in enumerate(cards):
        if len(best) < len(cards) and card in _FITTING[doubles][top]:
            run = (card, *longest_run(cards[:index] + cards[index + 1 :], card, doubles))
            best = max(best, run, key=len)
    return best
