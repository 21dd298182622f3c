"""Whether following the review wins more, and whether a choice costs what the review says."""

from itertools import pairwise
from typing import NamedTuple

from games.rules.dash.events import EdgeTaken
from games.rules.dash.moves import SetStrip
from games.rules.dash.review import as_move
from games.rules.dash.review.grades import best_strip, grade_edge, grade_strip
from games.rules.dash.search.edges import best_edge
from games.rules.dash.search.knowledge import before_laying, knowledge_of
from tests.bench.dash.races import DASH, HARD, Hasty, points_of, race, race_on


class Advised(NamedTuple):
    """Lays as this player does, and takes the edges that the engine finds in haste."""

    player: object

    def __call__(self, view, rng):
        return (Hasty() if view.strips[view.viewer] else self.player)(view, rng)


def follower(view, rng):
    """Lays the strip that the review would call best too."""
    if view.strips[view.viewer]:
        return Hasty()(view, rng)
    return SetStrip(best_strip(before_laying(view.hands[view.viewer], view.options["jokers"])))


class Cost(NamedTuple):
    turn: int
    """0 for the strip."""
    grade: str
    told: float
    lost: float


def costs(player, key):
    """For each of this player's choices that was not the best: both are raced on, with `hard` in both seats."""
    steps = race((player, HARD), key)

    def cost(at, turn, graded, best, chosen):
        made = [points_of(race_on(steps[: at + 1], (HARD, HARD), key, move), 0) for move in (best, chosen)]
        return Cost(turn, graded.grade, graded.cost, (made[0] - made[1]) / 2)

    strip = grade_strip(before_laying(steps[0].board.hands[0], False), steps[1].board.strips[0])
    found = [cost(0, 0, strip, SetStrip(strip.best), SetStrip(strip.laid))] if strip.grade != "best" else []
    for at, (before, after) in enumerate(pairwise(steps)):
        if isinstance(event := after.entry.event, EdgeTaken) and event.seat == 0:
            known, taken = knowledge_of(DASH.visibility.view(before.board, 0), 0), as_move(event, before.board.turn)
            graded = grade_edge(known, best_edge(known), taken)
            found += [cost(at, known.turn, graded, graded.best, taken)] if graded.grade != "best" else []
    return found
