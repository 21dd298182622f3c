"""Prints Speed's figures in docs/bots.md. Run it with `python -m tests.bench.bots [MATCHES]`."""

import dataclasses
import sys
import time
from collections import Counter
from functools import partial
from itertools import pairwise
from math import ceil
from statistics import median

from games.engine.bots import seeded_random
from games.engine.cards import SEATS
from games.engine.game import Plan
from games.engine.simulate import simulate
from games.rules import GAMES
from games.rules.speed.moves import Play

SPEED = GAMES["speed"]
LEVELS = list(SPEED.levels.values())
STEPS = [(higher, lower) for lower, higher in pairwise(LEVELS)]
VARIATIONS = [{"doubles": False}, {"batches": False}, {"jokers": True}, {"auto_draw": True}]
REACH = 400


def newcomer(view, seat, random_for):
    """One card at a time, 2 to 3 s after anything last changed."""
    moves, since = SPEED.visibility.legal(view, seat), max(view.acted_at[seat], *view.topped_at)
    return Plan(since + random_for(str(since)).randint(2_000, 3_000), moves[0]) if moves else None


def scanner(glance, view, seat, random_for):
    """Tries each card on each pile, a glance at a time and round and round. It draws after a fruitless round."""
    hand, since = view.hands[seat] or (), view.acted_at[seat]
    pairs = [(card, pile) for card in hand if card for pile in (0, 1)]
    round_takes, plans = len(pairs) * glance, []
    for move in SPEED.visibility.legal(view, seat):
        seen = since + round_takes + 1
        if isinstance(move, Play):
            seen = since + (pairs.index((move.cards[0], move.pile)) + 1) * glance
            seen += max(ceil((view.topped_at[move.pile] - seen) / round_takes), 0) * round_takes
        plans.append(Plan(seen + REACH, move))
    return min(plans, key=lambda plan: plan.at, default=None)


# Stand-ins for people, which share no code and no way of looking with the built-in bot.
MODELS = {"newcomer": newcomer, "scanner": partial(scanner, 250), "quick scanner": partial(scanner, 80)}


def with_models(game):
    def plan(level, view, seat, random_for):
        return MODELS[level](view, seat, random_for) if level in MODELS else game.bot(level, view, seat, random_for)

    return dataclasses.replace(game, bot=plan)


def duel(game, first, second, matches, options=None):
    """Wins of the first, wins of the second, and matches without a winner. They change seats every match."""
    tally = Counter()
    for number in range(matches):
        swap = number % 2
        record = simulate(game, options, (second, first) if swap else (first, second), f"bench:{number}")
        winner = record.entries[-1].event.winner
        tally[None if winner is None else winner ^ swap] += 1
    return tally[0], tally[1], tally[None]


def thinking(game, level, matches):
    """Microseconds for each plan that found a move."""
    times = []
    for number in range(matches):
        for _, state in simulate(game, None, (level, level), f"bench:{number}").steps():
            for seat in SEATS if state.phase in ("setup", "playing") else ():
                view, start = game.visibility.view(state.board, seat), time.thread_time_ns()
                if game.bot(level, view, seat, seeded_random(str(number), seat)):
                    times.append((time.thread_time_ns() - start) / 1000)
    return times


def share(first, second, matches, options=None):
    """Of all matches, so one without a winner counts against the first."""
    return f"{duel(with_models(SPEED), first, second, matches, options)[0] / matches:.1%}"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main(matches):
    row("Level", "Beats the one below", *(f"`{model}` beats it" for model in MODELS))
    for below, level in pairwise([None, *LEVELS]):
        step = share(level, below, matches) if below else ""
        row(level, step, *(share(model, level, matches // 5) for model in MODELS))
    row("Variation", *LEVELS[1:])
    for options in VARIATIONS:
        row(str(options), *(share(higher, lower, matches // 5, options) for higher, lower in STEPS))
    for level in LEVELS[0], LEVELS[-1]:
        print(f"A plan of {level} takes {median(thinking(SPEED, level, matches // 25)):.0f} µs at the median.")


if __name__ == "__main__":
    main(max(int(sys.argv[1]), 25) if sys.argv[1:] else 2500)
