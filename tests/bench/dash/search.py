"""Looks for the simple plan that does best against `hard`.

Two routes name candidates: a study of the engine's strips, and a model fitted to real races, which also sees what its
edges give away. The candidates then race it, the worst dropping out, and the best is measured again on new deals.
"""

from itertools import product
from random import Random

import numpy as np

from games.engine.cards import deck
from games.rules.dash.search.strips import mixed_strips
from tests.bench.dash.mixture import quick_points
from tests.bench.dash.plans import KINDS, Plan
from tests.bench.dash.races import HARD, Tally, duels, on_every_core, points

KEPT, SWITCH_FROM, HABITS = (2, 3), (1, 5, 7), ("draw", "face", "ace", "bluff")


def every_late(jokers, length):
    return ["".join(late) for late in product([kind for kind in KINDS if jokers or kind != "X"], repeat=length)]


def every_plan(jokers):
    """Slots 7 to 9 or 6 to 9 by kind, with every way of keeping cards and of taking edges."""
    return [Plan(*each) for each in product(every_late(jokers, 3) + every_late(jokers, 4), KEPT, SWITCH_FROM, HABITS)]


def study(plans, jokers, count):
    """Each plan's mean points against this many of the engine's strips, with both taking edges by the quick rules."""
    rng, cards = Random(count), deck(jokers)
    decks = [tuple(rng.sample(cards, len(cards))) for _ in range(count)]
    theirs = [next(mixed_strips(cards[15:30], jokers, rng)) for cards in decks]
    return [quick_points(decks, [plan.strip(cards[:15]) for cards in decks], theirs).mean() for plan in plans]


def best_by_study(jokers, keep):
    """Every way of filling slots 6 to 9, and then the best of them with each kind in slot 5."""

    def best(plans, count, keep):
        halves = on_every_core(study, [(plans[start::2], jokers, count) for start in range(2)])
        means = dict(zip(plans[::2] + plans[1::2], halves[0] + halves[1], strict=True))
        return sorted(plans, key=means.get, reverse=True)[:keep]

    first = best([Plan(late) for late in every_late(jokers, 4)], 600, 50)
    second = best([Plan(kind + plan.late) for plan in first for kind in every_late(jokers, 1)], 1_500, 40)
    return best(second, 6_000, keep)


def traits_of(plans):
    """A row for each plan, for a ridge regression. Pairs are many and seldom seen, so they are held back more."""

    def traits(plan):
        late = plan.late.rjust(4, "-")
        single = {*enumerate(late), ("kept", plan.kept), ("from", plan.switch_from), plan.habit}
        single |= {(kind, min(late.count(kind), 3)) for kind in "FA"}
        pairs = {("78", late[1:3]), ("89", late[2:]), ("79", late[1::2]), (plan.habit, late[3])}
        return dict.fromkeys(single, 1) | dict.fromkeys(pairs, 0.35)

    names = sorted({name for plan in plans for name in traits(plan)}, key=repr)
    return np.array([[row.get(name, 0) for name in names] for row in map(traits, plans)])


def fitted_scores(table, tried, made, weights=1):
    """For every plan, above the mean of the races that the plans in `tried` have `made`."""
    seen, gains = table[tried], (np.array(made) - np.mean(made)) / 2
    weighed = seen.T * weights
    return (table @ np.linalg.solve(weighed @ seen + 15 * np.eye(seen.shape[1]), weighed @ gains)).round(9)


def favoured(scores):
    """How often each plan is tried: e times less for every 2 points that it seems to be behind."""
    return np.exp((scores - scores.max()) / 0.02)


def best_by_model(jokers, keep, count):
    """Plans race once each: first at random, and then as a regression rates them. It names at most two a strip."""
    plans, rng, tried, made = every_plan(jokers), Random(0), [], []
    # At first half of those tried leave slot 6 to the best card left, as most people would.
    table, favour = traits_of(plans), [6 if len(plan.late) == 3 else 1 for plan in plans]
    for size in (3 * count, count, count, count, count, count):
        tried += rng.choices(range(len(plans)), favour, k=size)
        made += on_every_core(
            points, [(plans[tried[n]], HARD, "model", n, jokers) for n in range(len(made), len(tried))]
        )
        scores = fitted_scores(table, tried, made)
        favour = favoured(scores)
    chosen = []
    for at in np.argsort(-scores, kind="stable"):
        if len(chosen) < keep and sum(plan.late[-3:] == plans[at].late[-3:] for plan in chosen) < 2:
            chosen.append(plans[at])
    return chosen, Tally(made[: 3 * count])


def search(jokers, scale=1.0):
    """How plans drawn at random did, the candidates, and how the best did on new deals."""
    modelled, at_random = best_by_model(jokers, 14, int(700 * scale))
    candidates = list(dict.fromkeys([*modelled, *best_by_study(jokers, 4)]))

    def heat(plans, count, deals):
        return dict(zip(plans, duels([(plan, HARD) for plan in plans], int(count * scale), jokers, deals), strict=True))

    def best(tallies, keep):
        return sorted(tallies, key=lambda plan: -tallies[plan].share)[:keep]

    first = heat(candidates, 250, "first")
    second = heat(best(first, 6), 600, "second")
    both = {plan: Tally(first[plan].points + second[plan].points) for plan in second}
    return at_random, candidates, heat(best(both, 1), 2_800, "final")
