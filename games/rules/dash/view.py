"""What each viewer may see."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.engine.cards import Card, Cards, Pair, Seat, Viewer, sees, sizes
from games.engine.events import Event
from games.engine.game import Options
from games.engine.moves import Move
from games.rules.dash import events as ev
from games.rules.dash.moves import SetStrip, every_edge
from games.rules.dash.state import EMPTY_STRIP, Board, Edge
from games.rules.dash.strip import plain_strip


class View(Struct, frozen=True):
    viewer: Viewer
    options: Options
    hands: Pair[Cards | None]
    hand_sizes: Pair[int]
    strips: Pair[ev.PartialStrip]
    """Empty until laid. A card that the viewer may not see is None."""
    drafts: Pair[ev.PartialStrip]
    target: Card | None
    pile_size: int
    started: bool
    turn: int
    reveals: tuple[ev.Revealed, ...]
    edge_seat: Seat | None
    edges: tuple[Edge, ...]
    seen: frozenset[Card]
    """Every card that has ever been face up, wherever it is now."""
    clock_from: int
    pile: Cards | None
    """Only with every card open."""


def view(board: Board, viewer: Viewer) -> View:
    first, second = sees(viewer, 0), sees(viewer, 1)
    return View(
        viewer=viewer,
        options=board.options,
        hands=(board.hands[0] if first else None, board.hands[1] if second else None),
        hand_sizes=sizes(board.hands),
        strips=(_strip(board, 0, first), _strip(board, 1, second)),
        drafts=(board.drafts[0] if first else EMPTY_STRIP, board.drafts[1] if second else EMPTY_STRIP),
        target=board.target if board.started or viewer == "all" else None,
        pile_size=len(board.pile),
        started=board.started,
        turn=board.turn,
        reveals=board.reveals,
        edge_seat=board.edge_seat,
        edges=board.edges,
        seen=board.seen,
        clock_from=board.clock_from,
        pile=board.pile if viewer == "all" else None,
    )


def _strip(board: Board, seat: Seat, own: bool) -> ev.PartialStrip:
    return tuple(card if own or slot <= board.turn else None for slot, card in enumerate(board.strips[seat], 1))


def redact(event: Event, viewer: Viewer) -> Event | None:
    match event:
        case ev.Dealt():
            return ev.Dealt(((), ()), "", ())
        case ev.Arranged() if not sees(viewer, event.seat):
            return None
        case ev.StripSet() if not sees(viewer, event.seat):
            return replace(event, cards=())
        case ev.EdgeTaken() if event.kind != "target" and not sees(viewer, event.seat):
            return replace(event, card=None)
    return event


def legal(view: View, seat: Seat) -> list[Move]:
    hand = view.hands[seat]
    if hand is None:
        return []
    if not view.strips[seat]:
        return [SetStrip(plain_strip(hand))]
    return [*every_edge(view.turn, hand)] if view.edge_seat == seat else []


def api_view(view: View) -> dict[str, Any]:
    return {
        "hand": view.hands[view.viewer] if isinstance(view.viewer, int) else None,
        "turn": view.turn,
        "edge_seat": view.edge_seat,
        "target": view.target,
        "pile_size": view.pile_size,
        "edges": [{"turn": e.turn, "seat": e.seat, "kind": e.kind, "slots": e.slots} for e in view.edges],
        "strips": view.strips,
        "hand_sizes": view.hand_sizes,
    }
