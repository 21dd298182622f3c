"""Prints the habits' table in docs/reviews.md. Run it with `python -m tests.bench.speed_habits [MATCHES [FIRST]]`."""

import sys
from statistics import quantiles
from typing import NamedTuple

from tests.rules.speed.modelled import HABITS, TEMPERS, play

# A habit that cost less in some match had little chance to show in it.
COSTLY = 3_000


class Outcome(NamedTuple):
    told: dict[str, int]
    """The costliest first."""
    lost: int
    hesitating: int
    laid: int


def outcome(key, habits, temper):
    table, lost = play(key, habits, temper)
    review = table.review()
    own = review.habits[0]
    return Outcome({habit.kind: habit.ms for habit in own.found}, lost, review.figures[0].hesitating, own.laid)


def row(planted, matches, sound):
    costly = [match for match in matches if match.lost >= COSTLY]
    named = [match for match in costly if next(iter(match.told), None) == planted]
    others = sum(bool(match.told.keys() - {planted}) for match in matches)
    low, middle, high = quantiles([match.told[planted] / match.lost for match in named], n=4)
    # A second measure of the loss, which knows nothing of single moves.
    usual = sum(match.hesitating for match in sound) / sum(match.laid for match in sound)
    totals = [(match.told.get(planted, 0), match.lost, match.hesitating - usual * match.laid) for match in matches]
    means = " | ".join(f"{sum(column) / len(matches) / 1000:.1f}" for column in zip(*totals, strict=True))
    return (
        f"{len(costly)} | {len(named) / len(costly):.0%} | {middle:.2f} ({low:.2f} to {high:.2f}) "
        f"| {others / len(matches):.1%} | {means}"
    )


# The thresholds were chosen on matches below number 1,000.
def main(count=500, first=1_000):
    keys = range(first, first + count)
    print("| Player | Habit | Costly | Named first | Told ÷ lost | Told another | Told, s | Lost, s | Slower by, s |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for temper in TEMPERS:
        sound = [outcome(key, (), temper) for key in keys]
        print(f"| {temper} | none | | | | {sum(bool(match.told) for match in sound) / count:.1%} | | | |")
        for planted in HABITS:
            print(
                f"| {temper} | {planted} | {row(planted, [outcome(key, (planted,), temper) for key in keys], sound)} |"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
