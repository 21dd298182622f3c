"""The tables in this process's memory, and the sweep that finds matches which nobody is running."""

import asyncio
import logging
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import partial

from channels.db import database_sync_to_async
from django.db import Error, OperationalError, transaction
from django.db.models import Max, OuterRef, Subquery

from games.engine import clocks
from games.lifecycle import operations
from games.live.clock import CalendarTime, Clock, MatchTime
from games.live.delays import MoveDelays
from games.live.regions import room
from games.live.store import Store
from games.live.table import Table
from games.live.uptime import Uptime
from games.matches import log
from games.matches.models import CORRESPONDENCE, LIVE, Event, Match
from games.matches.terms import Terms
from games.push import cluster, presence
from games.push.stalls import Stalls
from games.push.topics import Topics

logger = logging.getLogger(__name__)

SWEEP_EVERY = 2.0
# Without Redis, the sweep is all that shows a player the moves made on other processes.
SWEEP_EVERY_WHEN_CUT_OFF = 0.2
# If the process running a match dies, another one takes over after this long.
LEASE = 8_000
# A table with nobody at it leaves memory unless a clock is due within this.
KEEP_WITHIN = 150_000
# A match that cannot be loaded is left alone for this long.
RETRY_AFTER = 60_000
# A correspondence match is loaded this long before its clock is due, so that a table's timer acts on time.
WAKE_AHEAD = 3_000
# When many are due together, they are loaded so many at a time and live matches get their turn between.
WAKE_AT_ONCE = 50
SWEEP_EVERY_WHEN_BEHIND = 0.1

UNFINISHED = (Match.Status.OPEN, Match.Status.RUNNING)


class TableRegistry:
    def __init__(self, topics: Topics, clock: Clock) -> None:
        self.uptime = Uptime(clock, beats_every=round(SWEEP_EVERY * 1000))
        self.store, self.clock, self._topics = Store(topics.cluster, self.uptime), clock, topics
        self.delays, self.stalls = MoveDelays(), Stalls(clock)
        self.tables: dict[str, Table] = {}
        # Of every unfinished live match, in memory or not: once the system clock is set, it is too late to ask it.
        self.times: dict[str, MatchTime] = {}
        self._more_to_wake = False

    def time_of(self, match_id: str, created_ms: int) -> MatchTime:
        """Any thread may ask."""
        return self.times.get(match_id) or MatchTime(self.clock, created_ms)

    async def table(self, match_id: str) -> Table | None:
        """Up to date with the log. Watch it before the next `await`, or it may leave memory. Raises Unavailable."""
        while True:
            if match_id not in self.tables:
                terms = await self.store.terms(match_id)
                if terms is None:
                    return None
                if match_id not in self.tables:
                    time = self._time_for(terms)
                    self.tables[match_id] = Table(terms, self.store, self.clock, time, self.delays, self.stalls)
                    self._topics.follow(log.topic(match_id), self.tables[match_id].receive)
                    presence.current.get().hold(log.topic(match_id))
            table = self.tables[match_id]
            await table.caught_up()
            if self.tables.get(match_id) is table:
                return table

    def sweep_interval(self) -> float:
        if self._more_to_wake:
            return SWEEP_EVERY_WHEN_BEHIND
        return SWEEP_EVERY_WHEN_CUT_OFF if self._topics.cluster.is_down else SWEEP_EVERY

    async def sweep(self) -> None:
        with suppress(OperationalError):
            await self._keep_time()
        sleepers = self._clear_away()
        loaded = [match_id for match_id, table in self.tables.items() if not table.state.result]
        # First, or the tables just cleared away would look unattended. Reading goes on even if this cannot be written.
        with suppress(OperationalError):
            await _set_wake_times(loaded, sleepers, self.clock.wall())
        # Those that wait for the writer, or for an outage to end, take up room.
        places = max(WAKE_AT_ONCE - sum(table.busy or table.outage for table in self._correspondence()), 0)
        try:
            last_seqs, unattended, waking = await database_sync_to_async(_survey)(loaded, self.clock.wall(), places)
        except Error:
            self.uptime.interrupt()
            raise
        self.uptime.beat()
        self._more_to_wake = len(waking) == places and self.store.healthy
        for match_id, seq in last_seqs.items():
            # Whatever the cluster dropped, or a command stored, is found here.
            if (table := self.tables.get(match_id)) and table.state.seq < seq:
                table.catch_up()
        for table in self._correspondence():
            # Its timer is late if the system clock has been set.
            if table.due_at is not None and table.due_at <= table.now():
                table.tick()
        for match_id in (*unattended, *waking):
            if self._topics.cluster.living_holders(log.topic(match_id)):
                continue  # A new match has no lease yet, and every process would load it.
            try:
                await self.table(match_id)
                self.uptime.beat()
            except Exception as error:
                logger.error("Could not take up match %s: %r", match_id, error)
                # If the database is to blame, this cannot be stored either, and the next sweep tries again.
                await _set_wake_times([], {match_id: self.clock.wall() + RETRY_AFTER}, 0)

    async def pause_all(self) -> None:
        """Before this process stops. A match whose players are all on other processes plays on."""
        tables = list(self.tables.values())
        for table in tables:
            if not cluster.is_shared() or any(watcher.seat is not None for watcher in table.watchers):
                table.watchers.clear()
                table.act(lambda state, now: clocks.pause(state))
            table.close()
            presence.current.get().release(log.topic(table.terms.id))
        await asyncio.gather(*(table.settled() for table in tables))

    def _time_for(self, terms: Terms) -> MatchTime:
        if terms.correspondence:
            return CalendarTime(self.clock, terms.created_ms)
        return self.times.setdefault(terms.id, MatchTime(self.clock, terms.created_ms))

    def _correspondence(self) -> list[Table]:
        return [table for table in self.tables.values() if table.terms.correspondence]

    async def _keep_time(self) -> None:
        """If the system clock has been set, move each `created_at` with it, for views and for later processes."""
        unfinished, new = await database_sync_to_async(_unfinished)(set(self.times))
        for match_id, created_at, last_at in new:
            if match_id not in self.times:
                self.times[match_id] = MatchTime(self.clock, round(created_at.timestamp() * 1000))
                self.times[match_id].skip_to(last_at or 0)
        self.times = {key: time for key, time in self.times.items() if key in unfinished or key in self.tables}
        moved = {key: ms for key in unfinished if (ms := self.times[key].corrected_created_ms())}
        if moved:
            await _set_creation_times(moved, self.clock.wall())
            for match_id, created_ms in moved.items():
                self.times[match_id].stored_ms = created_ms
            logger.warning("The system clock has been set. Matches whose times were moved with it: %d", len(moved))

    def _clear_away(self) -> dict[str, int]:
        """Drop the tables that need no attention here soon. Returns when each live one that nobody runs does."""
        sleepers = {}
        for match_id, table in list(self.tables.items()):
            if table.watchers or table.busy or table.outage:
                continue
            soon = table.due_at is not None and table.due_at - table.now() < KEEP_WITHIN
            if (run_elsewhere := self._is_run_elsewhere(match_id)) or not soon:
                table.close()
                self._topics.unfollow(log.topic(match_id), table.receive)
                presence.current.get().release(log.topic(match_id))
                del self.tables[match_id]
                if table.due_at is not None and not (table.terms.correspondence or run_elsewhere):
                    sleepers[match_id] = self.clock.wall() + table.due_at - table.now() - LEASE
        return sleepers

    def _is_run_elsewhere(self, match_id: str) -> bool:
        """For a table with nobody at it here. If nobody is at it anywhere, the holder with the first name keeps it."""
        here = self._topics.cluster
        others = here.living_holders(log.topic(match_id))
        return bool(others and (presence.members(room(match_id)) or min(others) < here.process))


current: ContextVar[TableRegistry] = ContextVar("registry")


def pause_running_matches() -> None:
    """For a site of one process, as it starts: it was away, however briefly, and may not have said so."""
    for match in Match.objects.filter(LIVE, status=Match.Status.RUNNING):
        try:
            operations.act(match, clocks.pause)
        except Exception:
            logger.exception("Could not pause match %s", match.id)
    Match.objects.filter(LIVE, status=Match.Status.RUNNING).update(wake_at=datetime.now(UTC))


def _unfinished(known: set[str]) -> tuple[set[str], list[tuple[str, datetime, int | None]]]:
    """Their IDs, and for each that is not yet known, when it was created and the time of its last event."""
    ids = set(Match.objects.filter(LIVE, status__in=UNFINISHED).values_list("pk", flat=True))
    if ids <= known:
        return ids, []
    new = Match.objects.filter(pk__in=ids - known).annotate(last_at=Max("events__at"))
    return ids, list(new.values_list("pk", "created_at", "last_at"))


def _survey(loaded: list[str], now: int, places: int) -> tuple[dict[str, int], list[str], list[str]]:
    """How far each loaded match's log goes, the live matches that nobody runs, and correspondence ones that are due."""
    last = Event.objects.filter(match=OuterRef("pk")).order_by("-seq").values("seq")[:1]
    seqs = Match.objects.filter(pk__in=loaded).annotate(seq=Subquery(last)).values_list("pk", "seq")
    running = Match.objects.filter(status=Match.Status.RUNNING).values_list("pk", flat=True)
    due = running.filter(LIVE, wake_at__lte=_moment(now))
    waking = running.filter(CORRESPONDENCE, wake_at__lte=_moment(now + WAKE_AHEAD)).exclude(pk__in=loaded)
    last_seqs = {match_id: seq or 0 for match_id, seq in seqs}
    return last_seqs, list(set(due).difference(loaded)), list(waking.order_by("wake_at")[:places])


# A write may wait seconds for its turn, so not on the thread that every socket's reads share.
@partial(database_sync_to_async, thread_sensitive=False)
def _set_wake_times(loaded: list[str], sleepers: dict[str, int], now: int) -> None:
    running = Match.objects.filter(status=Match.Status.RUNNING)
    # A lone process needs no lease: nobody could take over, and it looks at every match when it starts.
    if loaded and cluster.is_shared():
        fresh = (_moment(now + LEASE * 2 // 3), _moment(now + LEASE + 1_000))
        # Two processes that run the same matches would otherwise lock their rows in different orders.
        stale = running.filter(LIVE, pk__in=loaded).exclude(wake_at__range=fresh)
        with transaction.atomic():
            free = stale.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True)
            running.filter(LIVE, pk__in=list(free)).update(wake_at=_moment(now + LEASE))
    for match_id, wake_at in sleepers.items():
        running.filter(pk=match_id).update(wake_at=_moment(wake_at))


@partial(database_sync_to_async, thread_sensitive=False)
def _set_creation_times(created_ms: dict[str, int], now: int) -> None:
    """Every process that saw the step writes the same times. Wake times are wrong too, so all are looked at soon."""
    # Whole seconds, as records give them. A process that is put out by this catches up with the next event.
    wake_at = _moment(now + LEASE)
    rows = [Match(pk=key, created_at=_moment(round(ms, -3)), wake_at=wake_at) for key, ms in created_ms.items()]
    Match.objects.filter(LIVE, status__in=UNFINISHED).bulk_update(rows, ["created_at", "wake_at"], batch_size=500)


def _moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)
