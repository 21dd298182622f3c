"""For tests that want a forfeit to be rated in full."""


def both_have_moved(state):
    """For `play(match, until=...)`. A player who gives up before this may leave their opponent a walkover."""
    board = state.board
    if board is None:
        return False
    if state.game.name == "dash":
        return len({edge.seat for edge in board.edges}) == 2
    return all(None in hand or len(reserve) < 15 for hand, reserve in zip(board.hands, board.reserves, strict=True))
