"""The engine's edges."""

from games.rules.dash.compare import matches
from games.rules.dash.events import SLOTS
from games.rules.dash.moves import TakeEdge, every_edge
from games.rules.dash.search.choosing import Rounds, best_of
from games.rules.dash.search.knowledge import Knowledge
from games.rules.dash.search.samples import Position
from games.rules.dash.state import switched

ROUNDS = ((200, 96), (24, 320), (8, 900), (3, 1_700))
# How far ahead a change of the slots still to be compared must be, in hundredths of the score. Small gains rest on the
# beliefs alone. Chasing them would make all strips of the mixture alike, and a plan could then counter them.
REARRANGING = 5


def best_edge(known: Knowledge, rounds: Rounds = ROUNDS) -> TakeEdge:
    # Switching two face-up cards changes nothing.
    edges = [edge for edge in every_edge(known.turn, known.hand) if not edge.slots or max(edge.slots) > known.turn]
    positions = [position_after(known, edge) for edge in edges]
    to_compare = slice(known.turn, SLOTS - 1)
    handicaps = [REARRANGING * (after.strip[to_compare] != known.strip[to_compare]) for after in positions]
    return edges[best_of(known, positions, rounds, handicaps)]


def position_after(known: Knowledge, edge: TakeEdge) -> Position:
    assert known.target
    hand, strip, target = switched(known.hand, known.strip, known.target, edge)
    # A bluff would fool the quick rules, and nobody else.
    telling = (target, strip[-1]) != (known.target, known.strip[-1]) and matches(strip[-1], target)
    return Position(hand, strip, target, target[1] if telling else known.shown_suits[0], edge.kind == "draw")
