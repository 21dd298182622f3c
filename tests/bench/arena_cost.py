"""What the arena's pairing function costs, from 125 free players to 2,000. See arena.py."""

import gc
import math
import time
from itertools import combinations
from random import Random

from games.tournaments.formats import arena
from games.tournaments.formats.base import Candidate, Field

SIZES = (125, 250, 500, 1_000, 2_000)
BLOCKS_EACH = 5


def ordinary(size, luck):
    """Points, waits and last opponents at random."""
    met = luck.sample(range(size), size)
    last = {one: other for pair in zip(met[::2], met[1::2], strict=False) for one, other in (pair, pair[::-1])}
    wins = [luck.randrange(15) for _ in range(size)]
    return Field([Candidate(n, 2 * wins[n], wins[n], luck.uniform(0, 5), last.get(n)) for n in range(size)], busy=2)


def equal_points(size, luck):
    return Field([Candidate(n, waited=luck.uniform(0, 5)) for n in range(size)], busy=2)


def last_opponent_adjacent(size, luck):
    return Field([Candidate(n, n // 2, 0, luck.uniform(0, 5), n ^ 1) for n in range(size)], busy=2)


def half_away(size, luck):
    return Field([one._replace(is_here=luck.random() < 0.5) for one in ordinary(size, luck).free], busy=2)


def neighbours_blocked(size, luck):
    """Everybody blocks those next below them in the standings."""
    blocks = {frozenset((n, n - step)) for n in range(size) for step in range(1, BLOCKS_EACH + 1) if n >= step}
    return last_opponent_adjacent(size, luck)._replace(blocks=blocks)


def clique_left_over(size, luck):
    """As many blocks, all within one group at the bottom. It chooses last, so its members must split other couples."""
    clique = math.isqrt(2 * BLOCKS_EACH * size)
    clique += (size - clique) % 2
    free = [Candidate(n, n + 999 * (n >= clique), 0, 0 if n < clique else 1 + size - n) for n in range(size)]
    return Field(free, busy=2, blocks=set(map(frozenset, combinations(range(clique), 2))))


FIELDS = (ordinary, equal_points, last_opponent_adjacent, half_away, neighbours_blocked, clique_left_over)


def least_times(jobs, repeats, clock=time.perf_counter):
    """The sizes take turns, so that a busy moment falls on all. The least time is the least disturbed."""
    times = {size: [] for size in jobs}
    for _ in range(repeats):
        for size, job in jobs.items():
            gc.collect()
            began = clock()
            job()
            times[size].append(clock() - began)
    return [min(taken) for taken in times.values()]


def row(times):
    """`growth` is the time over n log n, as a share of that at the smallest size."""
    each = [taken / (size * math.log(size)) for size, taken in zip(SIZES, times, strict=True)]
    return {"ms": [round(taken * 1000, 2) for taken in times], "growth": [round(one / each[0], 2) for one in each]}


def of_the_function(repeats):
    rows = {}
    for make in FIELDS:
        fields = {size: make(size, Random(size)) for size in SIZES}
        assert all(len(arena.pair(field)) >= size // 2 - BLOCKS_EACH for size, field in fields.items())
        jobs = {size: lambda field=field: arena.pair(field) for size, field in fields.items()}
        rows[make.__name__] = row(least_times(jobs, repeats, time.process_time))
    return rows
