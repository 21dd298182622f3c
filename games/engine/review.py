"""What the review of a finished match holds in any game. Each game adds its own findings."""

from typing import NamedTuple

from msgspec import Struct

from games.engine.cards import Pair


class Reaction(NamedTuple):
    seq: int
    """The move."""
    ms: int
    """Since it became possible, less the time that the connection and the referee's hold took."""


class Review(Struct, frozen=True, kw_only=True):
    reactions: Pair[tuple[Reaction, ...]] = ((), ())
    """Empty in a game where speed does not count."""
