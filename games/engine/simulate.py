"""Two bots play a match on a simulated clock, through the same referee and clocks as a live table."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from random import Random
from typing import Protocol

from games.engine import bots, clocks, referee, shuffle
from games.engine.cards import SEATS, Pair, Seat
from games.engine.events import Entry, Event, Seated
from games.engine.game import AnyGame, Options, Plan, Search
from games.engine.moves import Refusal
from games.engine.record import Contestant, Fairness, Record
from games.engine.state import MatchState, fold, stamp

# A fixed date, so that one key always gives the same record, byte for byte.
EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


class Outsider(Protocol):
    """Plays a seat in place of a built-in bot. Unlike one, it may remember things and have its moves refused."""

    def plan(self, state: MatchState, entries: Sequence[Entry]) -> Plan | None:
        """What it does next and when, now that these entries have led to this state."""

    def tried(self, refusal: Refusal | None) -> None:
        """Its plan has been before the referee."""


def seed_of(key: str | int) -> str:
    return sha256(ascii(str(key)).encode()).hexdigest()


def simulate(
    game: AnyGame,
    options: Options | None = None,
    levels: Pair[str] = ("medium", "medium"),
    key: str | int = 0,
    created_at: datetime = EPOCH,
    outsiders: Mapping[Seat, Outsider] | None = None,
) -> Record:
    """The same arguments always give the same match. The match's seed and id follow from `key`."""
    seed, outsiders = seed_of(key), outsiders or {}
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
        plans = [
            outsiders[seat].plan(state, entries)
            if seat in outsiders
            else bots.next_plan(state, seat, levels[seat], seed)
            for seat in SEATS
        ]
        now, events = _next(state, plans, outsiders, seed)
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


def _next(
    state: MatchState, plans: Sequence[Plan | None], outsiders: Mapping[Seat, Outsider], seed: str
) -> tuple[int, Sequence[Event]]:
    """Whichever comes first, a bot's move or a clock, and when."""
    clock, dealer = clocks.next_clock(state), shuffle.dealer(seed)
    assert clock is not None, "an unfinished match always has a clock running"
    in_time = [(plan, seat) for seat, plan in enumerate(plans) if plan and plan.at < clock.at]
    if not in_time:
        now = max(clock.at, state.at)
        return now, clocks.due_events(state, now, dealer)
    if len(outsiders) == len(in_time) == len(SEATS):
        # Two programs at one pace tie on every move, and seat 0 would win each race.
        Random(f"{seed}:first:{state.seq}").shuffle(in_time)
    plan, seat = min(in_time, key=lambda planned: planned[0].at)
    now = max(plan.at, state.at)
    move = plan.move.run() if isinstance(plan.move, Search) else plan.move
    outcome = referee.decide(state, seat, move, now, dealer)
    if seat in outsiders:
        outsiders[seat].tried(outcome if isinstance(outcome, Refusal) else None)
    else:
        assert not isinstance(outcome, Refusal), f"the bot in seat {seat} planned {move}: {outcome}"
    return now, outcome.events if isinstance(outcome, Refusal) else outcome
