"""Prints Dash's tables in docs/bots.md and docs/reviews.md: `python -m tests.bench.dash PART... [--scale 0.1]`."""

import argparse
import time
from collections import defaultdict
from itertools import pairwise
from random import Random
from statistics import fmean, median, quantiles, stdev

from games.rules.dash.search.edges import best_edge
from games.rules.dash.search.knowledge import knowledge_of
from tests.bench.dash import advice, chances
from tests.bench.dash.plans import Plan
from tests.bench.dash.races import DASH, HARD, Hasty, Level, duels, on_every_core, race
from tests.bench.dash.rivals import every_plan
from tests.bench.dash.search import search

LEVELS = [Level(name) for name in DASH.levels.values()]
# It beats level 4 four times in five.
TRICK = Plan("AFH")


def table(heads, rows):
    for row in (heads, ["---", *["--:"] * (len(heads) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def mean_and_interval(values):
    """In hundredths, with the 95% interval."""
    return f"{100 * fmean(values):+.1f} ± {196 * stdev(values) / len(values) ** 0.5:.1f}"


def levels(scale):
    pairs = [(higher, lower) for lower, higher in pairwise(LEVELS)] + [(TRICK, LEVELS[3]), (TRICK, HARD)]
    plain, with_jokers = (duels(pairs, int(2_800 * scale), jokers) for jokers in (False, True))
    rows = [
        (f"{first} v {second}", one, f"{1 - one.decided / len(one.points):.0%}", other)
        for (first, second), one, other in zip(pairs, plain, with_jokers, strict=True)
    ]
    table(("Pairing", "Share of decided", "No winner", "Share with jokers"), rows)


def thinking(scale):
    """Processor time of an edge, and its ratio to level 4's in the same position."""
    times = defaultdict(list)
    for step in [step for number in range(int(150 * scale)) for step in race((HARD, LEVELS[3]), number)]:
        if (seat := step.board.edge_seat) is not None:
            view, start = DASH.visibility.view(step.board, seat), time.thread_time()
            best_edge(knowledge_of(view, seat))
            middle = time.thread_time()
            LEVELS[3](view, Random(0))
            times[(view.turn - 1) // 3].append((middle - start, time.thread_time() - middle))
    rows = []
    for third, pairs in sorted(times.items()):
        own, old = zip(*pairs, strict=True)
        figures = (1000 * median(own), 1000 * quantiles(own, n=100)[-1], median(own) / median(old))
        rows.append((f"{3 * third + 1} to {3 * third + 3}", *(f"{figure:.0f}" for figure in figures)))
    table(("Turns", "Median ms", "99th percentile ms", "Times level 4's"), rows)


def plans(scale):
    """The search, and what the review's advice does for its candidates and for the lower levels."""
    for jokers in (False, True):
        at_random, candidates, last = search(jokers, scale)
        print(f"Jokers {jokers}: {len(every_plan(jokers))} plans. Drawn at random, they win {at_random}.\n")
        table(("Plan", "Share of decided"), last.items())
        advised(list(last) if jokers else [*LEVELS[:-1], TRICK, *candidates], jokers, int(1_400 * scale))
    count = int(1_000 * scale)
    print(f"With the strip's advice too, any player wins {duels([(advice.follower, Hasty())], count)[0]}.")
    before, after = duels([(TRICK, LEVELS[3]), (advice.Advised(TRICK), LEVELS[3])], 2 * count)
    print(f"Against level 4, the trick wins {before} alone, and {after} with the edges' advice.\n", flush=True)


def advised(players, jokers, count):
    """On new deals, since those of the search flatter its candidates."""
    # Advice replaces a plan's edges, so plans that lay alike become one player.
    laying = {player: Plan(player.late, player.kept) if isinstance(player, Plan) else player for player in players}
    layers = list(dict.fromkeys(laying.values()))
    alone = duels([(player, Hasty()) for player in players], count, jokers, "advice")
    pairs = [(advice.Advised(player), Hasty()) for player in layers]
    helped = dict(zip(layers, duels(pairs, count, jokers, "advice"), strict=True))
    rows = []
    for player, before in zip(players, alone, strict=True):
        after = helped[laying[player]]
        gains = [(now - was) / 2 for was, now in zip(before.points, after.points, strict=True)]
        rows.append((player, f"{before.share:.0%}", f"{after.share:.0%}", mean_and_interval(gains)))
    table(("Player", "Alone", "With the edges' advice", "Score gained"), rows)


def costs(scale):
    players = [*LEVELS[:-1], TRICK]
    jobs = [(players[number % len(players)], f"told:{number}") for number in range(int(900 * scale))]
    found = [cost for costs in on_every_core(advice.costs, jobs) for cost in costs]
    groups = {
        "Strips": [cost for cost in found if not cost.turn],
        **{f"Edges on turns {n} to {n + 2}": [cost for cost in found if 0 <= cost.turn - n < 3] for n in (1, 4, 7)},
        **{f"Graded {g}": [cost for cost in found if cost.grade == g] for g in ("good", "inaccuracy", "mistake")},
    }
    rows = [
        (name, len(each), f"{100 * fmean(c.told for c in each):.1f}", mean_and_interval([c.lost for c in each]))
        for name, each in groups.items()
    ]
    table(("Choices", "Number", "Cost told", "Score lost"), rows)


def calibration(scale):
    for jokers in (False, True):
        brier, fifths, deals = chances.calibration(int(3_000 * scale), jokers)
        print(f"Jokers {jokers}: the Brier score is {brier:.3f}. No winner: {(deals[:, 1] == 0.5).mean():.0%}.")
        for third in deals[deals[:, 0].argsort()][: len(deals) // 3 * 3].reshape(3, -1, 2):
            print(f"A third of the deals: {third[:, 0].mean():.2f} told, {third[:, 1].mean():.2f} made.")
        rows = [
            (f"{20 * n} to {20 * n + 20}%", c, f"{told:.1%}", f"{won:.1%}") for n, (c, told, won) in enumerate(fifths)
        ]
        table(("Chance", "Forecasts", "Told", "Won"), rows)


def middle(scale):
    races, told, won, error = chances.middle(int(13_000 * scale))
    print(f"In {races} races, {told:.1%} was told and {won:.1%} ± {100 * error:.1f} won.")


def trust(scale):
    print(*chances.fit_trust(int(1_200 * scale)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (levels, thinking, plans, costs, calibration, middle, trust)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the races to run")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.scale)
