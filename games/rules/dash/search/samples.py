"""Guesses at the cards that a seat cannot see, and how its own possible positions fare against them."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.engine.cards import Card, Cards
from games.rules.dash.deal import DEALT
from games.rules.dash.events import SLOTS
from games.rules.dash.search.beliefs import KEPT_FOR_SUIT, SAVES_SUIT, slot_weights
from games.rules.dash.search.bits import BIT, SUIT, Bits, bits, columns, suit_of
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.rollouts import Finishes, Races, play_out
from games.rules.dash.search.strips import mixed_strips
from games.rules.dash.search.urn import Urn


class Position(NamedTuple):
    """One's own cards after a choice."""

    hand: Cards
    strip: Cards
    target: Card | None
    """None until it turns."""
    shown_suit: str = ""
    draws: bool = False


class Samples(NamedTuple):
    """The hidden cards, many times over. The last axis of each array runs over the samples."""

    known: Knowledge
    strip: Bits
    hand: Bits
    target: Bits
    pile: Bits

    def points(self, positions: Sequence[Position], span: slice = slice(None)) -> NDArray[np.int64]:
        """By position and sample: 2 for a win, 1 for no winner, 0 for a loss. All meet the same hidden cards."""
        return self.finishes(positions, span).points.reshape(len(positions), -1)

    def finishes(self, positions: Sequence[Position], span: slice = slice(None)) -> Finishes:
        """The first position's races, then the second's, and so on."""
        known, pile = self.known, self.pile[:, span]
        shape = (len(positions), pile.shape[1])

        def each(values: Iterable[int]) -> Bits:
            return np.fromiter(values, np.uint64)[:, None]

        strips = np.empty((SLOTS, 2, *shape), np.uint64)
        strips[:, 0] = columns(own.strip for own in positions)[:, :, None]
        strips[:, 1] = self.strip[:, None, span]
        hands, shown = np.empty((2, 2, *shape), np.uint64)
        hands[0] = each(bits(own.hand) for own in positions) | each(own.draws for own in positions) * pile[known.turn]
        hands[1] = self.hand[span]
        shown[0] = each(SUIT.get(own.shown_suit, 0) for own in positions)
        shown[1] = SUIT.get(known.shown_suits[1], 0)
        chosen = each(BIT[own.target] if own.target else 0 for own in positions)
        target = np.where(chosen, chosen, self.target[span])
        races = Races(
            known.turn,
            strips.reshape(SLOTS, 2, -1),
            hands.reshape(2, -1),
            shown.reshape(2, -1),
            target.ravel(),
            np.tile(pile, len(positions)),
            # An opponent's switches can be seen, and answered, when they come.
            guards=(True, False),
        )
        return play_out(races)


def sample(known: Knowledge, count: int, purpose: str) -> Samples:
    """The same knowledge and purpose give the same samples."""
    return _in_the_race(known, known.target, count, purpose) if known.target else _at_the_deal(known, count, purpose)


def _in_the_race(known: Knowledge, target: Card, count: int, purpose: str) -> Samples:
    urn, strip = Urn((purpose, known), count), np.empty((SLOTS, count), np.uint64)
    unseen = known.unseen
    for slot in range(SLOTS, 0, -1):
        card = known.their_strip[slot - 1]
        # Cards of their last card's suit are mostly kept in hand.
        others = None if slot == SLOTS else ~(suit_of(strip[-1]) * (urn.below(100, count) < SAVES_SUIT))
        strip[slot - 1] = BIT[card] if card else urn.deal(slot_weights(known, slot), others)
    hand, suit = ~urn.dealt & np.uint64(bits(known.held)), suit_of(strip[-1])
    # Each Target that they picked up cost them a card of their suit.
    for place in range(len(known.held), known.their_hand_size):
        kept = urn.below(100, count) < (*KEPT_FOR_SUIT, 0)[min(place, len(KEPT_FOR_SUIT))]
        hand |= urn.deal(dict.fromkeys(unseen, 1), np.where(kept, suit, ~suit))
    return Samples(known, strip, hand, np.full(count, BIT[target], np.uint64), urn.pile(unseen, known.turn))


def _at_the_deal(known: Knowledge, count: int, purpose: str) -> Samples:
    """The opponent lays from the engine's mixture, against which a strip gains nothing by a lucky guess."""
    rng, unseen = Random(repr((purpose, known))), known.unseen
    decks = [tuple(rng.sample(unseen, DEALT + SLOTS)) for _ in range(count)]
    strip = columns(next(mixed_strips(cards[:DEALT], rng)) for cards in decks)
    dealt, pile = np.split(columns(decks), [DEALT])
    return Samples(known, strip, np.bitwise_or.reduce(dealt) ^ np.bitwise_or.reduce(strip), pile[0], pile)
