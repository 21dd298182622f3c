"""A running match in this process: its state as a cache of the log, and one queue through which all changes pass."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeAlias

from games.engine import clocks, codec, referee, shuffle
from games.engine.cards import Seat
from games.engine.events import Entry, Event, Pinged
from games.engine.moves import Delay, Move, Refusal
from games.engine.state import MatchState, fold, stamp
from games.live.bot_plans import BotPlans, levels
from games.live.clock import Clock, MatchTime, Timer
from games.live.delays import MoveDelays
from games.live.replies import JITTER, RoundTrip
from games.live.shown import Shown
from games.live.store import Conflict, Store, Unavailable
from games.matches.terms import Terms
from games.push.messages import EntriesStored, Message
from games.push.stalls import BEAT, Stalls

logger = logging.getLogger(__name__)

RETRY_AFTER = 1_000

Decide: TypeAlias = Callable[[MatchState, int], Sequence[Event] | Refusal]
Refuse: TypeAlias = Callable[[Refusal], None]
Job: TypeAlias = Callable[[], Awaitable[object]]


class Watcher(Protocol):
    seat: Seat | None
    round_trip: int | None

    def show(self, entries: Sequence[Entry]) -> None:
        """The table has changed. The entries, if any, are stored and already in its state."""


class Arrival(NamedTuple):
    at: int
    """The earliest that the move may have reached this machine."""
    held: int
    """Its wait for fairness."""
    taken_in: Any


class Table:
    def __init__(
        self, terms: Terms, store: Store, clock: Clock, time: MatchTime, delays: MoveDelays, stalls: Stalls
    ) -> None:
        self.terms = terms
        self.state = terms.blank_state()
        self.watchers: list[Watcher] = []
        self.outage = False
        self.due_at: int | None = None
        """When a clock or a bot next acts."""
        self._store, self._clock = store, clock
        self._time, self._delays = time, delays
        self._stalls, self._shown = stalls, Shown(stalls)
        self._undecided: list[Arrival] = []
        self._dealer = shuffle.dealer(terms.seed)
        self._behind = True
        self._jobs: deque[Job] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._next_read: asyncio.Future[bool] | None = None
        self._timer: Timer | None = None
        self._timer_at = 0
        self._clock_at: int | None = None
        self._bots = BotPlans(clock)
        self._delayed: tuple[list[tuple[int, Job]], ...] = ([], [])
        self._round_trips = (RoundTrip(clock), RoundTrip(clock))
        self._closed = False

    @property
    def working(self) -> bool:
        return self._worker is not None

    @property
    def busy(self) -> bool:
        return self.working or any(self._delayed)

    def now(self) -> int:
        return self._time.now()

    def watch(self, watcher: Watcher) -> None:
        self.watchers.append(watcher)
        self._watch_for_stalls()
        if self.state.paused_at is not None:
            self.tick()

    def unwatch(self, watcher: Watcher) -> None:
        self.watchers = [other for other in self.watchers if other is not watcher]
        self._watch_for_stalls()

    def submit(self, seat: Seat | None, move: Move, refuse: Refuse) -> None:
        if seat is None:
            return refuse(Refusal("not_seated"))
        if self.outage:
            return refuse(Refusal("unavailable"))
        self._time_reply(seat, move)
        now, delay, delayed = self.now(), referee.lag_delay(self.state, seat), self._delayed[seat]
        # Never ahead of an earlier move, even if the delay has shrunk since.
        wait = max(delay, delayed[-1][0] - now if delayed else 0)
        arrival = Arrival(now - self._stalls.recent(), wait, self._shown.taken_in())
        self._undecided.append(arrival)
        # This wait is meant, so it is no part of the move's delay. A timer that rings late is.
        play = partial(self._play, seat, move, refuse, arrival, self._delays.now() + wait / 1000)
        if not delay and not delayed:
            return self._enqueue(play)
        delayed.append((now + wait, play))
        self._clock.call_later(wait, lambda: self._enqueue(delayed.pop(0)[1]))
        return None

    def note_round_trip(self, seat: Seat) -> None:
        """The quickest of a seat's sockets counts, so a slow second tab gains nothing."""
        state = self.state
        if not (state.game.real_time and state.seated) or state.result or self.outage:
            return
        claimed = [w.round_trip for w in self.watchers if w.seat == seat and w.round_trip is not None]
        if not claimed:
            return
        if (ms := self._round_trips[seat].to_log(min(claimed), state.pings[seat], self.now())) is not None:
            self.act(lambda state, now: [] if state.result else [Pinged(seat, ms)])

    def note_reply(self, seat: Seat, ms: int) -> None:
        """The seat has answered something within this time, so it is no further away than that."""
        self._round_trips[seat].replies.add(ms)
        self.note_round_trip(seat)

    def act(self, decide: Decide) -> None:
        self._enqueue(partial(self._decide, decide))

    def tick(self) -> None:
        self.act(self._bot_move)

    def catch_up(self) -> None:
        self._behind = True
        self.tick()

    async def caught_up(self) -> None:
        """Returns once the state holds everything that was stored before the call. Raises Unavailable."""
        if self._closed:
            raise Unavailable
        # Those who arrive together share one read, or a move would wait behind a read for each of them.
        if not self._next_read:
            self._next_read = asyncio.get_running_loop().create_future()
            self._enqueue(partial(self._read_for_newcomers, self._next_read))
        if not await asyncio.shield(self._next_read):
            raise Unavailable

    def receive(self, message: Message) -> None:
        """Entries that another process, or a view, has stored, or word of a new name."""
        if isinstance(message, EntriesStored):
            entries = [codec.entry_from_dict(self.terms.game, fields) for fields in message.entries]
            self._enqueue(partial(self._take_in, entries))
        else:
            self._enqueue(self._read_terms)

    async def settled(self) -> None:
        while self._worker:
            await asyncio.shield(self._worker)

    def close(self) -> None:
        self._closed = True
        self._watch_for_stalls()
        self._bots.close()
        if self._timer:
            self._timer.cancel()

    def _time_reply(self, seat: Seat, move: Move) -> None:
        could_know = self.state.game.rules.could_know
        claimed = max([w.round_trip or 0 for w in self.watchers if w.seat == seat], default=0)
        if could_know and claimed > JITTER:
            ms = self._shown.reply_time(lambda board: could_know(board, seat, move), claimed - JITTER)
            if ms is not None:
                self.note_reply(seat, ms)

    def _enqueue(self, job: Job) -> None:
        if not self._closed:
            self._jobs.append(job)
            self._worker = self._worker or asyncio.create_task(self._work())

    async def _work(self) -> None:
        retry = False
        while self._jobs:
            try:
                await self._jobs.popleft()()
            except Unavailable:
                self._behind = True
                self._set_outage(True)
            except Exception:
                logger.exception("Match %s failed at event %d", self.terms.id, self.state.seq)
                retry = True
        self._worker = None
        self._schedule(self.now() + RETRY_AFTER if self.outage or retry else self._can_act_at())

    async def _play(self, seat: Seat, move: Move, refuse: Refuse, arrival: Arrival, began: float) -> None:
        def decide(state: MatchState, now: int) -> Sequence[Event] | Refusal:
            delay = Delay(max(now - arrival.at - arrival.held, 0), arrival.taken_in)
            return referee.decide(state, seat, move, now, self._dealer, delay)

        refusal: Refusal | None = Refusal("unavailable")
        seq = self.state.seq
        try:
            if not self.outage:
                refusal = await self._decide(decide)
        finally:
            self._undecided.remove(arrival)
            if refusal:
                refuse(refusal)
            elif self.state.seq > seq:
                self._delays.note_shown(began)

    async def _decide(self, decide: Decide) -> Refusal | None:
        """Let the clocks act, then `decide`. If the log has moved on meanwhile, read it and decide again."""
        conflict_at = None
        while True:
            if self._behind:
                await self._read_log()
            now = self.now()
            clock_events = self._clock_events(now)
            outcome = clock_events or decide(self.state, now)
            events = outcome.events if isinstance(outcome, Refusal) else outcome
            try:
                if events:
                    await self._commit(stamp(self.state, events, now))
            except Conflict:
                if conflict_at == self.state.seq:
                    raise Unavailable from None  # The log has not moved, so trying again would only spin.
                self._behind, conflict_at = True, self.state.seq
                continue
            self._set_outage(False)
            if not clock_events:
                return outcome if isinstance(outcome, Refusal) else None

    def _clock_events(self, now: int) -> Sequence[Event]:
        if self.outage and not self.terms.correspondence:
            return clocks.pause(self.state)
        if self.state.paused_at is not None:
            present = [watcher.seat for watcher in self.watchers if watcher.seat is not None]
            if returns := clocks.mark_returned(self.state, [*present, *levels(self.terms)]):
                return returns
        if self.due_at is None or now < self.due_at:
            return ()
        served_for = 0 if self.outage else self._store.uptime.served_for()
        backlog = max([self._stalls.recent(), *(now - arrival.at for arrival in self._undecided)])
        events = clocks.due_events(self.state, now, self._dealer, served_for, backlog)
        if not events and self._clock_at is not None and self._clock_at <= now:
            self._clock_at = now + BEAT  # It waits for moves that may have come in time.
        return events

    def _bot_move(self, state: MatchState, now: int) -> Sequence[Event]:
        for at, seat, move in self._bots.known_moves():
            if at <= now:
                outcome = referee.decide(state, seat, move, now, self._dealer)
                if isinstance(outcome, Refusal):
                    raise RuntimeError(f"The bot in seat {seat} planned a move that is {outcome.error}")
                return outcome
        return ()

    def _can_act_at(self) -> int | None:
        """Like `due_at`, but a timer set for an unfinished search would spin. The search wakes the table itself."""
        times = [at for at, _, _ in self._bots.known_moves()]
        return min(times if self._clock_at is None else [*times, self._clock_at], default=None)

    async def _commit(self, entries: list[Entry]) -> None:
        # Folded first, so that an event which cannot be folded is never stored.
        state = fold(self.state, entries)
        await self._store.append(self.terms.id, entries, self.terms.correspondence)
        self._advance(state, entries)

    async def _take_in(self, entries: list[Entry]) -> None:
        fresh = [entry for entry in entries if entry.seq > self.state.seq]
        if fresh and (fresh[0].seq > self.state.seq + 1 or not self.state.seated):
            await self._read_log()
        elif fresh:
            self._advance(fold(self.state, fresh), fresh)
        if self.state.paused_at is not None:
            self.tick()

    async def _read_log(self) -> None:
        self._behind = False
        entries = await self._store.read(self.terms, self.state.seq)
        if entries and None in self.terms.sitters:
            self.terms = await self._store.terms(self.terms.id) or self.terms
        self._advance(fold(self.state, entries), entries)

    async def _read_for_newcomers(self, done: asyncio.Future[bool]) -> None:
        self._next_read, has_read = None, False
        try:
            await self._read_log()
            has_read = True
        finally:
            done.set_result(has_read)

    async def _read_terms(self) -> None:
        await self._read_log()
        self.terms = await self._store.terms(self.terms.id) or self.terms
        self._show(())

    def _advance(self, state: MatchState, entries: Sequence[Entry]) -> None:
        self.state = state
        if self._time.skip_to(state.at) and self._timer:
            self._timer.cancel()  # It would fire late.
            self._timer = None
        # Each newcomer has the log read, and showing everybody each of them would be quadratic.
        if entries:
            self._show(entries)
            if state.game.real_time:
                self._shown.add(state.board)
        self._watch_for_stalls()
        self._bots.update(state, self.terms, self.tick)
        alarms = [clock.at for clock in clocks.running(state)]
        self._clock_at = min(alarms, default=None)
        self.due_at = min([*alarms, *self._bots.times()], default=None)

    def _show(self, entries: Sequence[Entry]) -> None:
        for watcher in list(self.watchers):
            try:
                watcher.show(entries)
            except Exception:
                logger.exception("Could not show match %s at event %d", self.terms.id, self.state.seq)

    def _watch_for_stalls(self) -> None:
        running = self.state.seated and not (self.state.result or self.terms.correspondence or self._closed)
        if running and any(watcher.seat is not None for watcher in self.watchers):
            self._stalls.watch(self)
        else:
            self._stalls.unwatch(self)

    def _set_outage(self, outage: bool) -> None:
        if outage != self.outage:
            self.outage = outage
            self._show(())

    def _schedule(self, at: int | None) -> None:
        # A timer that is too early is left to fire for nothing, which is cheaper than moving it on every move.
        if at is None or self._closed or (self._timer and self._timer_at <= at):
            return
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_at = self._clock.call_later(max(at - self.now(), 0), self._on_timeout), at

    def _on_timeout(self) -> None:
        self._timer = None
        self.tick()
