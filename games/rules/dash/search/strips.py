"""The engine's strips. Any fixed way of laying the late slots can be countered, so it draws each from a mixture."""

from collections.abc import Callable, Iterator
from random import Random

from games.engine.cards import Card, Cards, is_joker, without
from games.rules.dash.compare import is_face
from games.rules.dash.events import SLOTS
from games.rules.dash.odds import strength
from games.rules.dash.search import mixture

# Face, Ace, high, middle and low number, and joker: each kind's ranks, the most wanted first.
KINDS = {"F": "KQJ", "A": "A", "H": "T98", "M": "7654", "L": "32", "X": "X"}
# Earlier slots hardly matter, and get the best of what is left.
MIXED_SLOTS = range(SLOTS - 1, 3, -1)
# Hand cards of the last card's suit, each of which can turn the Target to it once: these at least, and if they can be
# spared, these.
NEEDED_SPARES, WANTED_SPARES = 2, 3

_STAND_INS = "T98765432AKQJX"


class Layout:
    """One hand's ways of making a strip. They all end in a face of its longest suit."""

    def __init__(self, hand: Cards) -> None:
        self._cards = sorted(hand, key=lambda card: (not is_joker(card), strength(card), card))
        faces = [card for card in self._cards if is_face(card)]
        self._last = max(faces, key=lambda face: sum(card[1] == face[1] for card in hand), default=self._cards[0])
        suited = [card for card in self._cards if card[1] == self._last[1] and card != self._last]
        self._suited = sorted(suited, key=lambda card: card[0] in "AJQK")
        free = without(self._cards, (self._last, *self._suited[:NEEDED_SPARES]))
        self._wanted = {kind: sorted(free, key=lambda card: self._want(card, ranks)) for kind, ranks in KINDS.items()}
        self._counts = {kind: sum(card[0] in KINDS[kind] for card in free) for kind in "FAX"}

    def pattern(self, choose: Callable[[int, str], str], begun: str = "") -> str:
        """A kind for each of MIXED_SLOTS. `choose` gets the slot, and the scarce kinds that are left, such as "FFA"."""
        for slot in MIXED_SLOTS[len(begun) :]:
            faces, aces, jokers = (count - begun.count(kind) for kind, count in self._counts.items())
            begun += choose(slot, "F" * min(faces, 3) + "A" * min(aces, 2) + "X" * min(jokers, 1))
        return begun

    def strip(self, pattern: str) -> Cards:
        late = [self._last]
        for kind in pattern:
            late.append(next(card for card in self._wanted[kind] if card not in late))
        placed = {*late, *[card for card in self._suited if card not in late][:WANTED_SPARES]}
        return (*[card for card in self._cards if card not in placed], *reversed(late))[-SLOTS:]

    def _want(self, card: Card, ranks: str) -> tuple[bool, bool, int]:
        """Lowest first. A number stands in for a kind that has run out."""
        if card[0] in ranks:
            return False, card in self._suited, ranks.index(card[0])
        return True, card[0] in "AKQJX", _STAND_INS.index(card[0])


def mixed_strips(hand: Cards, jokers: bool, rng: Random) -> Iterator[Cards]:
    def choose(slot: int, left: str) -> str:
        return rng.choices(list(KINDS), mixture.SHARES[jokers][left][MIXED_SLOTS.index(slot)])[0]

    layout = Layout(hand)
    while True:
        yield layout.strip(layout.pattern(choose))


def suggested_strip(hand: Cards, jokers: bool) -> Cards:
    """Seeded by the hand, which the opponent cannot see, so that every process and tab suggests the same."""
    return next(mixed_strips(hand, jokers, Random("".join(sorted(hand)))))
