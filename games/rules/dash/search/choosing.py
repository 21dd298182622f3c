"""Finds the best of some positions, and measures how far another falls short of it."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.samples import Position, sample

# For each round, how many positions are still in it, and how many new samples each is played out in.
Rounds: TypeAlias = tuple[tuple[int, int], ...]


class Shortfall(NamedTuple):
    """In score, which counts a win as 1 and no winner as a half."""

    cost: float
    error: float
    """The standard error of the sampling."""


def best_of(known: Knowledge, positions: Sequence[Position], rounds: Rounds, handicaps: Sequence[int] = ()) -> int:
    """Its index. The field shrinks round by round, but the first stays in it, and wins a tie.

    `handicaps` are taken off the positions' scores, in hundredths.
    """
    handicaps = handicaps or [0] * len(positions)
    samples = sample(known, sum(count for _, count in rounds), "choosing")
    totals = dict.fromkeys(range(len(positions)), 0)
    start = 0
    for size, count in rounds:
        field = sorted({0, *sorted(totals, key=lambda index: -totals[index])[:size]})
        points = samples.points([positions[index] for index in field], slice(start, start + count)).sum(axis=1)
        made = zip(field, points, strict=True)
        totals = {index: totals[index] + 50 * int(more) - count * handicaps[index] for index, more in made}
        start += count
    return max(totals, key=totals.__getitem__)


def shortfall(known: Knowledge, best: Position, chosen: Position, count: int) -> Shortfall:
    """In new samples, since those that picked the best flatter it."""
    better, worse = sample(known, count, "judging").points([best, chosen])
    gaps = better - worse
    mean, square = int(gaps.sum()) / count, int(np.square(gaps).sum()) / count
    return Shortfall(max(mean / 2, 0.0), ((square - mean * mean) / count) ** 0.5 / 2)
