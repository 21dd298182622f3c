"""Whose doing it was that a match ended before the deal."""

from collections.abc import Sequence

from games.engine import clocks
from games.engine.cards import Seat
from games.engine.events import Aborted, Entry, Ready
from games.engine.state import MatchState, fold

# In milliseconds. Whoever has been ready for this long may give up on their opponent.
FAIR_WAIT = 30_000


def aborted_by(blank: MatchState, entries: Sequence[Entry]) -> Sequence[Seat]:
    """Takes the whole log. Nobody is to blame for a table that never filled, an outage, or what the site calls off."""
    state, ended_at = fold(blank, entries[:-1]), entries[-1].at
    if not state.seated or state.paused_at is not None:
        return ()
    ready_at = {event.seat: at for _, at, event in entries if isinstance(event, Ready)}
    for _, _, event in entries:
        if isinstance(event, Aborted):
            waiting_since = max(ready_at.get(event.seat, ended_at), state.idle_since)
            if ended_at - waiting_since < FAIR_WAIT:
                return (event.seat,)
            # In correspondence the opponent was not expected yet.
            return () if state.correspondence else (1 - event.seat,)
    clock = clocks.next_clock(state)
    return clock.seats if clock and clock.at <= ended_at else ()
