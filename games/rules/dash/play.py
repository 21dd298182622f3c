"""Strips and edges: whether they stand."""

from games.engine.cards import Seat
from games.engine.events import Event
from games.engine.moves import Move, Refusal
from games.rules.dash.events import SLOTS, Arranged, EdgeTaken, StripSet
from games.rules.dash.moves import Arrange, SetStrip, TakeEdge
from games.rules.dash.state import Board

# Far more than anybody shuffles ten cards about, and few enough that they cannot fill the log.
MAX_DRAFTS = 300


def decide(board: Board, seat: Seat, move: Move, at: int) -> list[Event] | Refusal:
    if isinstance(move, SetStrip | Arrange):
        return _lay(board, seat, move)
    assert isinstance(move, TakeEdge)
    if board.edge_seat != seat or move.turn != board.turn:
        return Refusal("not_now", "not_your_edge")
    return _take_edge(board, seat, move)


def move_behind(board: Board, event: Event) -> Move | None:
    if isinstance(event, EdgeTaken):
        return TakeEdge(board.turn, event.kind, event.slot, event.slots, event.card)
    if isinstance(event, Arranged):
        return Arrange(event.cards)
    return SetStrip(event.cards) if isinstance(event, StripSet) else None


def _lay(board: Board, seat: Seat, move: SetStrip | Arrange) -> list[Event] | Refusal:
    if board.strips[seat]:
        return Refusal("not_now", "strip_laid")
    cards = [card for card in move.cards if card]
    if len(move.cards) != SLOTS or len(set(cards)) < len(cards):
        return Refusal("illegal", "ten_cards")
    if not set(cards) <= set(board.hands[seat]):
        return Refusal("illegal", "not_in_hand")
    if isinstance(move, SetStrip):
        return [StripSet(move.cards, seat=seat)]
    if board.draft_counts[seat] >= MAX_DRAFTS:
        return Refusal("too_fast", "too_many_drafts")
    return [] if move.cards == board.drafts[seat] else [Arranged(seat, move.cards)]


def _take_edge(board: Board, seat: Seat, move: TakeEdge) -> list[Event] | Refusal:
    match move:
        case TakeEdge(kind="draw"):
            return [EdgeTaken("draw", card=board.pile[0], seat=seat)]
        case TakeEdge(kind="in_strip", slots=(one, other)):
            if one == other:
                return Refusal("illegal", "same_slot")
            return [EdgeTaken("in_strip", slots=move.slots, seat=seat)]
        case TakeEdge(kind="from_hand", slot=int(), card=str()):
            edge = EdgeTaken("from_hand", slot=move.slot, card=move.card, seat=seat)
        case TakeEdge(kind="target", card=str()):
            edge = EdgeTaken("target", card=move.card, seat=seat)
        case _:
            return Refusal("malformed")
    return [edge] if move.card in board.hands[seat] else Refusal("illegal", "not_in_hand")
