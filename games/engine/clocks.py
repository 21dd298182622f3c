"""What happens when nobody moves, and when. All of it follows from the log. Times are in milliseconds."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from games.engine.cards import SEATS, Seat
from games.engine.events import ABANDONED, Ended, Event, Extended, Paused, Resumed, Returned
from games.engine.shuffle import Dealer
from games.engine.state import MatchState

READY_WITHIN = 5 * 60_000
READY_IN_TOURNAMENT = 60_000
IDLE_REAL_TIME = 2 * 60_000
IDLE_ANY = 30 * 60_000
PAUSE_LASTS = 60_000
OVERDUE = 3_000
STRIKES_ALLOWED = 2
MAX_EVENTS = 5_000
# In correspondence.
DAY = 24 * 60 * 60_000
AFTER_OUTAGE = 60 * 60_000
STRIKES_IN_CORRESPONDENCE = 1

AbandonedFor: TypeAlias = Literal["aborted", "not_ready", "idle", "no_moves", "too_long"]


class Clock(NamedTuple):
    at: int
    does: Literal["step", "move", "time_out", "abandon", "resume"]
    seats: Sequence[Seat] = ()
    """Whom it acts on."""


def running(state: MatchState) -> list[Clock]:
    if state.result or not state.seated:
        return []
    if state.paused_at is not None:
        return [Clock(state.paused_at + PAUSE_LASTS, "resume")]
    if state.seq >= MAX_EVENTS:
        return [Clock(state.at, "abandon")]
    if state.board is None:
        return [Clock(_ready_by(state), "abandon", _unready(state))]
    clocks = [
        Clock(at, "step") if seat is None else Clock(at, "move", (seat,))
        for at, seat in state.game.rules.alarms(state.board)
    ]
    if state.correspondence:
        return [clock._replace(at=_extended(state, clock.at, clock.seats)) for clock in clocks]
    idle_at, awaited = _idle_at(state), state.game.rules.awaited(state.board)
    clocks.append(Clock(idle_at, "time_out", awaited) if len(awaited) == 1 else Clock(idle_at, "abandon"))
    return clocks


def strikes_allowed(state: MatchState) -> int:
    return STRIKES_IN_CORRESPONDENCE if state.correspondence else STRIKES_ALLOWED


def _unready(state: MatchState) -> list[Seat]:
    return [seat for seat in SEATS if state.nonces[seat] is None]


def _extended(state: MatchState, at: int, seats: Sequence[Seat]) -> int:
    """An extension needs no undoing: any clock that starts after it runs for longer."""
    return max([at, *(since + AFTER_OUTAGE for seat in seats if (since := state.extended_at[seat]) is not None)])


def _ready_by(state: MatchState) -> int:
    if state.correspondence:
        return _extended(state, state.idle_since + DAY, _unready(state))
    return state.idle_since + (READY_IN_TOURNAMENT if state.in_tournament else READY_WITHIN)


def _idle_at(state: MatchState) -> int:
    return state.idle_since + (IDLE_REAL_TIME if state.game.real_time and state.options["timed"] else IDLE_ANY)


def abandoned_at(state: MatchState) -> int | None:
    """When a silence ends the match with no result, if that comes next. No player's own clock shows it."""
    clock = next_clock(state)
    return clock.at if clock and clock.does == "abandon" and not clock.seats else None


def abandoned_for(state: MatchState) -> AbandonedFor | None:
    """Why the match was abandoned, if the rest of the log tells. The ending itself does not say."""
    if state.result != ABANDONED or not state.seated:
        return None
    if state.seq > MAX_EVENTS:
        return "too_long"
    if state.board is None and state.aborted:
        return "aborted"
    if state.board is None:
        return "not_ready" if state.at >= _ready_by(state) else None
    if not state.correspondence and state.at >= _idle_at(state):
        return "idle"
    return "no_moves" if strikes_allowed(state) in state.strikes and not state.anyone_moved else None


def next_clock(state: MatchState) -> Clock | None:
    return min(running(state), key=lambda clock: clock.at, default=None)


def due_events(
    state: MatchState, now: int, dealer: Dealer, served_for: int = OVERDUE, backlog: int = 0
) -> Sequence[Event]:
    """What the clocks do at this moment: nothing, unless one is due.

    A correspondence match is not watched, so being late for it proves no outage. What counts there is `served_for`:
    how long it is since the last one.

    Moves that came in the last `backlog` milliseconds may still be waiting. No clock runs out ahead of them.
    """
    clock = next_clock(state)
    if clock is None or clock.at > now:
        return []
    if state.correspondence:
        missed = [seat for other in running(state) if other.at <= now - served_for for seat in other.seats]
        if missed:
            return [Extended(seat) for seat in missed]
    elif now - clock.at > OVERDUE:
        # The server was away, and nobody loses to an outage.
        return [Paused()]
    if clock.at > now - backlog and clock.does not in ("step", "resume") and state.seq < MAX_EVENTS:
        return []
    match clock.does:
        case "step":
            nonces = (state.nonces[0] or "", state.nonces[1] or "")
            return state.game.rules.step(state.board, partial(dealer, nonces))
        case "resume":
            return [Resumed()]
        case "move" if state.strikes[clock.seats[0]] < strikes_allowed(state):
            return state.game.rules.auto_move(state.board, clock.seats[0])
        case "move" if not state.anyone_moved:
            return [ABANDONED]
        case "move" | "time_out":
            return [Ended(1 - clock.seats[0], "timeout")]
    return [ABANDONED]


def pause(state: MatchState) -> list[Event]:
    """For an outage. A match that is already paused gets its full wait again."""
    return [Paused()] if state.seated and not (state.result or state.correspondence) else []


def mark_returned(state: MatchState, present: Iterable[Seat]) -> list[Event]:
    """Note who is at a paused table, and resume once both are."""
    if state.paused_at is None:
        return []
    new = sorted(seat for seat in set(present) if not state.returned[seat])
    events: list[Event] = [Returned(seat) for seat in new]
    return [*events, Resumed()] if new and len(new) + sum(state.returned) == len(SEATS) else events
