"""When this process showed a match's latest boards, and so what a player can have seen when they sent a move."""

from collections.abc import Callable
from typing import Any, NamedTuple

from games.engine.moves import TAKEN_IN_AFTER
from games.push.stalls import Stalls


class Showing(NamedTuple):
    board: Any
    at: int
    awake_at: int


class Shown:
    def __init__(self, stalls: Stalls) -> None:
        self._stalls = stalls
        self._latest: list[Showing] = []
        self._taken_in: Any = None

    def add(self, board: Any) -> None:
        self.taken_in()
        self._latest.append(Showing(board, self._stalls.clock.now(), self._stalls.awake()))

    def taken_in(self) -> Any:
        """The latest board that players have had the time to take in, if any. A stall is not their time."""
        before = self._stalls.awake() - TAKEN_IN_AFTER
        while self._latest and self._latest[0].awake_at < before:
            self._taken_in = self._latest.pop(0).board
        return self._taken_in

    def reply_time(self, tells: Callable[[Any], bool], within: int) -> int | None:
        """How long ago the first board that tells something was shown. None if it was not within that time."""
        now, ms = self._stalls.clock.now(), None
        for board, at, _ in reversed(self._latest):
            if board is None:
                return None
            if not tells(board):
                return ms
            if (ms := now - at) > within:
                return None
        return ms if self._taken_in is not None and not tells(self._taken_in) else None
