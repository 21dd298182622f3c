"""Strips and edges, each judged only on what its player knew."""

from itertools import islice
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from games.engine.cards import Cards, without
from games.rules.dash.moves import TakeEdge
from games.rules.dash.review import reasons
from games.rules.dash.search.choosing import Shortfall, best_of, shortfall
from games.rules.dash.search.edges import position_after
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.samples import Position
from games.rules.dash.search.strips import is_in_mixture, mixed_strips

Grade: TypeAlias = Literal["best", "good", "inaccuracy", "mistake"]

# Costs, in score. The first is well above the engine's own doubt about an opponent's habits.
INACCURACY, MISTAKE = 0.05, 0.12
# A cost within this many standard errors may be the sampling's.
ERRORS = 3
# By turn, the share of an edge's cost that stands. The quick rules never make up for a poor edge, and the engine, with
# more edges to come, mostly does. `python -m tests.bench.dash costs` checks these.
LASTING = (1.0, 0.25, 0.25, 0.3, 0.35, 0.4, 0.5, 0.75, 0.9, 1.0)
EDGE_SAMPLES, STRIP_SAMPLES = 6_000, 2_000
STRIPS_TRIED = 16
STRIP_ROUNDS = ((STRIPS_TRIED, 1_000),)


class EdgeGrade(NamedTuple):
    best: TakeEdge
    cost: float
    grade: Grade
    why: reasons.Purpose
    """What the best edge was for."""
    fault: reasons.Fault | None

    @property
    def points(self) -> int:
        return round(100 * self.cost)


class StripGrade(NamedTuple):
    laid: Cards
    best: Cards
    cost: float
    grade: Grade
    why: reasons.StripFinding

    @property
    def points(self) -> int:
        return round(100 * self.cost)


def grade_edge(known: Knowledge, best: TakeEdge, taken: TakeEdge) -> EdgeGrade:
    better, chosen = position_after(known, best), position_after(known, taken)
    short = None if taken == best else shortfall(known, better, chosen, EDGE_SAMPLES)
    short = short and Shortfall(*(figure * LASTING[known.turn] for figure in short))
    grade = _grade(short)
    fault = None if grade in ("best", "good") else reasons.fault(known, better, chosen)
    return EdgeGrade(best, _cost(short), grade, reasons.purpose(known, better), fault)


def grade_strip(known: Knowledge, laid: Cards) -> StripGrade:
    """Every strip of the mixture is a best one: laying only the one that scores highest would be easy to counter."""
    best = laid if is_in_mixture(known.hand, laid) else best_strip(known)
    short = shortfall(known, _laid(known, best), _laid(known, laid), STRIP_SAMPLES) if best != laid else None
    if short and not short.cost:
        best, short = laid, None
    grade = _grade(short)
    why = reasons.strip_finding(known, _laid(known, best), _laid(known, laid), grade in ("best", "good"))
    return StripGrade(laid, best, _cost(short), grade, why)


def best_strip(known: Knowledge) -> Cards:
    strips = list(islice(mixed_strips(known.hand, Random(repr(known))), STRIPS_TRIED))
    return strips[best_of(known, [_laid(known, strip) for strip in strips], STRIP_ROUNDS)]


def _laid(known: Knowledge, strip: Cards) -> Position:
    return Position(without(known.hand, strip), strip, None)


def _cost(short: Shortfall | None) -> float:
    return round(short.cost, 3) if short else 0.0


def _grade(short: Shortfall | None) -> Grade:
    if short is None:
        return "best"
    if short.cost < max(INACCURACY, ERRORS * short.error):
        return "good"
    return "inaccuracy" if short.cost < MISTAKE else "mistake"
