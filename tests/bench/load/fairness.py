"""Two equal players at different distances, through the real table on a simulated clock."""

import asyncio
import os
from functools import partial
from random import Random
from types import SimpleNamespace

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardgames.settings")
django.setup()

from games.engine import bots  # noqa: E402
from games.engine.clocks import OVERDUE  # noqa: E402
from games.engine.events import Entry, PlayerEvent, Seated  # noqa: E402
from games.engine.moves import SayReady  # noqa: E402
from games.engine.scene import scene  # noqa: E402
from games.live.clock import MatchTime  # noqa: E402
from games.live.consumers import PING_PLAYERS_EVERY  # noqa: E402
from games.live.delays import MoveDelays  # noqa: E402
from games.live.table import Table  # noqa: E402
from games.matches.terms import Sitter, Terms  # noqa: E402
from games.push.connection import QUICK_INTERVAL  # noqa: E402
from games.push.pings import Pings  # noqa: E402
from games.push.stalls import Stalls  # noqa: E402
from games.rules import GAMES  # noqa: E402
from tests.support.clock import FakeClock  # noqa: E402

NEAR, FAR = 10, 110
MATCHES = 2000
SPEED = GAMES["speed"]


class Memory:
    """In place of the database."""

    uptime = SimpleNamespace(served_for=lambda: OVERDUE)

    def __init__(self, clock, delay):
        self.clock, self.delay, self.writing = clock, delay, None

    async def read(self, terms, after):
        return [Entry(1, 0, Seated())][after:]

    async def append(self, match_id, entries, correspondence):
        if ms := self.delay():
            self.writing = asyncio.get_running_loop().create_future()
            self.clock.call_later(ms, self._written)
            await self.writing

    def _written(self):
        self.writing.set_result(None)
        self.writing = None


class Distant:
    """Thinks like the `hard` bot, but sees everything half a round trip late, and is heard half a round trip late."""

    def __init__(self, table, clock, seat, distance):
        self.table, self.clock, self.seat, self.distance = table, clock, seat, distance
        self.random_for = bots.seeded_random(table.terms.seed, seat)
        self.seen = self.timer = self.round_trip = None
        self.waiting = False
        table.watch(self)

    def answer_pings(self, pings, delay):
        """In the rhythm of a real socket, and through its estimator."""

        def pong(payload):
            if (ms := pings.pong(payload)) is not None:
                self.round_trip = ms
                self.table.note_round_trip(self.seat)

        if pings.awaited is None:
            self.clock.call_later(self.distance + delay(), partial(pong, pings.begin()))
            pings.note_sent()
        wait = QUICK_INTERVAL if pings.hurried else PING_PLAYERS_EVERY
        self.clock.call_later(round(wait * 1000), partial(self.answer_pings, pings, delay))

    def show(self, entries):
        answered = any(isinstance(entry.event, PlayerEvent) and entry.event.seat == self.seat for entry in entries)
        self._travel(self._see, scene(self.table.state, self.seat), answered)

    def _refused(self, refusal):
        self._travel(self._see, None, True)

    def _see(self, seen, answered):
        self.seen, self.waiting = seen or self.seen, self.waiting and not answered
        if self.timer:
            self.timer.cancel()
        if self.seen.phase != "playing" or self.waiting:
            return
        if plan := SPEED.bot("hard", self.seen.view, self.seat, self.random_for):
            wait = max(plan.at + self.distance // 2 - self.table.now(), 0)
            self.timer = self.clock.call_later(wait, partial(self._send, plan.move))

    def _send(self, move):
        self.waiting = True
        self._travel(self.table.submit, self.seat, move, self._refused)

    def _travel(self, arrive, *message):
        self.clock.call_later(self.distance // 2, partial(arrive, *message))


async def distant_one_wins(number, corrected, delays, round_trips=(NEAR, FAR)):
    """None if nobody does. Each deal is played twice, with the seats swapped, so that its luck cancels out."""
    seed, far = f"{number // 2:064x}", number % 2
    terms = Terms(str(number), SPEED, SPEED.defaults, seed, 0, False, (Sitter("a", 1), Sitter("b", 2)))

    async def settle():
        while table.working and not store.writing:  # noqa: ASYNC110
            await asyncio.sleep(0)

    clock = FakeClock(settle, start=0)
    delay = partial(Random(number).choice, delays)
    store, stalls = Memory(clock, delay), Stalls(clock)
    table = Table(terms, store, clock, MatchTime(clock, 0), MoveDelays(), stalls)
    await table.caught_up()
    for seat in (0, 1):
        player = Distant(table, clock, seat, round_trips[seat == far])
        if corrected:
            player.answer_pings(Pings(stalls), delay)
        table.submit(seat, SayReady(""), print)
    await clock.advance(3_600_000, until=lambda: table.state.result)
    return None if table.state.result.winner is None else table.state.result.winner == far


async def share(corrected, matches=MATCHES, delays=(0,), **players):
    """Each write, and each pong's wait to be read, takes one of the `delays`, which are in milliseconds.

    The server notices none of them as a stall, which is the worst case for its pings.
    """
    delays = [round(ms) for ms in delays]
    wins = [await distant_one_wins(number, corrected, delays, **players) for number in range(matches)]
    return wins.count(True) / (matches - wins.count(None))


async def measure():
    return {"laggy_win_share": await share(True), "laggy_win_share_uncorrected": await share(False)}
