"""The whole board, and how each event changes it."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.engine.cards import Card, Cards, Pair, Seat, put, without
from games.engine.events import Event, Started
from games.engine.game import Options, Phase
from games.rules.dash import events as ev
from games.rules.dash.moves import TakeEdge

EMPTY_STRIP: ev.PartialStrip = (None,) * ev.SLOTS


class Edge(NamedTuple):
    """What everybody knows of an edge."""

    turn: int
    seat: Seat
    kind: ev.EdgeKind
    slots: tuple[int, ...]
    target: Card
    """The Target that showed after it."""
    auto: bool
    hid: Card | None
    """The face-up card that it turned face down."""


class Board(Struct, frozen=True):
    options: Options
    hands: Pair[Cards]
    target: Card
    pile: Cards
    clock_from: int
    strips: Pair[Cards] = ((), ())
    drafts: Pair[ev.PartialStrip] = (EMPTY_STRIP, EMPTY_STRIP)
    draft_counts: Pair[int] = (0, 0)
    started: bool = False
    reveals: tuple[ev.Revealed, ...] = ()
    edge_seat: Seat | None = None
    edges: tuple[Edge, ...] = ()
    seen: frozenset[Card] = frozenset()
    """Every card that has ever been face up."""

    @property
    def turn(self) -> int:
        return len(self.reveals)


def begin(options: Options, dealt: ev.Dealt, at: int) -> Board:
    return Board(options, dealt.hands, dealt.target, dealt.pile, clock_from=at)


def phase(board: Board) -> Phase:
    return "playing" if board.started else "setup"


def restart_clocks(board: Board, at: int) -> Board:
    return replace(board, clock_from=at)


def evolve(board: Board, event: Event, at: int) -> Board:
    match event:
        case ev.Arranged(seat, cards):
            counts = put(board.draft_counts, seat, board.draft_counts[seat] + 1)
            return replace(board, drafts=put(board.drafts, seat, cards), draft_counts=counts)
        case ev.StripSet(seat=seat, cards=cards):
            hands = put(board.hands, seat, without(board.hands[seat], cards))
            strips = put(board.strips, seat, cards)
            # The first strip must not restart the other player's set-up clock.
            clock_from = at if all(strips) else board.clock_from
            drafts = put(board.drafts, seat, EMPTY_STRIP)
            return replace(board, hands=hands, strips=strips, drafts=drafts, clock_from=clock_from)
        case Started():
            board = replace(board, started=True)
        case ev.Revealed():
            board = replace(board, reveals=(*board.reveals, event), edge_seat=event.winner)
        case ev.TargetReplaced():
            board = replace(board, target=event.card, pile=(*board.pile[1:], board.target))
        case ev.EdgeTaken():
            board = _after_edge(board, event)
        case _:
            return board
    face_up = {board.target, *board.strips[0][: board.turn], *board.strips[1][: board.turn]}
    return replace(board, clock_from=at, seen=board.seen | face_up)


def switched(hand: Cards, strip: Cards, target: Card, edge: ev.EdgeTaken | TakeEdge) -> tuple[Cards, Cards, Card]:
    """A player's hand and strip, and the Target, after an edge. A draw switches nothing."""
    in_hand, laid = list(hand), list(strip)
    if edge.kind == "from_hand" and edge.slot and edge.card:
        in_hand[hand.index(edge.card)], laid[edge.slot - 1] = strip[edge.slot - 1], edge.card
    elif edge.kind == "in_strip" and edge.slots:
        one, other = edge.slots
        laid[one - 1], laid[other - 1] = strip[other - 1], strip[one - 1]
    elif edge.kind == "target" and edge.card:
        in_hand[hand.index(edge.card)], target = target, edge.card
    return tuple(in_hand), tuple(laid), target


def _after_edge(board: Board, edge: ev.EdgeTaken) -> Board:
    seat, drawn = edge.seat, int(edge.kind == "draw")
    hand, strip, target = switched(board.hands[seat], board.strips[seat], board.target, edge)
    touched = (edge.slot,) if edge.slot else edge.slots or ()
    hidden = without((board.target, *board.strips[seat][: board.turn]), (target, *strip[: board.turn]))
    public = Edge(board.turn, seat, edge.kind, touched, target, edge.auto, hidden[0] if hidden else None)
    return replace(
        board,
        hands=put(board.hands, seat, hand + board.pile[:drawn]),
        strips=put(board.strips, seat, strip),
        target=target,
        pile=board.pile[drawn:],
        edge_seat=None,
        edges=(*board.edges, public),
    )
