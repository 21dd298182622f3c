"""What a player is told once they have answered."""

from typing import NamedTuple

from games.rules.dash.moves import TakeEdge
from games.rules.dash.puzzles.aims import EQUAL_USE, Aim, aim_of
from games.rules.dash.puzzles.puzzle import Outcome, Puzzle
from games.rules.dash.review import reasons
from games.rules.dash.review.grades import EdgeGrade
from games.rules.dash.search.edges import position_after
from games.rules.dash.search.knowledge import Knowledge, knowledge_of
from games.rules.dash.view import View


class Choice(NamedTuple):
    """Edges with one aim, shown by the player's own if it is among them, and otherwise by the best."""

    outcome: Outcome
    is_own: bool
    equals: tuple[TakeEdge, ...]
    """Its other edges that do as well."""


class Solution(NamedTuple):
    choices: list[Choice]
    """The best first."""
    graded: EdgeGrade
    """The player's edge, in the review's terms."""


def solution(puzzle: Puzzle, view: View, own: Outcome) -> Solution:
    known, best = knowledge_of(view, puzzle.seat), own if own.right else puzzle.outcomes[0]
    better, chosen = position_after(known, best.edge), position_after(known, own.edge)
    fault = None if own.right else reasons.fault(known, better, chosen)
    grade = EdgeGrade(
        best.edge, best.score - own.score, "best" if own.right else "mistake", reasons.purpose(known, better), fault
    )
    return Solution(_choices(known, puzzle, own), grade)


def _choices(known: Knowledge, puzzle: Puzzle, own: Outcome) -> list[Choice]:
    by_aim: dict[tuple[bool, Aim], list[Outcome]] = {}
    for outcome in puzzle.outcomes:
        by_aim.setdefault((outcome.right, aim_of(known, outcome.edge)), []).append(outcome)
    choices = []
    for outcomes in by_aim.values():
        equal = [outcome for outcome in outcomes if outcome.score >= outcomes[0].score - EQUAL_USE]
        shown = own if own in equal else equal[0]
        choices.append(Choice(shown, shown == own, tuple(each.edge for each in equal if each != shown)))
        if own in outcomes and own not in equal:
            choices.append(Choice(own, True, ()))
    return sorted(_without_idling(known, choices), key=lambda choice: -choice.outcome.score)


def _without_idling(known: Knowledge, choices: list[Choice]) -> list[Choice]:
    """A switch among cards that are spent is worth a line only if it does better than a draw."""
    draw = next(choice.outcome for choice in choices if choice.outcome.edge.kind == "draw")
    idle = aim_of(known, draw.edge)._replace(draws=False)
    return [
        choice
        for choice in choices
        if choice.is_own or aim_of(known, choice.outcome.edge) != idle or choice.outcome.score > draw.score + EQUAL_USE
    ]
