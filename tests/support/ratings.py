"""For tests of ratings."""

import re

from games.lifecycle import operations
from games.rules.speed.clocks import obvious_move
from games.rules.speed.play import carry_out
from tests.support.pages import seen


def both_have_moved(state):
    """For `play(match, until=...)`. A player who gives up before this may leave their opponent a walkover."""
    board = state.board
    if board is None:
        return False
    if state.game.name == "dash":
        return len({edge.seat for edge in board.edges}) == 2
    return all(None in hand or len(reserve) < 15 for hand, reserve in zip(board.hands, board.reserves, strict=True))


def make_a_move(match, seat, auto=False):
    """In Speed, for a seat that has one."""
    assert operations.act(match, lambda state: carry_out(state.board, seat, obvious_move(state.board, seat), auto))


def ladder(path="/leaderboard/"):
    """The names on it, from the top."""
    return re.findall(r'<th scope="row"><a href="/players/(\w+)/', seen(path))
