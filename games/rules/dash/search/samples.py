"""Guesses at the cards that a seat cannot see, and how its own possible positions fare against them."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.engine.cards import Card, Cards, deck, without
from games.rules.dash.events import SLOTS
from games.rules.dash.search.beliefs import KEPT_FOR_SUIT, slot_weights
from games.rules.dash.search.bits import BIT, SUIT, Bits, bits, suit_of
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.rollouts import Races, play_out


class Position(NamedTuple):
    """One's own cards after a choice."""

    hand: Cards
    strip: Cards
    target: Card | None
    """None until it turns."""
    shown_suit: str = ""
    draws: bool = False


class Dealer:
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
        urn = np.array([BIT[card] for card in weights], np.uint64).repeat(list(weights.values()))
        free = ~self.dealt & np.uint64(bits(weights))
        if within is not None:
            free = np.where(free & within, free & within, free)
        cards, waiting = np.zeros(self.count, np.uint64), np.flatnonzero(free)
        while len(waiting):
            # Several tries each once few are waiting, since a round costs more than a try.
            tries = self.count // len(waiting)
            drawn = urn.take(self.below(len(urn), tries * len(waiting))).reshape(tries, -1) & free.take(waiting)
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


class Samples:
    """The hidden cards, many times over, as a sensible opponent might hold them."""

    def __init__(self, known: Knowledge, count: int, purpose: str) -> None:
        self._known, dealer = known, Dealer((purpose, known), count)
        placed = (*known.hand, *known.strip, known.target, *known.their_strip, *known.buried, *known.held)
        unseen = without(deck(known.jokers), placed)
        evenly = dict.fromkeys(unseen, 1)
        self.strip = np.empty((SLOTS, count), np.uint64)
        for slot in range(SLOTS, 0, -1):
            card = known.their_strip[slot - 1]
            self.strip[slot - 1] = BIT[card] if card else dealer.deal(slot_weights(known, slot, unseen))
        self.hand = ~dealer.dealt & np.uint64(bits(known.held))
        suit = suit_of(self.strip[-1])
        # Each Target that they picked up cost them a card of their suit.
        for place in range(len(known.held), known.their_hand_size):
            kept = dealer.below(100, count) < (*KEPT_FOR_SUIT, 0)[min(place, len(KEPT_FOR_SUIT))]
            self.hand |= dealer.deal(evenly, np.where(kept, suit, ~suit))
        self.target = np.full(count, BIT[known.target], np.uint64) if known.target else dealer.deal(evenly)
        self.pile = dealer.pile(unseen, known.turn)

    def points(self, positions: Sequence[Position], span: slice = slice(None)) -> NDArray[np.int64]:
        """By position and sample: 2 for a win, 1 for no winner, 0 for a loss. All meet the same hidden cards."""
        known, pile = self._known, self.pile[:, span]
        shape = (len(positions), pile.shape[1])

        def each(values: Iterable[int]) -> Bits:
            return np.fromiter(values, np.uint64)[:, None]

        strips = np.empty((SLOTS, 2, *shape), np.uint64)
        strips[:, 0] = np.array([[BIT[card] for card in own.strip] for own in positions], np.uint64).T[:, :, None]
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
        )
        return play_out(races).points.reshape(shape)
