"""A puzzle as it is stored. Every later release must read it, so a field never changes its meaning."""

from typing import TypeAlias

from msgspec import Struct

from games.engine.cards import Seat
from games.engine.events import Started
from games.engine.game import FindGame
from games.engine.scene import Scene, scene
from games.engine.state import MatchState, fold, stamp
from games.rules.dash import events as ev
from games.rules.dash.moves import TakeEdge

RaceEvent: TypeAlias = ev.Dealt | ev.StripSet | Started | ev.Revealed | ev.TargetReplaced | ev.EdgeTaken


class Outcome(Struct, frozen=True, array_like=True):
    """What comes of one edge, going by what its player knows."""

    edge: TakeEdge
    win: float
    loss: float
    right: bool = False

    @property
    def score(self) -> float:
        return (1 + self.win - self.loss) / 2

    @property
    def percents(self) -> tuple[int, int, int]:
        """Of a win, no winner and a loss. They add up to 100."""
        win, not_lost = round(100 * self.win), round(100 * (1 - self.loss))
        return win, max(not_lost - win, 0), 100 - max(not_lost, win)


class Puzzle(Struct, frozen=True):
    rules: int
    seat: Seat
    events: tuple[RaceEvent, ...]
    """The race up to the reveal that `seat` won, with every hidden card."""
    outcomes: tuple[Outcome, ...]
    """One for every legal edge, the best first."""
    reason: str
    """The kind of the review's `Purpose` for the best edge. It only serves to vary the puzzles."""

    def scene(self, find_game: FindGame) -> Scene:
        game = find_game("dash", self.rules)
        blank = MatchState(game, game.options({"timed": False}))
        return scene(fold(blank, stamp(blank, self.events, 0)), self.seat)

    def outcome_of(self, move: object) -> Outcome | None:
        """None unless it is a legal edge here. Two slots may be named in either order."""
        if not isinstance(move, TakeEdge):
            return None
        slots = (min(move.slots), max(move.slots)) if move.slots else None
        edge = TakeEdge(move.turn, move.kind, move.slot, slots, move.card)
        return next((outcome for outcome in self.outcomes if outcome.edge == edge), None)
