"""Where each day's bar goes. Places are percentages of the plot, from its top left corner."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from games.ratings.graph import height_on, round_grid

# Of a day's width.
BAR = 0.8
DATE_EVERY = 7


class Bar(NamedTuple):
    day: date
    total: int
    left: float
    middle: float
    top: float
    height: float


class Plot(NamedTuple):
    bars: list[Bar]
    bar_width: float
    dated: list[Bar]
    """Today's, and one a week back from it."""
    grid: list[tuple[int, float]]
    """A round number, and its height."""
    peak: Bar


def plot(counts: Sequence[tuple[date, int]]) -> Plot:
    grid, width = round_grid(0, max(1, *(count for _, count in counts)), finest=1), 100 / len(counts)
    bars = []
    for index, (day, count) in enumerate(counts):
        middle = width * (index + 0.5)
        # A quiet day beside a very busy one must not look like an empty one.
        top = min(height_on(grid, count), 99) if count else 100
        bars.append(Bar(day, count, round(middle - width * BAR / 2, 2), round(middle, 2), top, round(100 - top, 1)))
    lines = [(count, height_on(grid, count)) for count in grid]
    return Plot(bars, round(width * BAR, 2), bars[::-DATE_EVERY], lines, max(reversed(bars), key=lambda bar: bar.total))
