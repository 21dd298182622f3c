"""How long some waits usually last, and whether some last longer than others.

Many waits are cut short, by the opponent or by another move, and say only that the player needed longer. Leaving them
out would hide just the slow ones. So the waits are fitted with a log-logistic curve, which takes both sorts, and whose
long tail keeps one distraction from looking like a habit.
"""

from collections.abc import Sequence
from math import exp, log, log1p

from games.rules.speed.waits import Wait

# The curve's width. It is fixed, because a match has too few waits to tell: half lie within 0.76 and 1.32 of the usual.
SCALE = 0.25
# Milliseconds, between which a pace is looked for.
QUICKEST, SLOWEST = 100, 60_000


def pace(waits: Sequence[Wait]) -> int:
    """The median that makes these waits likeliest."""
    low, high = QUICKEST, SLOWEST
    while high - low > 1:
        middle = (low + high) // 2
        pull = sum((2 if wait.move else 1) / (1 + exp(-_place(wait, middle))) - bool(wait.move) for wait in waits)
        low, high = (middle, high) if pull >= 0 else (low, middle)
    return low


def evidence(some: Sequence[Wait], others: Sequence[Wait]) -> float:
    """How much likelier the waits are with a pace for each group than with one for both, as a logarithm."""
    return _likelihood(some) + _likelihood(others) - _likelihood([*some, *others])


def _likelihood(waits: Sequence[Wait]) -> float:
    usual, total = pace(waits), 0.0
    for wait in waits:
        place = _place(wait, usual)
        total += place - 2 * log1p(exp(place)) if wait.move else -log1p(exp(place))
    return total


def _place(wait: Wait, usual: int) -> float:
    return log(max(wait.ms, QUICKEST) / usual) / SCALE
