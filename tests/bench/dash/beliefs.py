"""Fits BY_SLOT in the engine's beliefs.py: `python -m tests.bench.dash.beliefs` prints its rows.

Fictitious play. The engine races simple plans, and meets more often those that have done well against it. After each
round its beliefs move towards what they laid, and what it lays itself. The result is the mean of the later rounds.
"""

from random import Random

import numpy as np

from games.engine.cards import RANKS, deck
from games.rules.dash.search import beliefs
from games.rules.dash.search.strips import suggested_strip
from tests.bench.dash.races import Hasty, Tally, on_every_core, points
from tests.bench.dash.rivals import Rivals

ROUNDS, RACES_A_ROUND = 60, 1_000
SLOTS = (6, 7, 8, 9)
# The share of the way that beliefs move in a round.
STEP = 0.02
# The share of opponents who are believed to lay as the engine does.
LIKE_ITSELF = 0.2


def raced(rows, plan, number):
    beliefs.BY_SLOT.update(rows)
    return points(plan, Hasty(), "beliefs", number, False)


def rows_for(shares):
    """The joker keeps its weight."""
    rows = (1 + 250 * shares).round().astype(int).tolist()
    return {slot: (*row, beliefs.BY_SLOT[slot][-1]) for slot, row in zip(SLOTS, rows, strict=True)}


def laid(plans, rng):
    """By slot and rank: how often it is laid. Faces are all alike."""
    layers = [suggested_strip if rng.random() < LIKE_ITSELF else plan.strip for plan in plans]
    strips = [lay(tuple(rng.sample(deck(False), 15))) for lay in layers]
    shares = np.array([[np.mean([strip[slot - 1][0] == rank for strip in strips]) for rank in RANKS] for slot in SLOTS])
    shares[:, -3:] = shares[:, -3:].mean(axis=1, keepdims=True)
    return shares


def fit(rounds=ROUNDS, count=RACES_A_ROUND):
    rivals, rng, history = Rivals(jokers=False), Random(0), []
    shares = np.array([beliefs.BY_SLOT[slot][:-1] for slot in SLOTS], float)
    shares /= shares.sum(axis=1, keepdims=True)
    for number in range(rounds):
        plans, rows = rivals.draw(count), rows_for(shares)
        made = on_every_core(raced, [(rows, plan, deal) for deal, plan in enumerate(plans, number * count)])
        rivals.learn(made)
        shares = shares + STEP * (laid(plans, rng) - shares)
        history.append(shares)
        print(f"Plans won {Tally(made)}. The best seems {rivals.ranked[0]}.", flush=True)
    return rows_for(np.mean(history[rounds // 3 :], axis=0))


if __name__ == "__main__":
    print(*fit().items(), sep="\n")
