"""Where a rating's line goes. Places are percentages of the plot, from its top left corner."""

from collections.abc import Sequence
from datetime import datetime
from itertools import count
from math import ceil, floor
from typing import NamedTuple

from games.ratings.models import RatingChange, Standing

CHANGES_SHOWN = 60
MOST_GAPS = 3


class Graph(NamedTuple):
    line: str
    """As an SVG polyline's points."""
    grid: list[tuple[int, float]]
    """A round rating, and its height."""
    last_height: float
    ratings: Sequence[int]
    lowest: int
    highest: int
    since: datetime


def graph_of(standing: Standing) -> Graph | None:
    moved = RatingChange.objects.filter(standing=standing).exclude(points=0, uncertainty_change=0)
    latest = moved.order_by("-id")[:CHANGES_SHOWN]
    changes = list(latest.values_list("rating", "points", "created_at"))[::-1]
    if not changes:
        return None
    after_first, points, since = changes[0]
    ratings = [after_first - points, *(rating for rating, _, _ in changes)]
    lowest, highest = min(ratings), max(ratings)
    grid = round_grid(lowest, highest, finest=10)
    heights = [height_on(grid, rating) for rating in ratings]
    line = " ".join(f"{100 * index / len(changes):.1f},{height}" for index, height in enumerate(heights))
    lines = [(rating, height_on(grid, rating)) for rating in grid]
    return Graph(line, lines, heights[-1], ratings, lowest, highest, since)


def round_grid(lowest: int, highest: int, finest: int) -> range:
    """At least two round numbers, which enclose these."""
    if lowest == highest:
        lowest, highest = lowest - 1, highest + 1
    steps = (finest * digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if ceil(highest / step) - floor(lowest / step) <= MOST_GAPS)
    return range(floor(lowest / step) * step, ceil(highest / step) * step + 1, step)


def height_on(grid: range, value: int) -> float:
    return round(100 * (grid[-1] - value) / (grid[-1] - grid[0]), 1)
