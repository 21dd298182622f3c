"""The engine's strips. Any fixed way of laying the late slots can be countered, so it draws each from a mixture."""

from collections.abc import Callable, Iterator
from itertools import compress
from random import Random

from games.engine.cards import RANKS, Cards, deck, is_joker, without
from games.rules.dash.compare import compare, is_face
from games.rules.dash.events import SLOTS
from games.rules.dash.odds import strength
from games.rules.dash.search import mixture

# Face, Ace, number and joker, with their ranks.
KINDS = {"F": "JQK", "A": "A", "N": "23456789T", "X": "X"}
# Earlier slots hardly matter, and get the best of what is left.
MIXED_SLOTS = range(SLOTS - 1, 3, -1)
# Hand cards of the last card's suit, each of which can turn the Target to it once: these at least, and if they can be
# spared, these.
NEEDED_SPARES, WANTED_SPARES = 2, 3

# How often a late slot meets one card of each rank, in 1,000. High, middle and low numbers beat one another in a ring,
# and weigh the same here, so which of them is best follows from the hand, which the opponent cannot see.
_MET = dict(zip(f"{RANKS}X", (35, 11, 26, 0, 3, 9, 25, 3, 9, 25, 36, 36, 36, 0), strict=True))
# By card and opposing card: the edges that it gains or gives away there.
_GAINS = {
    card: {other: _MET[other[0]] * {0: 1, 1: -1, None: 0}[compare(card, other).winner] for other in deck(True)}
    for card in deck(True)
}
_TOTALS = {card: sum(gains.values()) for card, gains in _GAINS.items()}
# What a card that could be one more spare is worth in hand, on the same scale.
_AS_SPARE = 30


class Layout:
    """One hand's ways of making a strip. They all end in a face of its longest suit."""

    def __init__(self, hand: Cards) -> None:
        self._cards = sorted(hand, key=lambda card: (not is_joker(card), strength(card), card))
        faces = [card for card in self._cards if is_face(card)]
        self._last = max(faces, key=lambda face: sum(card[1] == face[1] for card in hand), default=self._cards[0])
        suited = [card for card in self._cards if card[1] == self._last[1] and card != self._last]
        # The opponent cannot lay what this hand holds.
        worth = {card: _TOTALS[card] - sum(map(_GAINS[card].__getitem__, hand)) for card in hand}
        self._suited = sorted(suited, key=lambda card: (card[0] in "AJQK", worth[card]))
        free = without(self._cards, (self._last, *self._suited[:NEEDED_SPARES]))
        ranked = sorted(free, key=lambda card: _AS_SPARE * (card in suited) - worth[card])
        # Any card stands in for a kind that has run out.
        self._wanted = {kind: [card for card in ranked if card[0] in ranks] + ranked for kind, ranks in KINDS.items()}
        self._counts = {kind: sum(card[0] in KINDS[kind] for card in free) for kind in "FAX"}

    def left(self, begun: str) -> str:
        """The scarce kinds that remain once these are laid, such as "FFA"."""
        faces, aces, jokers = (count - begun.count(kind) for kind, count in self._counts.items())
        return "F" * min(faces, 3) + "A" * min(aces, 2) + "X" * min(jokers, 1)

    def pattern(self, choose: Callable[[int, str], str], begun: str = "") -> str:
        """A kind for each of MIXED_SLOTS, chosen from the slot and what is left."""
        for slot in MIXED_SLOTS[len(begun) :]:
            begun += choose(slot, self.left(begun))
        return begun

    def strip(self, pattern: str) -> Cards:
        late = [self._last]
        for kind in pattern:
            late.append(next(card for card in self._wanted[kind] if card not in late))
        placed = {*late, *[card for card in self._suited if card not in late][:WANTED_SPARES]}
        return (*[card for card in self._cards if card not in placed], *reversed(late))[-SLOTS:]


def mixed_strips(hand: Cards, jokers: bool, rng: Random) -> Iterator[Cards]:
    def choose(slot: int, left: str) -> str:
        return rng.choices(list(KINDS), _shares(jokers, slot, left))[0]

    layout = Layout(hand)
    while True:
        yield layout.strip(layout.pattern(choose))


def suggested_strip(hand: Cards, jokers: bool) -> Cards:
    """Seeded by the hand, which the opponent cannot see, so that every process and tab suggests the same."""
    return next(mixed_strips(hand, jokers, Random("".join(sorted(hand)))))


def is_in_mixture(hand: Cards, strip: Cards, jokers: bool) -> bool:
    """Whether the engine might lay this strip, whatever the order of its earliest slots."""
    layout, patterns = Layout(hand), [""]
    for slot in MIXED_SLOTS:
        patterns = [
            begun + kind
            for begun in patterns
            for kind in compress(KINDS, _shares(jokers, slot, layout.left(begun)))
            if layout.strip(begun + kind)[slot - 1 :] == strip[slot - 1 :]
        ]
    return any(set(layout.strip(pattern)) == set(strip) for pattern in patterns)


def _shares(jokers: bool, slot: int, left: str) -> list[int]:
    return mixture.SHARES[jokers][left][MIXED_SLOTS.index(slot)]
