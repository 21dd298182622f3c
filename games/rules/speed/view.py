"""What each viewer may see."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.engine.cards import Card, Cards, Pair, Seat, Viewer, sees, sizes
from games.engine.events import Event
from games.engine.game import Options
from games.engine.moves import Move
from games.rules.speed import events as ev
from games.rules.speed.clocks import STALL_WARNING, awaited, obvious_move
from games.rules.speed.deal import HAND
from games.rules.speed.play import single_moves
from games.rules.speed.state import Board, Hand

NO_CARDS: Pair[Cards] = ((), ())


class View(Struct, frozen=True):
    viewer: Viewer
    options: Options
    hands: Pair[Hand | None]
    tops: Pair[Card | None]
    hand_sizes: Pair[int]
    reserve_sizes: Pair[int]
    side_sizes: Pair[int]
    centre_sizes: Pair[int]
    stuck: Pair[bool]
    go_at: int | None
    stall_ends_at: int | None
    hint: Move | None
    locked_until: Pair[int]
    acted_at: Pair[int]
    topped_at: Pair[int]
    reserves: Pair[Cards] | None
    """Only with every card open, like `sides`."""
    sides: Pair[Cards] | None


def view(board: Board, viewer: Viewer) -> View:
    everything = viewer == "all"
    face_up = board.started or everything
    first, second = sees(viewer, 0), sees(viewer, 1)
    stalled = board.stuck == (True, True) and board.go_at is None
    return View(
        viewer=viewer,
        options=board.options,
        hands=(board.hands[0] if first and face_up else None, board.hands[1] if second and face_up else None),
        tops=board.tops if face_up else (None, None),
        hand_sizes=(HAND - board.hands[0].count(None), HAND - board.hands[1].count(None)),
        reserve_sizes=sizes(board.reserves),
        side_sizes=sizes(board.sides),
        centre_sizes=sizes(board.centre),
        stuck=board.stuck,
        go_at=board.go_at,
        stall_ends_at=board.moved_at + STALL_WARNING if stalled else None,
        hint=_hint(board, viewer) if board.hinted else None,
        locked_until=(board.locked_until[0] if first else 0, board.locked_until[1] if second else 0),
        acted_at=board.acted_at,
        topped_at=board.topped_at,
        reserves=board.reserves if everything else None,
        sides=board.sides if everything else None,
    )


def _hint(board: Board, viewer: Viewer) -> Move | None:
    return next((obvious_move(board, seat) for seat in awaited(board) if sees(viewer, seat)), None)


def redact(event: Event, viewer: Viewer) -> Event | None:
    match event:
        case ev.Drew() if not sees(viewer, event.seat):
            return replace(event, cards=())
        case ev.Beaten() | ev.Misplayed() | ev.Hinted() if not sees(viewer, event.seat):
            return None
        case ev.Dealt():
            return ev.Dealt(NO_CARDS, NO_CARDS, NO_CARDS, NO_CARDS)
        case ev.Reshuffled(centre=(left, right)):
            return ev.Reshuffled((left[:1], right[:1]), NO_CARDS)
    return event


def legal(view: View, seat: Seat) -> list[Move]:
    hand, (left, right) = view.hands[seat], view.tops
    if hand is None or left is None or right is None:
        return []
    return single_moves(hand, view.reserve_sizes[seat], (left, right), view.options["doubles"])


def api_view(view: View) -> dict[str, Any]:
    hand = view.hands[view.viewer] if isinstance(view.viewer, int) else None
    return {
        "hand": None if hand is None else [card for card in hand if card],
        "tops": view.tops,
        "hand_sizes": view.hand_sizes,
        "reserve_sizes": view.reserve_sizes,
        "side_sizes": view.side_sizes,
    }
