"""The clock that a review measures by."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.engine.events import Paused
from games.engine.game import Step
from games.rules.speed.state import Board


class Tick(NamedTuple):
    """From one step to the next. Its times are milliseconds of play: they stand still in a pause or a 3-2-1."""

    before: Step[Board]
    after: Step[Board]
    start: int
    end: int


def ticks(steps: Sequence[Step[Board]]) -> Iterator[Tick]:
    now = 0
    for before, after in pairwise(steps):
        start = now
        # A pause is logged once the server is back, so the time before it belongs to the outage.
        if before.phase == "playing" and not isinstance(after.entry.event, Paused):
            now += after.entry.at - before.entry.at
        yield Tick(before, after, start, now)
