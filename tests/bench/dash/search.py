"""Looks for the simple plan that does best against `hard`.

Two routes name candidates: a study of the engine's strips, and a model fitted to real races, which also sees what its
edges give away. The candidates then race it, and the best is measured again on new deals.
"""

from random import Random

import numpy as np

from games.engine.cards import deck
from games.rules.dash.search.bits import BIT, bits, columns
from games.rules.dash.search.rollouts import Races, play_out
from games.rules.dash.search.strips import mixed_strips
from tests.bench.dash.plans import Plan
from tests.bench.dash.races import HARD, Hasty, Tally, duels, on_every_core, points
from tests.bench.dash.rivals import Rivals, every_late

# Without jokers and with them: the best that longer searches have found. They always reach the last heat.
KNOWN = {
    False: [Plan("FFLH", 2, 5, "bluff"), Plan("FFLM", 2, 5, "bluff")],
    True: [Plan("FAFM", 2, 5, "bluff"), Plan("AFFX", 2, 5)],
}


def study(plans, jokers, count):
    """Each plan's mean points against this many of the engine's strips, with both taking edges by the quick rules."""
    rng, cards = Random(count), deck(jokers)
    decks = [tuple(rng.sample(cards, len(cards))) for _ in range(count)]
    theirs = columns(next(mixed_strips(cards[15:30], rng)) for cards in decks)
    rows = [(bits(cards[:15]), bits(cards[15:30]), *map(BIT.get, cards[30:40])) for cards in decks]
    dealt, pile = np.split(np.array(rows, np.uint64).T.copy(), [2])

    def mean_points(plan):
        strips = np.stack([columns(plan.strip(cards[:15]) for cards in decks), theirs], axis=1)
        hands = dealt ^ np.bitwise_or.reduce(strips)
        races = Races(0, strips, hands, np.zeros_like(hands), pile[0].copy(), pile, guards=(False, True))
        return play_out(races).points.mean()

    return [mean_points(plan) for plan in plans]


def best_by_study(jokers, keep):
    """Every way of filling slots 6 to 9, and then the best of them with each kind in slot 5."""

    def best(plans, count, keep):
        halves = on_every_core(study, [(plans[start::2], jokers, count) for start in range(2)])
        means = dict(zip(plans[::2] + plans[1::2], halves[0] + halves[1], strict=True))
        return sorted(plans, key=means.get, reverse=True)[:keep]

    first = best([Plan(late, kept=2) for late in every_late(jokers, 4)], 1_500, 50)
    second = best([plan._replace(late=kind + plan.late) for plan in first for kind in every_late(jokers, 1)], 3_000, 40)
    return best(second, 12_000, keep)


def best_by_model(jokers, keep, count):
    """Plans race once each: first at random, and then as a regression rates them. It names one plan a strip."""
    rivals, rounds = Rivals(jokers, remembered=1), []
    for size in (2 * count, *[count] * 8):
        jobs = [(plan, Hasty(), f"model:{len(rounds)}", n, jokers) for n, plan in enumerate(rivals.draw(size))]
        rounds.append(on_every_core(points, jobs))
        rivals.learn(rounds[-1])
    by_strip = {}
    for plan in rivals.ranked:
        by_strip.setdefault(plan.late, plan)
    return list(by_strip.values())[:keep], Tally(rounds[0])


def search(jokers, scale=1.0):
    """How plans drawn at random did, the candidates, and how the last heat went on new deals."""
    modelled, at_random = best_by_model(jokers, 8, int(1_400 * scale))
    candidates = list(dict.fromkeys([*modelled, *best_by_study(jokers, 4)]))

    def heat(plans, count, deals, engine):
        tallies = duels([(plan, engine) for plan in plans], int(count * scale), jokers, deals)
        return dict(zip(plans, tallies, strict=True))

    first = heat(candidates, 600, "first", Hasty())
    best = max(first, key=lambda plan: first[plan].share)
    last = heat(list(dict.fromkeys([best, *KNOWN[jokers]])), 4_000, "last", HARD)
    return at_random, list(dict.fromkeys([*candidates, *last])), last
