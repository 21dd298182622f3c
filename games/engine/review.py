"""Runs a game's review over a finished match."""

from collections.abc import Iterable
from typing import Any

from games.engine.cards import SEATS, Pair
from games.engine.events import Entry
from games.engine.game import AnyGame, Options, Reaction, Review, Step
from games.engine.referee import lag_delay
from games.engine.state import MatchState, steps


def review(game: AnyGame, options: Options, entries: Iterable[Entry]) -> Review:
    return game.analysis.review(_steps(game, options, entries))


def reactions(game: AnyGame, options: Options, entries: Iterable[Entry]) -> Pair[tuple[Reaction, ...]]:
    return game.analysis.reactions(_steps(game, options, entries)) if game.analysis.reactions else ((), ())


def _steps(game: AnyGame, options: Options, entries: Iterable[Entry]) -> list[Step[Any]]:
    folded = steps(MatchState(game, options), entries)
    return [Step(entry, state.board, state.phase, _lags(state)) for entry, state in folded if state.board]


def _lags(state: MatchState) -> Pair[int]:
    first, second = ((state.pings[seat] or 0) + lag_delay(state, seat) for seat in SEATS)
    return first, second
