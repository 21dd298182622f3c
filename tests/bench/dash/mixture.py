"""Fits the engine's mixture of strips: `python -m tests.bench.dash.mixture ROUNDS` rewrites its mixture.py.

It goes on from the present weights. In each round the engine races simple plans, and meets more often those that have
done well against it. It lays each hand several ways, and the weights move towards the strips that did better.
"""

import sys
from pathlib import Path
from random import Random

import numpy as np

from games.rules.dash.search import mixture
from games.rules.dash.search.strips import COLUMN, MIXED_SLOTS, Layout, Traits, mixed_strips
from tests.bench.dash.races import Hasty, Tally, on_every_core, points_of, race
from tests.bench.dash.rivals import Rivals

# Without jokers and with them. Plans do better without.
DEALS_A_ROUND = {False: 750, True: 250}
STRIPS_A_DEAL = 3
# For a loss, no winner and a win. A plan breaks even at 44% of the decided races.
REWARDS = np.array([-0.56, 0, 0.44])
# About how far a weight moves in a round.
STEP = 0.015
RANK_COLUMNS = max(COLUMN.values()) + 1


def present_weights():
    return np.array([(*mixture.BY_RANK[slot], *mixture.BY_TRAIT[slot]) for slot in MIXED_SLOTS], float)


def use(weights):
    for slot, row in zip(MIXED_SLOTS, weights.tolist(), strict=True):
        mixture.BY_RANK[slot], mixture.BY_TRAIT[slot] = tuple(row[:RANK_COLUMNS]), tuple(row[RANK_COLUMNS:])


def leaning(hand, strip):
    """By slot and weight: the slope of the logarithm of this strip's probability."""
    layout, rows = Layout(hand), []
    for slot in MIXED_SLOTS:
        choices, odds = layout.choices(strip[slot:]), layout.odds(strip[slot:])
        traits = {card: np.append(np.eye(RANK_COLUMNS)[COLUMN[card[0]]], choices[card]) for card in odds}
        rows.append(traits[strip[slot - 1]] - np.average(list(traits.values()), 0, list(odds.values())))
    return np.array(rows)


def raced(weights, plan, key, jokers):
    """The engine's points with each of its strips on one deal, and the way that they pull the weights."""
    use(weights)
    hand = race((plan, plan), key, jokers)[0].board.hands[0]
    strips = mixed_strips(hand, Random(key))
    laid = [next(strips) for _ in range(STRIPS_A_DEAL)]
    made = [points_of(race((Hasty(strip), plan), key, jokers), 0) for strip in laid]
    gains = REWARDS[made] - REWARDS[made].mean()
    return made, sum(gain * leaning(hand, strip) for gain, strip in zip(gains, laid, strict=True))


def fit(rounds):
    """The mean of the last third of the rounds."""
    weights, history, squares = present_weights(), [], []
    rivals = {jokers: Rivals(jokers) for jokers in DEALS_A_ROUND}
    for number in range(rounds):
        pulls = []
        for jokers, count in DEALS_A_ROUND.items():
            plans = rivals[jokers].draw(count)
            jobs = [(weights, plan, f"mixture:{number}:{deal}", jokers) for deal, plan in enumerate(plans)]
            made, more = zip(*on_every_core(raced, jobs), strict=True)
            theirs, pulls = 2 - np.array(made), [*pulls, *more]
            rivals[jokers].learn(theirs.mean(axis=1))
            print(f"Plans won {Tally(theirs.ravel().tolist())}. The best seems {rivals[jokers].ranked[0]}.", flush=True)
        pull = np.mean(pulls, axis=0)
        squares.append(pull**2)
        weights = weights + STEP * pull / (np.mean(squares[-30:], axis=0) ** 0.5 + 0.001)
        history.append(weights)
    return np.mean(history[rounds * 2 // 3 :], axis=0)


def write(weights):
    def table(name, heads, part):
        rows = [", ".join(f"{weight:5.2f}" for weight in row) for row in part]
        body = [f"    {slot}: ({row})," for slot, row in zip(MIXED_SLOTS, rows, strict=True)]
        return [f"# {heads}", f"{name}: dict[int, tuple[float, ...]] = {{", *body, "}  # fmt: skip"]

    lines = [
        '"""By slot, what speaks for laying a card there. Written by `python -m tests.bench.dash.mixture`."""',
        "",
        *table("BY_RANK", "Ace, 2 to 10, face, joker", weights[:, :RANK_COLUMNS]),
        *table("BY_TRAIT", ", ".join(Traits._fields), weights[:, RANK_COLUMNS:]),
    ]
    Path(mixture.__file__).write_text("\n".join([*lines, ""]))


if __name__ == "__main__":
    write(fit(int(sys.argv[1])))
