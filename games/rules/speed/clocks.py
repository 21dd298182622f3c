"""The 3-2-1, stalls, hints and automatic moves."""

from games.engine.cards import SEATS, Seat
from games.engine.events import Ended, Event, Started
from games.engine.game import Alarm
from games.engine.moves import Move
from games.engine.shuffle import Shuffle
from games.rules.speed.deal import redeal
from games.rules.speed.events import Flipped, Hinted, Restarted
from games.rules.speed.fit import any_fits
from games.rules.speed.play import carry_out, single_moves
from games.rules.speed.state import Board

STALL_WARNING = 1_500
HINT_AFTER = 5_000
MOVE_WITHIN = 10_000


def awaited(board: Board) -> list[Seat]:
    return [seat for seat in SEATS if not board.stuck[seat]]


def alarms(board: Board) -> list[Alarm]:
    if board.go_at is not None:
        return [Alarm(board.go_at)]
    match board.stuck:
        case (False, False):
            return []
        case (True, True):
            return [Alarm(board.moved_at + STALL_WARNING)]
    hint = [] if board.hinted else [Alarm(board.moved_at + HINT_AFTER)]
    return [*hint, Alarm(board.moved_at + MOVE_WITHIN, awaited(board)[0])] if board.options["timed"] else hint


def step(board: Board, shuffle: Shuffle) -> list[Event]:
    if board.go_at is not None:
        return [Restarted() if board.started else Started()]
    if free := awaited(board):
        return [Hinted(free[0])] if len(free) == 1 else []
    centre = board.centre[0] + board.centre[1]
    in_hand = board.hands[0] + board.hands[1]
    if not any(any_fits(in_hand, card, board.options["doubles"]) for card in centre + board.sides[0] + board.sides[1]):
        return [Ended(None, "deadlock")]
    if board.sides[0]:
        return [Flipped((board.sides[0][0], board.sides[1][0]))]
    return [redeal(shuffle(board.reshuffles + 1, centre))]


def obvious_move(board: Board, seat: Seat) -> Move:
    """What the hint points at, and the clock then plays. The seat must not be stuck."""
    return single_moves(board.hands[seat], len(board.reserves[seat]), board.tops, board.options["doubles"])[0]


def auto_move(board: Board, seat: Seat) -> list[Event]:
    return carry_out(board, seat, obvious_move(board, seat), auto=True)
