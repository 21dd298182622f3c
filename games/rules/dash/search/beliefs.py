"""Where a sensible opponent puts their cards.

These are broad on purpose. An engine that expects its own mixture bets on it, and loses to anybody who lays otherwise.
"""

from games.engine.cards import RANKS, SUITS, Card, Cards
from games.rules.dash.events import LATE, SLOTS
from games.rules.dash.search.knowledge import Knowledge

# fmt: off
# The weight of one card of each rank:
#                A   2   3   4   5   6   7   8   9   T   J   Q   K   joker
EARLY_SLOT =    (10, 14, 14, 10, 14, 22, 22, 22, 22, 22, 16, 16, 16, 10)
LATE_SLOT =     (45, 10, 10,  4,  5,  8, 12, 10, 14, 20, 35, 35, 35, 20)
SWITCHED_SLOT = (25,  4,  4,  1,  1,  2,  3,  4,  5,  7, 50, 50, 50, 15)
LAST_SLOT =     ( 1,  1,  1,  1,  1,  1,  1,  1,  1,  1, 99, 99, 99,  1)
# fmt: on
# How much likelier a card that they were seen to pick up is to lie in a slot that they then switched.
HELD_WEIGHT = 4
# How often each of the first cards in their hand was kept for having their last card's suit, in 100.
KEPT_FOR_SUIT = (92, 70, 40)


def slot_weights(known: Knowledge, slot: int, unseen: Cards) -> dict[Card, int]:
    """How likely each card is to lie in this face-down slot of the opponent's."""
    switched = slot in known.switched
    by_rank, by_suit = SWITCHED_SLOT if switched else LATE_SLOT if slot >= LATE - 1 else EARLY_SLOT, {}
    if slot == SLOTS:
        by_rank, by_suit = LAST_SLOT, dict(zip(SUITS, known.suit_weights, strict=True))
    boosts = dict.fromkeys(unseen, 1) | dict.fromkeys(known.held if switched else (), HELD_WEIGHT)
    return {card: by_rank[RANKS.find(card[0])] * by_suit.get(card[1], 1) * boost for card, boost in boosts.items()}
