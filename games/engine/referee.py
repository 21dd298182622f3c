"""Turns a move into events, or turns it down. Every move of every player and bot passes through here."""

from collections.abc import Sequence

from games.engine.cards import Seat, deck, put
from games.engine.events import ABANDONED, Aborted, Ended, Event, Ready, TookOver
from games.engine.moves import Delay, Move, Refusal, Resign, SayReady
from games.engine.shuffle import Dealer
from games.engine.state import MatchState

MAX_LAG_DELAY = 120
# Round trips are known to within this, so a smaller difference is noise.
PING_STEP = 5


def decide(
    state: MatchState, seat: Seat | None, move: Move, now: int, dealer: Dealer, delay: Delay | None = None
) -> Sequence[Event] | Refusal:
    if seat is None:
        return Refusal("not_seated")
    if state.result:
        return Refusal("not_now", "ended")
    if isinstance(move, Resign):
        return resignation(state, seat)
    if state.paused_at is not None:
        return Refusal("not_now", "paused")
    if isinstance(move, SayReady):
        return _ready(state, seat, move.nonce, dealer)
    if state.board is None:
        return Refusal("not_now", "not_started")
    if delay and state.game.rules.decide_delayed:
        return state.game.rules.decide_delayed(state.board, seat, move, now, delay)
    return state.game.rules.decide(state.board, seat, move, now)


def resignation(state: MatchState, seat: Seat) -> list[Event]:
    return [Aborted(seat), ABANDONED] if state.board is None else [Ended(1 - seat, "resigned")]


def lag_delay(state: MatchState, seat: Seat) -> int:
    """How many milliseconds this seat's moves wait, so that being nearer to the server wins no race."""
    lead = (state.pings[1 - seat] or 0) - (state.pings[seat] or 0)
    return min(lead, MAX_LAG_DELAY) if lead >= PING_STEP and state.game.real_time else 0


def _ready(state: MatchState, seat: Seat, nonce: str, dealer: Dealer) -> list[Event] | Refusal:
    if state.board is not None or state.nonces[seat] is not None:
        return Refusal("not_now", "already_ready")
    first, second = put(state.nonces, seat, nonce)
    if first is None or second is None:
        return [Ready(seat, nonce)]
    if len(state.opening) > 1:
        return [Ready(seat, nonce), *state.opening, TookOver()]
    if state.opening:
        return [Ready(seat, nonce), *state.opening]
    cards = dealer((first, second), 0, deck(state.options["jokers"]))
    return [Ready(seat, nonce), state.game.rules.deal(state.options, cards)]
