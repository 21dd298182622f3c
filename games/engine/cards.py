"""Cards and seats, spelled as the match record spells them."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias, TypeVar

from msgspec import Meta

T = TypeVar("T")

RANKS = "A23456789TJQK"
SUITS = "SHDC"
JOKERS = ("X1", "X2")

Card: TypeAlias = Annotated[str, Meta(pattern=r"\A([A2-9TJQK][SHDC]|X[12])\Z")]
Cards: TypeAlias = tuple[Card, ...]
Seat: TypeAlias = Annotated[int, Meta(ge=0, le=1)]
Pair: TypeAlias = tuple[T, T]
# Who is looking: a seat, a spectator (None), or a replay with every card open.
Viewer: TypeAlias = Seat | Literal["all"] | None

SEATS = (0, 1)


def deck(jokers: bool) -> Cards:
    return tuple(rank + suit for suit in SUITS for rank in RANKS) + (JOKERS if jokers else ())


def is_joker(card: Card) -> bool:
    return card in JOKERS


def without(cards: Iterable[Card], taken: Iterable[Card | None]) -> Cards:
    gone = set(taken)
    return tuple(card for card in cards if card not in gone)


def sees(viewer: Viewer, seat: Seat) -> bool:
    """Whether this viewer may see what that seat keeps to itself."""
    return viewer == seat or viewer == "all"


def put(pair: Pair[T], index: int, value: T) -> Pair[T]:
    return (value, pair[1]) if index == 0 else (pair[0], value)


def sizes(piles: Pair[Cards]) -> Pair[int]:
    return len(piles[0]), len(piles[1])
