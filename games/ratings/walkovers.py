"""Wins over a player who gave up without playing. They earn no rating, or new accounts could feed one player."""

from games.engine.events import PlayerEvent, Started
from games.engine.state import steps
from games.matches import log
from games.matches.models import Match

FORFEITS = ("resigned", "timeout")


def is_walkover(match: Match) -> bool:
    """Whether the loser resigned or ran out of time with no move of their own after the start."""
    if match.reason not in FORFEITS:
        return False
    game, before, started = match.rulebook, match.blank_state(), False
    for (_, _, event), after in steps(before, log.read(match.id, game)):
        started = started or isinstance(event, Started)
        by_loser = isinstance(event, PlayerEvent) and event.seat != match.winner and not event.auto
        # A refill is logged like a draw, but no move is behind it.
        if started and by_loser and game.rules.move_behind(before.board, event):
            return False
        before = after
    return True
