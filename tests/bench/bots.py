"""Prints Speed's figures in docs/bots.md. Run it with `python -m tests.bench.bots [MATCHES]`."""

import dataclasses
import sys
import time
from collections import Counter
from statistics import median

from games.engine.bots import seeded_random
from games.engine.cards import SEATS
from games.engine.game import LEVELS, Plan
from games.engine.simulate import simulate
from games.rules import GAMES

SPEED = GAMES["speed"]
PAIRINGS = [("medium", "easy"), ("hard", "medium"), ("hard", "easy"), ("hard", "hard")]
PAIRINGS += [("newcomer", "easy"), ("newcomer", "medium")]


def with_newcomer(game):
    """A stand-in for a first-time player: one card at a time, 2 to 3 s after anything last changed."""

    def plan(level, view, seat, random_for):
        if level != "newcomer":
            return game.bot(level, view, seat, random_for)
        moves, since = game.visibility.legal(view, seat), max(view.acted_at[seat], *view.topped_at)
        return Plan(since + random_for(str(since)).randint(2_000, 3_000), moves[0]) if moves else None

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


def main(matches):
    print("| Pairing | Won | Lost | Share |\n|---|--:|--:|--:|")
    for first, second in PAIRINGS:
        won, lost, _ = duel(with_newcomer(SPEED), first, second, matches)
        print(f"| `{first}` v `{second}` | {won} | {lost} | {won / (won + lost):.0%} |")
    for level in LEVELS:
        print(f"A plan of {level} takes {median(thinking(SPEED, level, max(matches // 10, 1))):.0f} µs at the median.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
