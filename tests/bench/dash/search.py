"""Looks for the simple plan that does best against `hard`."""

from itertools import product
from random import Random

from games.engine.cards import deck
from games.rules.dash.search.strips import mixed_strips
from tests.bench.dash.mixture import quick_points
from tests.bench.dash.plans import KINDS, Plan
from tests.bench.dash.races import on_every_core


def study(plans, jokers, count):
    """Each plan's strip against this many of the engine's own, with edges by the quick rules: its mean points."""
    rng, cards = Random(count), deck(jokers)
    decks = [tuple(rng.sample(cards, len(cards))) for _ in range(count)]
    theirs = [next(mixed_strips(cards[15:30], jokers, rng)) for cards in decks]
    return [quick_points(decks, [plan.strip(cards[:15]) for cards in decks], theirs).mean() for plan in plans]


def best_strips(jokers, count):
    """Every way of filling slots 6 to 9, and then the best of them with each kind in slot 5 and each number kept."""
    kinds = [kind for kind in KINDS if jokers or kind != "X"]

    def best(plans, races, keep):
        halves = on_every_core(study, [(plans[start::2], jokers, races) for start in range(2)])
        points = dict(zip(plans[::2] + plans[1::2], halves[0] + halves[1], strict=True))
        return {plan: points[plan] for plan in sorted(plans, key=points.get, reverse=True)[:keep]}

    first = best([Plan("".join(late)) for late in product(kinds, repeat=4)], 500, 60)
    second = best([Plan(kind + plan.late, kept) for plan in first for kind in ("", *kinds) for kept in (2, 3)], 1500, 60)
    return best(list(second), 6000, count)
