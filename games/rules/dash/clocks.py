"""The reveals, and the clocks on strips and edges."""

from games.engine.cards import SEATS, Seat, is_joker
from games.engine.clocks import DAY
from games.engine.events import Event, Started
from games.engine.game import Alarm
from games.engine.shuffle import Shuffle
from games.rules.dash.compare import compare, finish
from games.rules.dash.events import SLOTS, EdgeTaken, Revealed, StripSet, TargetReplaced
from games.rules.dash.state import Board
from games.rules.dash.strip import complete

STRIP_WITHIN = 120_000
EDGE_WITHIN = 30_000
BETWEEN_TURNS = 2_000


def awaited(board: Board) -> list[Seat]:
    return [seat for seat in SEATS if not board.strips[seat] or board.edge_seat == seat]


def alarms(board: Board) -> list[Alarm]:
    seats = awaited(board)
    if not seats:
        return [Alarm(board.clock_from + (BETWEEN_TURNS if board.started else 0))]
    within = EDGE_WITHIN if board.started else STRIP_WITHIN
    due = board.clock_from + (DAY if board.options.get("correspondence") else within)
    return [Alarm(due, seat) for seat in seats] if board.options["timed"] else []


def step(board: Board, shuffle: Shuffle) -> list[Event]:
    if awaited(board):
        return []
    if not board.started:
        return [Started()]
    turn = board.turn + 1
    cards = (board.strips[0][turn - 1], board.strips[1][turn - 1])
    if turn == SLOTS:
        return [Revealed(turn, cards, None), finish(cards, board.target)]
    new_targets = board.pile[: sum(map(is_joker, cards))]
    return [Revealed(turn, cards, compare(*cards).winner), *map(TargetReplaced, new_targets)]


def auto_move(board: Board, seat: Seat) -> list[Event]:
    if board.started:
        return [EdgeTaken("draw", card=board.pile[0], seat=seat, auto=True)]
    return [StripSet(complete(board.drafts[seat], board.hands[seat]), seat=seat, auto=True)]
