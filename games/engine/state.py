"""The state of a match of any game: a fold over its log."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.engine import events as ev
from games.engine.cards import Pair, put
from games.engine.events import Entry, Event
from games.engine.game import AnyGame, Options, Phase


class MatchState(Struct, frozen=True):
    game: AnyGame
    options: Options
    opening: tuple[Event, ...] = ()
    """What is laid in place of a shuffled deal, if anything."""
    guided: bool = False
    """Whether the game's `Guide` coaches the player and moves for the bot."""
    in_tournament: bool = False
    """Others wait for it, so there is less time to say ready."""
    seq: int = 0
    at: int = 0
    seated: bool = False
    nonces: Pair[str | None] = (None, None)
    aborted: bool = False
    """Whether a player resigned before the deal."""
    board: Any = None
    """The game's own state. None before the deal."""
    idle_since: int = 0
    anyone_moved: bool = False
    strikes: Pair[int] = (0, 0)
    """Automatic moves in a row."""
    paused_at: int | None = None
    returned: Pair[bool] = (False, False)
    extended_at: Pair[int | None] = (None, None)
    """When each seat was last given more time after an outage."""
    pings: Pair[int | None] = (None, None)
    played_ms: int = 0
    """The time in play: no set-up, no countdown and no pause."""
    result: ev.Ended | None = None

    @property
    def correspondence(self) -> bool:
        return "correspondence" in self.options

    @property
    def phase(self) -> Phase:
        if self.result:
            return "ended"
        if self.paused_at is not None:
            return "paused"
        return "waiting" if self.board is None else self.game.rules.phase(self.board)


def evolve(state: MatchState, entry: Entry) -> MatchState:
    seq, at, event = entry
    # An outage is logged only when it is over, so the gap before a pause belongs to the pause.
    played = at - state.at if state.phase == "playing" and not isinstance(event, ev.Paused) else 0
    return replace(state, seq=seq, at=at, played_ms=state.played_ms + played, **_changes(state, event, at))


def fold(state: MatchState, entries: Iterable[Entry]) -> MatchState:
    for entry in entries:
        state = evolve(state, entry)
    return state


def steps(state: MatchState, entries: Iterable[Entry]) -> Iterator[tuple[Entry, MatchState]]:
    """Each entry with the state after it."""
    for entry in entries:
        state = evolve(state, entry)
        yield entry, state


def stamp(state: MatchState, events: Iterable[Event], now: int) -> list[Entry]:
    """Give new events their places in the log. Time never falls there, even if a machine's clock does."""
    at = max(now, state.at)
    return [Entry(seq, at, event) for seq, event in enumerate(events, state.seq + 1)]


def _changes(state: MatchState, event: Event, at: int) -> dict[str, Any]:
    game, board = state.game, state.board
    match event:
        case ev.PlayerEvent() if game.rules.move_behind(board, event):
            strikes = state.strikes[event.seat] + 1 if event.auto else 0
            return {
                "board": game.rules.evolve(board, event, at),
                "idle_since": at,
                "strikes": put(state.strikes, event.seat, strikes),
                "anyone_moved": state.anyone_moved or not event.auto,
            }
        case ev.Deal():
            return {"board": game.rules.begin(state.options, event, at), "idle_since": at, "seated": True}
        case ev.CardEvent():
            return {"board": game.rules.evolve(board, event, at), "idle_since": at}
        case ev.Seated():
            return {"seated": True, "idle_since": at}
        case ev.Ready():
            return {"nonces": put(state.nonces, event.seat, event.nonce)}
        case ev.Aborted():
            return {"aborted": True}
        case ev.Pinged():
            return {"pings": put(state.pings, event.seat, event.ms)}
        case ev.Paused():
            return {"paused_at": at, "returned": (False, False)}
        case ev.Returned():
            return {"returned": put(state.returned, event.seat, True)}
        case ev.Resumed():
            restarted = None if board is None else game.rules.restart_clocks(board, at)
            return {"paused_at": None, "idle_since": at, "board": restarted}
        case ev.Extended():
            return {"extended_at": put(state.extended_at, event.seat, at)}
        case ev.TookOver():
            restarted = game.rules.restart_clocks(board, at)
            return {"board": restarted, "idle_since": at, "strikes": (0, 0), "anyone_moved": False}
        case ev.Ended():
            return {"result": event, "paused_at": None}
    return {} if board is None else {"board": game.rules.evolve(board, event, at)}
