"""Fits BY_SLOT in the engine's beliefs.py: `python -m tests.bench.dash.beliefs` prints the rows.

The engine races simple plans. A kind of card that does well against it in a slot is expected there more, so that it is
answered more often, until none stands out. The plans that do well are met more often. The result is the mean of the
later rounds.
"""

from random import Random

import numpy as np

from games.rules.dash.search import beliefs, edges
from tests.bench.dash.plans import KINDS
from tests.bench.dash.races import HARD, Tally, on_every_core, points
from tests.bench.dash.search import every_plan, fitted, traits_of

ROUNDS, RACES_A_ROUND = 27, 800
# A quarter of the engine's samples, which is about as strong and shows the same leanings.
QUICK_SEARCH = ((200, 32), (16, 120), (6, 300), (3, 400))
# How far a lead of one in score moves the logarithm of a belief.
STEP = 2.0
# A plan that seems to score this much less than the best is met e times less often.
TOLERANCE = 0.035
# What a race still counts for a round later, when the engine has changed.
REMEMBERED = 0.85
# Beliefs stay within this logarithm of where they began: a kind that no plan should lay is still laid by people.
FURTHEST = 0.4
SLOTS = (7, 8, 9)


def raced(rows, plan, number):
    beliefs.BY_SLOT.update(rows)
    edges.ROUNDS = QUICK_SEARCH
    return points(plan, HARD, "beliefs", number, False)


def rows_for(shifts):
    by_rank = np.exp(shifts[:, [list(KINDS).index(kind) for kind in beliefs.KIND_OF.values()]])
    weights = np.array([beliefs.BY_SLOT[slot] for slot in SLOTS]) * by_rank
    weights = (250 * weights / weights[:, :-1].sum(axis=1, keepdims=True)).round().astype(int)
    return dict(zip(SLOTS, map(tuple, weights.tolist()), strict=True))


def main():
    plans = [plan for plan in every_plan(False) if len(plan.late) > len(SLOTS) and plan.kept == 3]
    table, lates = traits_of(plans), np.array([list(plan.late[-len(SLOTS) :]) for plan in plans])
    rng, shifts, history = Random(0), np.zeros((len(SLOTS), len(KINDS))), []
    tried, made, favour = [], [], np.ones(len(plans))
    for _ in range(ROUNDS):
        drawn, rows = rng.choices(range(len(plans)), favour, k=RACES_A_ROUND), rows_for(shifts)
        jobs = [(rows, plans[at], number) for number, at in enumerate(drawn, len(made))]
        tried, made = tried + drawn, made + on_every_core(raced, jobs)
        ages = np.arange(len(made))[::-1] // RACES_A_ROUND
        scores = table @ fitted(table[tried], np.array(made), REMEMBERED**ages) / 2
        favour = np.exp((scores - scores.max()) / TOLERANCE)
        for place, kinds in enumerate(lates.T):
            values = TOLERANCE * np.log([favour[kinds == kind].sum() for kind in "FAHML"])
            shifts[place, :-1] = np.clip(shifts[place, :-1] + STEP * (values - values.mean()), -FURTHEST, FURTHEST)
        history.append(shifts.copy())
        mean = rows_for(np.mean(history[len(history) // 3 :], axis=0))
        print(f"Plans won {Tally(made[-RACES_A_ROUND:])}. Best: {plans[scores.argmax()]}.", mean, flush=True)


if __name__ == "__main__":
    main()
