"""The engine's edges."""

from games.rules.dash.compare import matches
from games.rules.dash.moves import TakeEdge, every_edge
from games.rules.dash.search.choosing import Rounds, best_of
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.samples import Position
from games.rules.dash.state import switched

ROUNDS = ((200, 96), (24, 320), (8, 900), (3, 1_700))


def best_edge(known: Knowledge, rounds: Rounds = ROUNDS) -> TakeEdge:
    # Switching two face-up cards changes nothing.
    edges = [edge for edge in every_edge(known.turn, known.hand) if not edge.slots or max(edge.slots) > known.turn]
    return edges[best_of(known, [position_after(known, edge) for edge in edges], rounds)]


def position_after(known: Knowledge, edge: TakeEdge) -> Position:
    assert known.target
    hand, strip, target = switched(known.hand, known.strip, known.target, edge)
    # A bluff would fool the quick rules, and nobody else.
    telling = (target, strip[-1]) != (known.target, known.strip[-1]) and matches(strip[-1], target)
    return Position(hand, strip, target, target[1] if telling else known.shown_suits[0], edge.kind == "draw")
