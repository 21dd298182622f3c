from typing import Annotated, TypeAlias

from msgspec import Meta

from games.engine.cards import Card, Cards, Pair, Seat
from games.engine.events import CardEvent, Deal, Event, PlayerEvent

Pile: TypeAlias = Annotated[int, Meta(ge=0, le=1)]
Batch: TypeAlias = Annotated[Cards, Meta(min_length=1, max_length=5)]


class Dealt(Deal, frozen=True, tag="dealt"):
    hands: Pair[Cards]
    reserves: Pair[Cards]
    sides: Pair[Cards]
    centre: Pair[Cards]


class Played(PlayerEvent, frozen=True, tag="played"):
    pile: Pile
    cards: Batch


class Drew(PlayerEvent, frozen=True, tag="drew"):
    cards: Cards


class Flipped(CardEvent, frozen=True, tag="flipped"):
    cards: Pair[Card]


class Reshuffled(CardEvent, frozen=True, tag="reshuffled"):
    centre: Pair[Cards]
    sides: Pair[Cards]


class Beaten(Event, frozen=True, tag="beaten"):
    seat: Seat
    pile: Pile
    cards: Batch
    onto: Card
    late_by: Annotated[int, Meta(ge=0)]


class Misplayed(Event, frozen=True, tag="misplayed"):
    seat: Seat
    pile: Pile
    cards: Batch
    waited: Annotated[int, Meta(ge=0)] = 0
    """How long the play lay at the server. The lock runs from before that."""


class Hinted(Event, frozen=True, tag="hinted"):
    seat: Seat


class Restarted(Event, frozen=True, tag="restarted"):
    """The 3-2-1 after a pause has run out."""


EVENTS = (Dealt, Played, Drew, Flipped, Reshuffled, Beaten, Misplayed, Hinted, Restarted)
