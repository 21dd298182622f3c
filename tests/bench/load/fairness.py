"""Two equal players at different distances, or pretending to be, through the real table on a simulated clock."""

import asyncio
import os
from functools import partial
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardgames.settings")
django.setup()

from games.engine import bots  # noqa: E402
from games.engine.clocks import OVERDUE  # noqa: E402
from games.engine.events import Entry, PlayerEvent, Seated  # noqa: E402
from games.engine.moves import SayReady  # noqa: E402
from games.engine.referee import MAX_LAG_DELAY  # noqa: E402
from games.engine.scene import scene  # noqa: E402
from games.live.clock import MatchTime  # noqa: E402
from games.live.consumers import PING_PLAYERS_EVERY  # noqa: E402
from games.live.delays import MoveDelays  # noqa: E402
from games.live.replies import Echoes  # noqa: E402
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


class Unchecked(Table):
    """Believes every pong."""

    def note_reply(self, seat, ms):
        pass


class Client(NamedTuple):
    round_trip: int
    jitter: int = 0
    """The mean of a further, random delay in each direction."""
    holds_pongs: int = 0
    holds_echoes: int = 0
    program: bool = False
    """It moves within 40 ms, and is sent no echoes. Otherwise it thinks like the `hard` bot."""


class Distant:
    """Sees everything half a round trip late, and is heard half a round trip late."""

    def __init__(self, table, clock, seat, client, dice):
        self.table, self.clock, self.seat, self.client, self.dice = table, clock, seat, client, dice
        self.random_for = bots.seeded_random(table.terms.seed, seat)
        self.seen = self.timer = self.round_trip = None
        self.waiting = False
        self.echoes, self.arrives_at = Echoes(clock), {"up": 0, "down": 0}
        table.watch(self)

    def answer_pings(self, pings, delay):
        """In the rhythm of a real socket, and through its estimator."""

        def pong(payload):
            if (ms := pings.pong(payload)) is not None:
                self.round_trip = ms
                self.table.note_round_trip(self.seat)
                if not self.client.program and (frame := self.echoes.frame(ms)):
                    self._bounce(self.client.holds_echoes + delay(), echo, frame)

        def echo(frame):
            if (ms := self.echoes.answer(frame)) is not None:
                self.table.note_reply(self.seat, ms)

        if pings.awaited is None:
            self._bounce(self.client.holds_pongs + delay(), pong, pings.begin())
            pings.note_sent()
        wait = QUICK_INTERVAL if pings.hurried else PING_PLAYERS_EVERY
        self.clock.call_later(round(wait * 1000), partial(self.answer_pings, pings, delay))

    def show(self, entries):
        answered = any(isinstance(entry.event, PlayerEvent) and entry.event.seat == self.seat for entry in entries)
        self._travel("down", self._see, scene(self.table.state, self.seat), answered)

    def _refused(self, refusal):
        self._travel("down", self._see, None, True)

    def _see(self, seen, answered):
        self.seen, self.waiting = seen or self.seen, self.waiting and not answered
        if self.timer:
            self.timer.cancel()
        if self.seen.phase != "playing" or self.waiting:
            return
        if plan := SPEED.bot("hard", self.seen.view, self.seat, self.random_for):
            thinking = plan.at + self.client.round_trip // 2 - self.table.now()
            wait = self.dice.randrange(40) if self.client.program else max(thinking, 0)
            self.timer = self.clock.call_later(wait, partial(self._send, plan.move))

    def _send(self, move):
        self.waiting = True
        self._travel("up", self.table.submit, self.seat, move, self._refused)

    def _travel(self, way, arrive, *message):
        """As over TCP, nothing overtakes."""
        self.arrives_at[way] = max(self.arrives_at[way], self.clock.now() + self._one_way())
        self.clock.call_later(self.arrives_at[way] - self.clock.now(), partial(arrive, *message))

    def _bounce(self, held, arrive, payload):
        self.clock.call_later(self._one_way() + held + self._one_way(), partial(arrive, payload))

    def _one_way(self):
        return self.client.round_trip // 2 + round(self.client.jitter * self.dice.expovariate(1))


async def first_one_wins(number, clients, corrected, delays, kind_of_table):
    """None if nobody does. Each deal is played twice, with the seats swapped, so that its luck cancels out."""
    seed, first, dice = f"{number // 2:064x}", number % 2, Random(number)
    terms = Terms(str(number), SPEED, SPEED.defaults, seed, 0, False, (Sitter("a", 1), Sitter("b", 2)))

    async def settle():
        while table.working and not store.writing:  # noqa: ASYNC110
            await asyncio.sleep(0)

    clock, delay = FakeClock(settle, start=0), partial(dice.choice, delays)
    store, stalls = Memory(clock, delay), Stalls(clock)
    table = kind_of_table(terms, store, clock, MatchTime(clock, 0), MoveDelays(), stalls)
    await table.caught_up()
    for seat in (0, 1):
        player = Distant(table, clock, seat, clients[seat != first], dice)
        if corrected:
            player.answer_pings(Pings(stalls), delay)
        table.submit(seat, SayReady(""), print)
    await clock.advance(3_600_000, until=lambda: table.state.result)
    return None if table.state.result.winner is None else table.state.result.winner == first


async def share(corrected, matches=MATCHES, delays=(0,), client=None, checked=True):
    """What this client, by default a distant one, wins against a near and honest one that plays as well.

    Each write, and each pong's wait to be read, takes one of the `delays`, which are in milliseconds. The server
    notices none of them as a stall, which is the worst case for its pings.
    """
    client, delays = client or Client(FAR), [round(ms) for ms in delays]
    clients, kind_of_table = (client, Client(NEAR, program=client.program)), Table if checked else Unchecked
    wins = [await first_one_wins(number, clients, corrected, delays, kind_of_table) for number in range(matches)]
    return wins.count(True) / (matches - wins.count(None))


CLIENTS = {
    "pong_cheat": Client(NEAR, holds_pongs=MAX_LAG_DELAY),
    "pong_and_echo_cheat": Client(NEAR, holds_pongs=MAX_LAG_DELAY, holds_echoes=MAX_LAG_DELAY),
    "pong_cheat_program": Client(NEAR, holds_pongs=MAX_LAG_DELAY, program=True),
    "jittery": Client(60, jitter=25),
    "laggy_program": Client(FAR, program=True),
    "jittery_program": Client(60, jitter=25, program=True),
}


async def measure():
    figures = {"laggy_win_share": await share(True), "laggy_win_share_uncorrected": await share(False)}
    for name, client in CLIENTS.items():
        figures[f"{name}_win_share"] = await share(True, MATCHES // 4, client=client)
        figures[f"{name}_win_share_unchecked"] = await share(True, MATCHES // 4, client=client, checked=False)
    return figures
