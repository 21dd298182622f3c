"""Two built-in bots play a match on a simulated clock, through the same referee and clocks as a live table."""

from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256

from games.engine import bots, clocks, referee, shuffle
from games.engine.cards import SEATS, Pair
from games.engine.events import Entry, Event, Seated
from games.engine.game import AnyGame, Options, Search
from games.engine.moves import Refusal
from games.engine.record import Contestant, Fairness, Record
from games.engine.state import MatchState, fold, stamp

# A fixed date, so that one key always gives the same record, byte for byte.
EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


def simulate(
    game: AnyGame,
    options: Options | None = None,
    levels: Pair[str] = ("medium", "medium"),
    key: str | int = 0,
    created_at: datetime = EPOCH,
) -> Record:
    """The same arguments always give the same match. The match's seed and id follow from `key`."""
    seed = sha256(ascii(str(key)).encode()).hexdigest()
    state = MatchState(game, game.options(options or {}))
    log: list[Entry] = []
    now = 0
    events: Sequence[Event] = [Seated()]
    while True:
        entries = stamp(state, events, now)
        log += entries
        state = fold(state, entries)
        if state.result:
            break
        now, events = _next(state, levels, seed)
    commitment = shuffle.commitment(seed)
    return Record(
        id=commitment[:12],
        game=game,
        options=state.options,
        players=(Contestant(levels[0], bot=True), Contestant(levels[1], bot=True)),
        created_at=created_at,
        fairness=Fairness(commitment, seed),
        entries=tuple(log),
    )


def _next(state: MatchState, levels: Pair[str], seed: str) -> tuple[int, Sequence[Event]]:
    """Whichever comes first, a bot's move or a clock, and when."""
    clock, dealer = clocks.next_clock(state), shuffle.dealer(seed)
    assert clock is not None, "an unfinished match always has a clock running"
    plans = [(plan, seat) for seat in SEATS if (plan := bots.next_plan(state, seat, levels[seat], seed))]
    if plans:
        plan, seat = min(plans, key=lambda planned: planned[0].at)
        if plan.at < clock.at:
            now = max(plan.at, state.at)
            move = plan.move.run() if isinstance(plan.move, Search) else plan.move
            outcome = referee.decide(state, seat, move, now, dealer)
            assert not isinstance(outcome, Refusal), f"the {levels[seat]} bot planned {move}: {outcome}"
            return now, outcome
    now = max(clock.at, state.at)
    return now, clocks.due_events(state, now, dealer)
