"""Everybody meets everybody once. A match begins as soon as both are free, so the rounds only give an order."""

from collections.abc import Sequence
from itertools import combinations

from games.tournaments.formats.base import Couple, Field


def fixtures(entrants: Sequence[int]) -> list[Couple]:
    """Berger's tables: played round by round, each player's seat alternates, but for one repeat at most."""
    # An odd number go round the circle. With an even number, the last meets whoever would sit out.
    circle = len(entrants) - 1 + len(entrants) % 2
    table = []
    for low, high in combinations(range(len(entrants)), 2):
        if high == circle:
            number, low_first = 2 * low % circle, 2 * low < circle
        else:
            number, low_first = (low + high) % circle, (low + high) % 2 == 1
        table.append((number, (entrants[low], entrants[high]) if low_first else (entrants[high], entrants[low])))
    return [couple for _, couple in sorted(table)]


def pair(field: Field) -> list[Couple]:
    is_here = {one.id: one.is_here for one in field.free}
    possible = [couple for couple in field.fixtures if all(one in is_here for one in couple)]
    met = []
    # Whoever may not turn up is met last, when there is nobody else to play.
    for first, second in sorted(possible, key=lambda couple: -sum(is_here[one] for one in couple)):
        if first in is_here and second in is_here:
            met.append((first, second))
            del is_here[first], is_here[second]
    return met
