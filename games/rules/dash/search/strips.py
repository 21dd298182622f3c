"""The engine's strips. Any fixed way of laying the late slots can be countered, so it draws each from a mixture."""

from collections import Counter
from collections.abc import Iterator
from math import exp
from operator import mul
from random import Random
from typing import NamedTuple

from games.engine.cards import RANKS, Card, Cards, deck, is_joker, without
from games.rules.dash.compare import compare, is_face
from games.rules.dash.deal import DEALT
from games.rules.dash.events import SLOTS
from games.rules.dash.odds import strength
from games.rules.dash.search.mixture import BY_RANK, BY_TRAIT

# Earlier slots hardly matter, and get the best of what is left.
MIXED_SLOTS = range(SLOTS - 1, 4, -1)
# Hand cards of the last card's suit, each of which can turn the Target to it once: these at least, and if they can be
# spared, these.
NEEDED_SPARES, WANTED_SPARES = 2, 3
# A card is e times less likely for each unit that it is behind the best. One that is this far behind is never laid.
REACH = 3.2
# Each rank's place in a row of BY_RANK. Faces are all alike.
COLUMN = dict(zip(f"{RANKS}X", (*range(10), 10, 10, 10, 11), strict=True))
# By the columns of Aces, faces and jokers: how many a hand usually has to lay.
_USUAL = {COLUMN["A"]: 1, COLUMN["K"]: 2, COLUMN["X"]: 1}

# How often a late slot meets one card of each rank, in 1,000. High, middle and low numbers beat one another in a ring,
# and weigh the same here, so which of them is best follows from the hand, which the opponent cannot see.
_MET = dict(zip(f"{RANKS}X", (35, 11, 26, 0, 3, 9, 25, 3, 9, 25, 36, 36, 36, 0), strict=True))
# By card and opposing card: the edges that it gains or gives away there.
_GAINS = {
    card: {other: _MET[other[0]] * {0: 1, 1: -1, None: 0}[compare(card, other).winner] for other in deck(True)}
    for card in deck(True)
}
_USUAL_GAINS = {card: sum(gains.values()) * DEALT / len(deck(False)) for card, gains in _GAINS.items()}


class Traits(NamedTuple):
    """What speaks for or against laying a card, besides its rank. Each is near 1 when it is marked."""

    plentiful: float
    """For an Ace, a face or a joker: how many more than usual are left."""
    third_spare: float
    unopposed: float
    """For any card but a face: how much it gains by the cards that this hand holds, and so cannot meet."""
    unopposed_face: float
    long_suit: float
    """For a face: how many more than usual this hand holds of its suit, whose numbers beat it."""


class Layout:
    """One hand's ways of making a strip. They all end in a face of its longest suit, and grow backwards from it."""

    def __init__(self, hand: Cards) -> None:
        self._cards = sorted(hand, key=lambda card: (not is_joker(card), strength(card), card))
        lengths = Counter(card[1] for card in hand)
        self.last = max(filter(is_face, self._cards), key=lambda face: lengths[face[1]], default=self._cards[0])
        self._suited = [card for card in self._cards if card[1] == self.last[1] and card != self.last]
        self._lasting = {}
        for card in hand:
            gain = (_USUAL_GAINS[card] - sum(map(_GAINS[card].__getitem__, hand))) / 50
            length = 0 if card in self._suited else (lengths[card[1]] - 3) / 2
            self._lasting[card] = (0, gain, length) if is_face(card) else (gain, 0, 0)

    def choices(self, late: Cards) -> dict[Card, Traits]:
        """For the slot before these cards."""
        spares = without(self._suited, late)
        free = without(self._cards, late if len(spares) > NEEDED_SPARES else (*late, *spares))
        left = Counter(COLUMN[card[0]] for card in self._cards if card not in late)
        plenty = {column: (min(left[column], 4) - usual) / 2 for column, usual in _USUAL.items()}
        thirds = spares if len(spares) == WANTED_SPARES else ()
        return {card: Traits(plenty.get(COLUMN[card[0]], 0), card in thirds, *self._lasting[card]) for card in free}

    def odds(self, late: Cards) -> dict[Card, float]:
        """Of each card that may be laid in the slot before these."""
        by_rank, by_trait = BY_RANK[SLOTS - len(late)], BY_TRAIT[SLOTS - len(late)]
        scores = {
            card: by_rank[COLUMN[card[0]]] + sum(map(mul, by_trait, traits))
            for card, traits in self.choices(late).items()
        }
        best = max(scores.values())
        return {card: exp(score - best) for card, score in scores.items() if best - score < REACH}

    def strip(self, late: Cards) -> Cards:
        placed = (*late, *without(self._suited, late)[:WANTED_SPARES])
        return (*without(self._cards, placed), *late)[-SLOTS:]


def mixed_strips(hand: Cards, rng: Random) -> Iterator[Cards]:
    layout = Layout(hand)
    while True:
        late: Cards = (layout.last,)
        for _ in MIXED_SLOTS:
            odds = layout.odds(late)
            late = (*rng.choices(list(odds), list(odds.values())), *late)
        yield layout.strip(late)


def suggested_strip(hand: Cards) -> Cards:
    """Seeded by the hand, which the opponent cannot see, so that every process and tab suggests the same."""
    return next(mixed_strips(hand, Random("".join(sorted(hand)))))


def is_in_mixture(hand: Cards, strip: Cards) -> bool:
    """Whether the engine might lay this strip, whatever the order of its earliest slots."""
    layout = Layout(hand)
    return (
        strip[-1] == layout.last
        and all(strip[slot - 1] in layout.odds(strip[slot:]) for slot in MIXED_SLOTS)
        and set(strip) == set(layout.strip(strip[MIXED_SLOTS[-1] - 1 :]))
    )
