"""Runs a game's review over a finished match."""

from collections.abc import Iterable

from games.engine.cards import SEATS, Pair
from games.engine.events import Entry
from games.engine.game import AnyGame, Options, Review, Step
from games.engine.referee import lag_delay
from games.engine.state import MatchState, steps


def review(game: AnyGame, options: Options, entries: Iterable[Entry]) -> Review:
    folded = steps(MatchState(game, options), entries)
    return game.analysis.review(
        [Step(entry, state.board, state.phase, _lags(state)) for entry, state in folded if state.board]
    )


def _lags(state: MatchState) -> Pair[int]:
    first, second = ((state.pings[seat] or 0) + lag_delay(state, seat) for seat in SEATS)
    return first, second
