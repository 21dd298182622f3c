"""A player's habits in one match, set against their earlier matches."""

from collections.abc import Iterable
from itertools import islice
from statistics import median
from typing import NamedTuple, get_args

from games.rules.speed.habits import Habits, Kind

MATCHES = 10
# A match in which the player laid fewer cards was too short to show that a habit is new, or gone.
LEAST_LAID = 10
# A habit is gone only if it showed in this many earlier matches, and in half of those that could show it.
LEAST_SHOWN = 2


class Past(NamedTuple):
    kind: Kind
    judged: int
    """The earlier matches that could have shown the habit."""
    shown: int
    ms: int
    """What it cost in those that showed it, for as many cards as were laid this time."""


class Progress(NamedTuple):
    matches: int
    pace: int
    """The median of theirs."""
    found: tuple[Past, ...]
    """For this match's habits, where an earlier match could have shown them."""
    gone: tuple[Past, ...]


def progress(now: Habits, earlier: Iterable[Habits]) -> Progress | None:
    alike = list(islice(filter(_long_enough, earlier), MATCHES))
    if not alike or not _long_enough(now):
        return None
    found = {habit.kind for habit in now.found}
    pasts = [_past(kind, alike, now.laid) for kind in get_args(Kind) if kind in now.judged]
    return Progress(
        len(alike),
        round(median(habits.pace or 0 for habits in alike)),
        tuple(past for past in pasts if past.kind in found and past.judged),
        tuple(past for past in pasts if past.kind not in found and past.shown >= max(LEAST_SHOWN, past.judged / 2)),
    )


def _long_enough(habits: Habits) -> bool:
    return habits.pace is not None and habits.laid >= LEAST_LAID


def _past(kind: Kind, earlier: list[Habits], laid: int) -> Past:
    costs = [habit.ms * laid / habits.laid for habits in earlier for habit in habits.found if habit.kind == kind]
    judged = sum(kind in habits.judged for habits in earlier)
    return Past(kind, judged, len(costs), round(sum(costs) / max(len(costs), 1)))
