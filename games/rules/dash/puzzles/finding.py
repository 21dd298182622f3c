"""Decides which positions are puzzles. Too slow for the server's process."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from games.rules.dash import DASH
from games.rules.dash.moves import TakeEdge, every_edge
from games.rules.dash.puzzles.aims import EQUAL_USE, aim_of
from games.rules.dash.puzzles.puzzle import Outcome, Puzzle
from games.rules.dash.puzzles.races import late_edges
from games.rules.dash.review import reasons
from games.rules.dash.review.chances import USUAL_WINS, trusted
from games.rules.dash.review.grades import ERRORS
from games.rules.dash.search.edges import position_after
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.samples import sample

# How far every right edge must be ahead of every wrong one, in score.
MARGIN = 0.1
# A glance picks the positions that deserve a proof, which then has new samples.
GLANCE, PROOF = 300, 3_000


class Trial(NamedTuple):
    outcomes: list[Outcome]
    """The best first. Those that do as well as the best are marked as right."""
    scores: NDArray[np.float64]
    """By outcome and sample."""

    @property
    def right(self) -> list[TakeEdge]:
        return [outcome.edge for outcome in self.outcomes if outcome.right]

    def lead(self, errors: int) -> float:
        """The least by which a right edge beats a wrong one, less this many standard errors of the sampling."""
        right, wrong = np.split(self.scores, [len(self.right)])
        if not len(wrong):
            return 0.0
        gaps = (each - wrong for each in right)
        return min(float((gap.mean(1) - errors * gap.std(1) / gap.shape[1] ** 0.5).min()) for gap in gaps)


def find_puzzle(key: str, unless: Collection[str] = ()) -> Puzzle:
    """The first in the races that follow from this key, `unless` its reason is one of these."""
    for number in count():
        for seat, events, known in late_edges(f"{key}:{number}"):
            if outcomes := prove(known, unless):
                return Puzzle(DASH.version, seat, events, tuple(outcomes), reason_for(known, outcomes[0].edge))
    raise AssertionError


def prove(known: Knowledge, unless: Collection[str] = ()) -> list[Outcome] | None:
    """Every edge's outcome, if the position is a puzzle, `unless` its reason is one of these."""
    for samples, errors in ((GLANCE, 0), (PROOF, ERRORS)):
        trial = _try_every_edge(known, samples)
        if len({aim_of(known, edge) for edge in trial.right}) > 1:
            return None
        # An answer that the cards do not explain teaches nothing.
        if {reason_for(known, edge) for edge in trial.right} & {"did_best", *unless} or trial.lead(errors) < MARGIN:
            return None
    return trial.outcomes


def reason_for(known: Knowledge, edge: TakeEdge) -> str:
    return reasons.purpose(known, position_after(known, edge)).kind


def _try_every_edge(known: Knowledge, samples: int) -> Trial:
    edges = every_edge(known.turn, known.hand)
    wins, losses = _chances(known, edges, samples)
    outcomes = [
        Outcome(edge, round(float(win), 3), round(float(loss), 3))
        for edge, win, loss in zip(edges, wins.mean(1), losses.mean(1), strict=True)
    ]
    order = sorted(range(len(edges)), key=lambda index: -outcomes[index].score)
    enough = outcomes[order[0]].score - EQUAL_USE
    marked = [replace(outcomes[index], right=outcomes[index].score >= enough) for index in order]
    return Trial(marked, ((1 + wins - losses) / 2)[order])


def _chances(known: Knowledge, edges: Sequence[TakeEdge], samples: int) -> NDArray[np.float64]:
    """Of a win and of a loss, by edge and sample. As in the review's graph, each later edge evens the race a little."""
    positions = [position_after(known, edge) for edge in edges]
    hidden, parts = sample(known, samples, f"puzzle:{samples}"), []
    # A few at a time, to keep the worker small.
    for start in range(0, samples, GLANCE):
        ends = hidden.finishes(positions, slice(start, start + GLANCE))
        trust = trusted(ends) / 10_000
        both = [trust * (ends.points == points) + (1 - trust) * USUAL_WINS[known.jokers] / 100 for points in (2, 0)]
        parts.append(np.reshape(both, (2, len(edges), -1)))
    return np.concatenate(parts, axis=2)
