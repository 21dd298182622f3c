"""Fits BY_SLOT in the engine's beliefs.py: `python -m tests.bench.dash.beliefs` prints its rows.

Fictitious play. The engine races simple plans, and meets more often those that have done well against it. After each
round its beliefs move towards what they laid. The result is the mean of the later rounds.
"""

from random import Random

import numpy as np

from games.engine.cards import deck
from games.rules.dash.search import beliefs, edges
from tests.bench.dash.races import HARD, Tally, on_every_core, points
from tests.bench.dash.search import every_plan, favoured, fitted_scores, traits_of

ROUNDS, RACES_A_ROUND = 30, 800
SLOTS = (6, 7, 8, 9)
# A quarter of the engine's samples, which is about as strong and shows the same leanings.
QUICK_SEARCH = ((200, 32), (16, 120), (6, 300), (3, 400))
# The share of the way that beliefs move in a round.
STEP = 0.06
# What a race still counts for a round later, when the engine has changed.
REMEMBERED = 0.85
KINDS = np.array(list(beliefs.KIND_OF.values())[:-1])
# By rank and rank: whether they are of one kind. Ranks keep their proportions within a kind.
ALIKE = KINDS[:, None] == KINDS


def raced(rows, plan, number):
    beliefs.BY_SLOT.update(rows)
    edges.ROUNDS = QUICK_SEARCH
    return points(plan, HARD, "beliefs", number, False)


def rows_for(shares):
    """The joker keeps its weight."""
    rows = np.maximum(250 * shares, 1).round().astype(int).tolist()
    return {slot: (*row, beliefs.BY_SLOT[slot][-1]) for slot, row in zip(SLOTS, rows, strict=True)}


def laid(plans, rng):
    """By slot and rank: how often these plans lay a card of that rank's kind."""
    strips = [plan.strip(rng.sample(deck(False), 15)) for plan in plans]
    kinds = np.array([[beliefs.KIND_OF[strip[slot - 1][0]] for slot in SLOTS] for strip in strips])
    return (kinds[:, :, None] == KINDS).mean(axis=0)


def main():
    plans = every_plan(False)
    table, rng, favour = traits_of(plans), Random(0), np.ones(len(plans))
    shares = np.array([beliefs.BY_SLOT[slot][:-1] for slot in SLOTS], float)
    shares /= shares.sum(axis=1, keepdims=True)
    tried, made, history = [], [], []
    for _ in range(ROUNDS):
        drawn, rows = rng.choices(range(len(plans)), favour, k=RACES_A_ROUND), rows_for(shares)
        made += on_every_core(raced, [(rows, plans[at], number) for number, at in enumerate(drawn, len(made))])
        tried += drawn
        ages = np.arange(len(made))[::-1] // RACES_A_ROUND
        scores = fitted_scores(table, tried, made, REMEMBERED**ages)
        favour = favoured(scores)
        shares = shares * (1 - STEP + STEP * laid(rng.choices(plans, favour, k=RACES_A_ROUND), rng) / (shares @ ALIKE))
        history.append(shares)
        print(f"Plans won {Tally(made[-RACES_A_ROUND:])}. The best seems {plans[scores.argmax()]}.", flush=True)
    print(*rows_for(np.mean(history[ROUNDS // 3 :], axis=0)).items(), sep="\n")


if __name__ == "__main__":
    main()
