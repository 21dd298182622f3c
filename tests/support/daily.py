"""A puzzle as the first release with puzzles stored it. Later ones must still read it, so it is never edited.

It is turn 8, and seat 0 has the edge, with the ten of spades in slot 9. Best is a face there: the king of hearts or
the queen of diamonds from the hand, or the jack of diamonds from slot 3.
"""

import json
from pathlib import Path

import msgspec

from games.rules import puzzles

STORED = json.loads((Path(__file__).parents[1] / "daily" / "stored_puzzle.json").read_text())
RIGHT = {"type": "edge", "turn": 8, "kind": "from_hand", "slot": 9, "card": "KH"}
WRONG = {"type": "edge", "turn": 8, "kind": "draw"}


def stored_puzzle(key="", unless=()):
    """Stands in for the search."""
    return msgspec.convert(STORED, puzzles.Puzzle)
