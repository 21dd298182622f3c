from itertools import combinations
from typing import Annotated

from msgspec import Meta

from games.engine.cards import Card, Cards, Pair
from games.engine.moves import Move
from games.rules.dash.events import SLOTS, EdgeKind, PartialStrip, Slot


class SetStrip(Move, frozen=True, tag="set_strip"):
    cards: Cards


class Arrange(Move, frozen=True, tag="arrange"):
    cards: Annotated[PartialStrip, Meta(min_length=SLOTS, max_length=SLOTS)]


class TakeEdge(Move, frozen=True, tag="edge"):
    turn: int
    kind: EdgeKind
    slot: Slot | None = None
    slots: Pair[Slot] | None = None
    card: Card | None = None


def every_edge(turn: int, hand: Cards) -> list[TakeEdge]:
    """The plainest first."""
    slots = range(1, SLOTS + 1)
    return [
        TakeEdge(turn, "draw"),
        *(TakeEdge(turn, "target", card=card) for card in hand),
        *(TakeEdge(turn, "from_hand", slot=slot, card=card) for slot in slots for card in hand),
        *(TakeEdge(turn, "in_strip", slots=pair) for pair in combinations(slots, 2)),
    ]
