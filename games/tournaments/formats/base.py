"""What a format is. Formats are pure: they know no game, no database and no clock."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeAlias

# Two entrants' ids, by seat.
Couple: TypeAlias = tuple[int, int]


class Candidate(NamedTuple):
    """An entrant who is free to play."""

    id: int
    points: int = 0
    wins: int = 0
    waited: float = 0
    """In seconds."""
    last_opponent: int | None = None
    is_here: bool = True
    """False for somebody who looks likely not to turn up."""


class Field(NamedTuple):
    """All that one round of pairing goes by."""

    free: Sequence[Candidate]
    busy: int = 0
    """How many others will be free again."""
    blocks: Collection[frozenset[int]] = frozenset()
    fixtures: Sequence[Couple] = ()
    """Those of `Format.fixtures` that have yet to begin, in their order."""


class Format(NamedTuple):
    pair: Callable[[Field], list[Couple]]
    """Who meets now, the most urgent first. Nobody is named twice."""
    most: int
    fewest: int = 0
    """It cannot start with fewer."""
    fixtures: Callable[[Sequence[int]], list[Couple]] | None = None
    """With these, entry closes at the start, and it ends once all are decided. Without, it runs for some minutes."""
