"""Races between players that are plain functions of a view, through the game's own rules but without its clocks."""

from concurrent.futures import ProcessPoolExecutor
from random import Random
from typing import NamedTuple

from games.engine.cards import SEATS, deck
from games.engine.events import Ended, Entry
from games.engine.game import Search, Step
from games.rules import GAMES
from games.rules.dash.moves import SetStrip
from games.rules.dash.search.edges import best_edge
from games.rules.dash.search.knowledge import knowledge_of

DASH = GAMES["dash"]


class Level(NamedTuple):
    name: str

    def __call__(self, view, rng):
        move = DASH.bot(self.name, view, view.viewer, lambda key: rng).move
        return move.run() if isinstance(move, Search) else move

    def __str__(self):
        return f"`{self.name}`"


HARD = Level("hard")
HASTY_ROUNDS = ((200, 24), (12, 80), (3, 200))


class Hasty(NamedTuple):
    """`hard` with a tenth of its samples, which is a point or so weaker and shows the same leanings."""

    strip: tuple[str, ...] = ()
    """In place of its own."""

    def __call__(self, view, rng):
        if view.strips[view.viewer]:
            return best_edge(knowledge_of(view, view.viewer), HASTY_ROUNDS)
        return SetStrip(self.strip) if self.strip else HARD(view, rng)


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


def race(players, key, jokers=False):
    """Its steps. The same key gives the same deal, and each seat the same dice."""
    options, cards = DASH.options({"jokers": jokers}), deck(jokers)
    dealt = DASH.rules.deal(options, tuple(Random(key).sample(cards, len(cards))))
    return race_on([Step(Entry(1, 0, dealt), DASH.rules.begin(options, dealt, 0), "setup", (0, 0))], players, key)


def race_on(steps, players, key, first_move=None):
    rules, steps, board = DASH.rules, list(steps), steps[-1].board
    dice = [Random(f"{key}:{seat}") for seat in SEATS]
    while not isinstance(steps[-1].entry.event, Ended):
        if seats := rules.awaited(board):
            move = first_move or players[seats[0]](DASH.visibility.view(board, seats[0]), dice[seats[0]])
            events, first_move = rules.decide(board, seats[0], move, 0), None
        else:
            events = rules.step(board, None)
        for event in events:
            board = rules.evolve(board, event, 0)
            steps.append(Step(Entry(len(steps) + 1, 0, event), board, rules.phase(board), (0, 0)))
    return steps


def points_of(steps, seat):
    winner = steps[-1].entry.event.winner
    return 1 if winner is None else 2 * (winner == seat)


def points(first, second, deals, number, jokers):
    seat = number % 2
    return points_of(race((second, first) if seat else (first, second), f"{deals}:{number}", jokers), seat)


def on_every_core(function, jobs):
    with ProcessPoolExecutor() as pool:
        return list(pool.map(function, *zip(*jobs, strict=True), chunksize=max(len(jobs) // 64, 1)))


def duels(pairs, count, jokers=False, deals="bench"):
    """A tally for each pair, all on the same deals. They change seats every race."""
    made = on_every_core(points, [(*pair, deals, number, jokers) for pair in pairs for number in range(count)])
    return [Tally(made[start : start + count]) for start in range(0, len(made), count)]
