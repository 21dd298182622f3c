"""Where a sensible opponent puts their cards.

The late slots are close to the engine's own mixture, and were then moved until no simple plan stood out. The engine
bets on them, so a few points here can open it to a trick: run `python -m tests.bench.dash plans` after any change.
"""

from games.engine.cards import RANKS, SUITS, Card
from games.rules.dash.events import SLOTS
from games.rules.dash.search.knowledge import Knowledge

# fmt: off
# The weight of one card of each rank:
#                 A   2   3   4   5   6   7   8   9   T   J   Q   K   joker
EARLY_SLOT =    (10, 14, 14, 10, 14, 22, 22, 22, 22, 22, 16, 16, 16, 10)
SWITCHED_SLOT = (25,  4,  4,  1,  1,  2,  3,  4,  5,  7, 50, 50, 50, 15)
BY_SLOT = {
    5:          (55, 15, 15,  7,  8, 14, 26, 15, 20, 30, 15, 15, 15, 25),
    6:          (55, 15, 15,  7,  8, 14, 26,  9, 12, 19, 23, 23, 23, 20),
    7:          (38, 18, 18,  4,  4,  8, 14,  9, 11, 18, 37, 37, 37, 30),
    8:          (38, 19, 19,  3,  4,  7, 13,  9, 12, 19, 36, 36, 36, 35),
    9:          (45, 16, 16,  4,  4,  8, 14,  9, 12, 19, 34, 34, 34, 35),
    10:         ( 1,  1,  1,  1,  1,  1,  1,  1,  1,  1, 99, 99, 99,  1),
}
# fmt: on
# How much likelier a card that they were seen to pick up is to lie in a slot that they then switched.
HELD_WEIGHT = 4
# How often each of the first cards in their hand was kept for having their last card's suit, in 100.
KEPT_FOR_SUIT = (92, 70, 40)
# How often a slot's card was chosen from the other suits for that reason, in 100.
SAVES_SUIT = 65


def slot_weights(known: Knowledge, slot: int) -> dict[Card, int]:
    """How likely each card is to lie in this face-down slot of the opponent's."""
    switched = slot in known.switched
    by_rank = SWITCHED_SLOT if switched and slot < SLOTS else BY_SLOT.get(slot, EARLY_SLOT)
    by_suit = dict(zip(SUITS, known.suit_weights, strict=True)) if slot == SLOTS else {}
    boosts = dict.fromkeys(known.unseen, 1) | dict.fromkeys(known.held if switched else (), HELD_WEIGHT)
    return {card: by_rank[RANKS.find(card[0])] * by_suit.get(card[1], 1) * boost for card, boost in boosts.items()}
