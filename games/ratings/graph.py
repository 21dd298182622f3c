"""Where a rating's line goes. Places are percentages of the plot, from its top left corner."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil, floor
from typing import NamedTuple

from games.ratings.models import RatingChange, Standing

CHANGES_SHOWN = 60
GRID_STEPS = (10, 20, 50, 100, 200, 500, 1000)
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
    grid = _round_ratings(min(ratings), max(ratings))

    def height(rating: int) -> float:
        return round(100 * (grid[-1] - rating) / (grid[-1] - grid[0]), 1)

    line = " ".join(f"{100 * index / len(changes):.1f},{height(rating)}" for index, rating in enumerate(ratings))
    heights = [(rating, height(rating)) for rating in grid]
    return Graph(line, heights, height(ratings[-1]), ratings, min(ratings), max(ratings), since)


def _round_ratings(lowest: int, highest: int) -> range:
    """At least two, which enclose the line."""
    if lowest == highest:
        lowest, highest = lowest - 1, highest + 1
    fitting = (step for step in GRID_STEPS if ceil(highest / step) - floor(lowest / step) <= MOST_GAPS)
    step = next(fitting, GRID_STEPS[-1])
    return range(floor(lowest / step) * step, ceil(highest / step) * step + 1, step)
