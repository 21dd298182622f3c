"""Positions in which one choice of edge is far better than any other. docs/daily.md has the method."""

from games.rules.dash.puzzles.finding import find_puzzle
from games.rules.dash.puzzles.puzzle import Outcome, Puzzle
from games.rules.dash.puzzles.solution import Solution, solution

__all__ = ["Outcome", "Puzzle", "Solution", "find_puzzle", "solution"]
