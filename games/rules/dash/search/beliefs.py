"""Where a sensible opponent puts their cards.

The engine bets on the late slots, so a few points here can open it to a trick. docs/bots.md says how to fit them.
"""

from collections import Counter

from games.engine.cards import RANKS, SUITS, Card
from games.rules.dash.events import SLOTS
from games.rules.dash.search.knowledge import SUREST, Knowledge

# fmt: off
# The weight of one card of each rank:
#                 A   2   3   4   5   6   7   8   9   T   J   Q   K   joker
EARLY_SLOT =    (10, 14, 14, 10, 14, 22, 22, 22, 22, 22, 16, 16, 16, 10)
SWITCHED_SLOT = (25,  4,  4,  1,  1,  2,  3,  4,  5,  7, 50, 50, 50, 15)
BY_SLOT = {
    5:          (55, 15, 15,  7,  8, 14, 26, 15, 20, 30, 15, 15, 15, 25),
    6:          (56, 12, 20,  3,  6, 12, 22, 15, 24, 37, 21, 21, 21, 14),
    7:          (37, 12, 29,  2,  4,  9, 20,  9, 16, 34, 32, 32, 32, 18),
    8:          (38, 11, 28,  2,  4,  8, 20,  5, 11, 31, 37, 37, 37, 26),
    9:          (36, 10, 25,  2,  4,  8, 24,  5, 12, 33, 36, 36, 36, 72),
    10:         ( 1,  1,  1,  1,  1,  1,  1,  1,  1,  1, 99, 99, 99,  1),
}
# fmt: on
# How much likelier a card that they were seen to pick up is to lie in a slot that they then switched.
HELD_WEIGHT = 4
# How often each of the first cards in their hand was kept for having their last card's suit, in 100.
KEPT_FOR_SUIT = (92, 70, 40)
# How often a slot's card was chosen from the other suits for that reason, in 100.
SAVES_SUIT = 85
# So a suit is likelier to be theirs the fewer of it their strip has shown: the weights for none, one, two and more.
SHOWN_OF_SUIT = (10, 4, 2, 1)


def slot_weights(known: Knowledge, slot: int) -> dict[Card, int]:
    """How likely each card is to lie in this face-down slot of the opponent's."""
    switched = slot in known.switched
    by_rank = SWITCHED_SLOT if switched and slot < SLOTS else BY_SLOT.get(slot, EARLY_SLOT)
    by_suit = _last_suits(known) if slot == SLOTS else {}
    boosts = dict.fromkeys(known.unseen, 1) | dict.fromkeys(known.held if switched else (), HELD_WEIGHT)
    return {card: by_rank[RANKS.find(card[0])] * by_suit.get(card[1], 1) * boost for card, boost in boosts.items()}


def _last_suits(known: Knowledge) -> dict[str, int]:
    """By their edges, which can bluff, and by their face-up cards, which hardly can."""
    shown = Counter(card[1] for card in known.their_strip[: known.turn] if card)
    weights = [n * SHOWN_OF_SUIT[min(shown[suit], 3)] for suit, n in zip(SUITS, known.suit_weights, strict=True)]
    return {suit: max(SUREST * weight // max(weights), 1) for suit, weight in zip(SUITS, weights, strict=True)}
