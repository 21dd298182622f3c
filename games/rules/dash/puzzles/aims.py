"""Which edges are one choice."""

from typing import NamedTuple

from games.rules.dash.compare import matches
from games.rules.dash.moves import TakeEdge
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.state import switched

# Cards are of equal use in a place if the scores that they give there are this close.
EQUAL_USE = 0.03


class Aim(NamedTuple):
    """What an edge does, whichever card it uses and wherever that comes from."""

    draws: bool
    turns_target: bool
    slots: tuple[int, ...]
    """Those that it changes and that are still to be revealed."""
    matching: bool
    """Whether the last card then matches."""


def aim_of(known: Knowledge, edge: TakeEdge) -> Aim:
    assert known.target
    _, strip, target = switched(known.hand, known.strip, known.target, edge)
    slots = tuple(slot for slot in edge.slots or (edge.slot or 0,) if slot > known.turn)
    return Aim(edge.kind == "draw", edge.kind == "target", slots, matches(strip[-1], target))
