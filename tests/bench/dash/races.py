"""Races between players that are plain functions of a view, through the game's own rules but without its clocks."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from random import Random
from typing import NamedTuple

from games.engine.cards import SEATS, deck
from games.engine.events import Ended, Entry
from games.engine.game import Search, Step
from games.rules import GAMES

DASH = GAMES["dash"]


class Level(NamedTuple):
    name: str

    def __call__(self, view, rng):
        move = DASH.bot(self.name, view, view.viewer, lambda key: rng).move
        return move.run() if isinstance(move, Search) else move

    def __str__(self):
        return f"`{self.name}`"


class Tally(NamedTuple):
    """Of the first player's points in each race: 2 for a win, 1 for no winner."""

    points: list[int]

    @property
    def decided(self):
        return len(self.points) - self.points.count(1)

    @property
    def share(self):
        return self.points.count(2) / self.decided

    @property
    def score(self):
        return sum(self.points) / len(self.points) / 2

    def __str__(self):
        """The share of decided races, with its 95% interval."""
        return f"{self.share:.1%} ± {196 * (self.share * (1 - self.share) / self.decided) ** 0.5:.1f}"


def race(players: tuple[Callable, Callable], key, jokers=False):
    """Its steps. The same key gives the same deal, and each seat the same dice."""
    rules, options = DASH.rules, DASH.options({"jokers": jokers})
    cards, dice = deck(jokers), [Random(f"{key}:{seat}") for seat in SEATS]
    dealt = rules.deal(options, tuple(Random(key).sample(cards, len(cards))))
    board = rules.begin(options, dealt, 0)
    steps = [Step(Entry(1, 0, dealt), board, "setup", (0, 0))]
    while not isinstance(steps[-1].entry.event, Ended):
        if seats := rules.awaited(board):
            seat = seats[0]
            events = rules.decide(board, seat, players[seat](DASH.visibility.view(board, seat), dice[seat]), 0)
        else:
            events = rules.step(board, None)
        for event in events:
            board = rules.evolve(board, event, 0)
            steps.append(Step(Entry(len(steps) + 1, 0, event), board, rules.phase(board), (0, 0)))
    return steps


def _points(first, second, deals, number, jokers):
    seat = number % 2
    winner = race((second, first) if seat else (first, second), f"{deals}:{number}", jokers)[-1].entry.event.winner
    return 1 if winner is None else 2 * (winner == seat)


def on_every_core(function, jobs):
    with ProcessPoolExecutor() as pool:
        return list(pool.map(function, *zip(*jobs, strict=True), chunksize=max(len(jobs) // 64, 1)))


def duels(pairs, count, jokers=False, deals="bench"):
    """A tally for each pair, all on the same deals. They change seats every race."""
    points = on_every_core(_points, [(*pair, deals, number, jokers) for pair in pairs for number in range(count)])
    return [Tally(points[start : start + count]) for start in range(0, len(points), count)]
