"""How long some waits usually last, and whether some last longer than others.

Many waits are cut short, by the opponent or by another move, and say only that the player needed longer. Leaving them
out would hide just the slow ones. So the waits are fitted with a log-logistic curve, which takes both sorts, and whose
long tail keeps one distraction from looking like a habit.
"""

from collections.abc import Sequence
from math import log

from games.rules.speed.waits import Wait

# The odds that a wait is over grow as this power of its length, so half lie within 0.76 and 1.32 of the median. It is
# fixed, because a match has too few waits to tell.
SHAPE = 4
# Milliseconds, between which a pace is looked for.
QUICKEST, SLOWEST = 100, 60_000


def pace(waits: Sequence[Wait]) -> int:
    """The median that makes these waits likeliest."""
    taken = sum(wait.move is not None for wait in waits)
    weighted = [(2 if wait.move else 1, _power(wait.ms)) for wait in waits]
    low, high = QUICKEST, SLOWEST
    while high - low > 1:
        usual = _power(middle := (low + high) // 2)
        too_quick = sum([weight * power / (power + usual) for weight, power in weighted]) >= taken
        low, high = (middle, high) if too_quick else (low, middle)
    return low


def evidence(some: Sequence[Wait], others: Sequence[Wait]) -> float:
    """How much likelier the waits are with a pace for each group than with one for both, as a logarithm."""
    return _likelihood(some) + _likelihood(others) - _likelihood([*some, *others])


def _likelihood(waits: Sequence[Wait]) -> float:
    usual, total = _power(pace(waits)), 0.0
    for wait in waits:
        odds = _power(wait.ms) / usual
        total += log(odds / (1 + odds) ** 2 if wait.move else 1 / (1 + odds))
    return total


def _power(ms: int) -> float:
    return float(max(ms, QUICKEST) ** SHAPE)
