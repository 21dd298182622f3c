from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from games.engine.cards import Card, Cards, Pair, Seat
from games.engine.events import CardEvent, Deal, Event, PlayerEvent

SLOTS = 10

Slot: TypeAlias = Annotated[int, Meta(ge=1, le=SLOTS)]
EdgeKind: TypeAlias = Literal["from_hand", "in_strip", "target", "draw"]
# A strip in which some slots are still empty, or not to be seen.
PartialStrip: TypeAlias = tuple[Card | None, ...]


class Dealt(Deal, frozen=True, tag="dealt"):
    hands: Pair[Cards]
    target: Card
    pile: Cards


class Arranged(Event, frozen=True, tag="arranged"):
    """A strip in the making. It is what the clock lays if time runs out."""

    seat: Seat
    cards: PartialStrip


class StripSet(PlayerEvent, frozen=True, tag="strip_set"):
    cards: Cards


class Revealed(CardEvent, frozen=True, tag="revealed"):
    turn: int
    cards: Pair[Card]
    winner: Seat | None


class TargetReplaced(CardEvent, frozen=True, tag="target_replaced"):
    card: Card


class EdgeTaken(PlayerEvent, frozen=True, tag="edge_taken"):
    kind: EdgeKind
    slot: Slot | None = None
    slots: Pair[Slot] | None = None
    card: Card | None = None


EVENTS = (Dealt, Arranged, StripSet, Revealed, TargetReplaced, EdgeTaken)
