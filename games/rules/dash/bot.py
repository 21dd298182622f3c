"""The built-in bots. All try to finish on a face of the Target's suit; they differ in how far they look."""

from collections.abc import Iterator
from random import Random

from games.engine.cards import SUITS, Cards, Seat, without
from games.engine.game import Plan, RandomFor, Search
from games.rules.dash.compare import is_face
from games.rules.dash.events import SLOTS
from games.rules.dash.moves import SetStrip, TakeEdge
from games.rules.dash.odds import Position, strength, worth
from games.rules.dash.search.edges import best_edge
from games.rules.dash.search.knowledge import knowledge_of
from games.rules.dash.search.strips import mixed_strips
from games.rules.dash.state import switched
from games.rules.dash.strip import plain_strip
from games.rules.dash.view import View, legal

# Milliseconds. Long enough that a person sees the reveal before the bot answers it.
STRIP_TAKES = (1_500, 3_500)
EDGE_TAKES = (1_500, 2_500)
EASY_OVERLOOKS = 0.35
# Always blocking in slot 9 would be too easy to read.
LEVEL_4_BLOCKS = 0.8
# How far an edge that touched the Target or slot 10 is believed to have made the opponent match.
BELIEF = 0.9
# An unknown card is worth a little, and this settles ties in favour of drawing.
DRAW_BONUS = 0.005


def plan(level: str, view: View, seat: Seat, random_for: RandomFor) -> Plan | None:
    hand = view.hands[seat]
    if hand is None or (view.strips[seat] and view.edge_seat != seat):
        return None
    rng = random_for(str(view.turn))
    if not view.strips[seat]:
        return Plan(view.clock_from + rng.randint(*STRIP_TAKES), SetStrip(_strip(level, hand, rng)))
    at = view.clock_from + rng.randint(*EDGE_TAKES)
    if level == "hard":
        return Plan(at, Search(best_edge, knowledge_of(view, seat)))
    if level == "level 4":
        return Plan(at, _worthiest_edge(view, seat))
    if level == "easy" and rng.random() < EASY_OVERLOOKS:
        return Plan(at, TakeEdge(view.turn, "draw"))
    return Plan(at, _matching_edge(view, seat, target_first=level != "easy"))


def _worthiest_edge(view: View, seat: Seat) -> TakeEdge:
    position, their_suit = _position(view, seat), _their_suit(view, seat)
    return max(_edges(view, seat), key=lambda edge: _worth_after(edge, position, their_suit))


def _strip(level: str, hand: Cards, rng: Random) -> Cards:
    if level == "hard":
        return next(mixed_strips(hand, rng))
    if level in ("level 3", "level 4"):
        return plain_strip(hand, block=level == "level 4" and rng.random() < LEVEL_4_BLOCKS)
    cards = rng.sample(hand, len(hand))
    last = max(cards, key=is_face)
    rest = without(cards, [last])[: SLOTS - 1]
    return (*(sorted(rest, key=strength) if level == "medium" else rest), last)


def _matching_edge(view: View, seat: Seat, target_first: bool) -> TakeEdge:
    """Any edge that makes the last card match, without a thought for the turns to come."""
    position, draw = _position(view, seat), TakeEdge(view.turn, "draw")
    if position.matching:
        return draw
    matching = [edge for edge in _edges(view, seat) if _after(edge, position).matching]
    return max(matching, key=lambda edge: (edge.kind == "target") == target_first, default=draw)


def _edges(view: View, seat: Seat) -> Iterator[TakeEdge]:
    return (move for move in legal(view, seat) if isinstance(move, TakeEdge))


def _position(view: View, seat: Seat) -> Position:
    return Position(view.hands[seat] or (), tuple(card for card in view.strips[seat] if card), view.target or "")


def _after(edge: TakeEdge, position: Position) -> Position:
    return Position(*switched(*position, edge))


def _worth_after(edge: TakeEdge, position: Position, their_suit: dict[str, float]) -> float:
    return worth(_after(edge, position), edge.turn, their_suit) + (DRAW_BONUS if edge.kind == "draw" else 0)


def _their_suit(view: View, seat: Seat) -> dict[str, float]:
    """For each suit, the chance that the opponent's last card is a face of it, going by their latest telling edge."""
    for edge in reversed(view.edges):
        if edge.seat != seat and (edge.kind == "target" or SLOTS in edge.slots):
            return {suit: BELIEF if suit == edge.target[1] else (1 - BELIEF) / len(SUITS) for suit in SUITS}
    return dict.fromkeys(SUITS, 1 / len(SUITS))
