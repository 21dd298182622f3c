"""Two equal players at different distances, through the real table on a simulated clock."""

import os
from functools import partial

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardgames.settings")
django.setup()

from games.engine import bots  # noqa: E402
from games.engine.events import Entry, PlayerEvent, Seated  # noqa: E402
from games.engine.moves import SayReady  # noqa: E402
from games.engine.scene import scene  # noqa: E402
from games.live.clock import MatchTime  # noqa: E402
from games.live.delays import MoveDelays  # noqa: E402
from games.live.table import Table  # noqa: E402
from games.matches.terms import Sitter, Terms  # noqa: E402
from games.rules import GAMES  # noqa: E402
from tests.support.clock import FakeClock  # noqa: E402

NEAR, FAR = 10, 110
MATCHES = 2000
SPEED = GAMES["speed"]


class Memory:
    """In place of the database."""

    async def read(self, terms, after):
        return [Entry(1, 0, Seated())][after:]

    async def append(self, match_id, entries):
        pass


class Distant:
    """Thinks like the `hard` bot, but sees everything half a round trip late, and is heard half a round trip late."""

    def __init__(self, table, clock, seat, round_trip):
        self.table, self.clock, self.seat, self.round_trip = table, clock, seat, round_trip
        self.random_for = bots.seeded_random(table.terms.seed, seat)
        self.seen = self.timer = None
        self.waiting = False
        table.watch(self)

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
            wait = max(plan.at + self.round_trip // 2 - self.table.now(), 0)
            self.timer = self.clock.call_later(wait, partial(self._send, plan.move))

    def _send(self, move):
        self.waiting = True
        self._travel(self.table.submit, self.seat, move, self._refused)

    def _travel(self, arrive, *message):
        self.clock.call_later(self.round_trip // 2, partial(arrive, *message))


async def far_player_wins(number, corrected):
    """None if nobody does. The two swap seats from match to match, and every match has a deal of its own."""
    terms = Terms(str(number), SPEED, SPEED.defaults, f"{number:064x}", 0, False, (Sitter("a", 1), Sitter("b", 2)))
    clock = FakeClock(lambda: table.settled(), start=0)
    table = Table(terms, Memory(), clock, MatchTime(clock, 0), MoveDelays())
    await table.caught_up()
    far = number % 2
    for seat in (0, 1):
        Distant(table, clock, seat, FAR if seat == far else NEAR)
        if corrected:
            table.note_round_trip(seat)
        table.submit(seat, SayReady(""), print)
    await clock.advance(3_600_000, until=lambda: table.state.result)
    return None if table.state.result.winner is None else table.state.result.winner == far


async def share(corrected, matches=MATCHES):
    wins = [await far_player_wins(number, corrected) for number in range(matches)]
    return wins.count(True) / (matches - wins.count(None))


async def measure():
    return {"laggy_win_share": await share(True), "laggy_win_share_uncorrected": await share(False)}
