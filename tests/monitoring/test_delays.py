"""The delay is counted here on the tables' own clock, which moves only when a test says."""

import asyncio

import pytest
from channels.db import database_sync_to_async

from games.engine.moves import SayReady
from games.live.delays import RECENT_MOVES, RECENT_SECONDS, MoveDelays
from games.rules.speed.moves import Draw, Play
from tests.support.matches import make_match

# With seed 5 it fits.
QUEEN = Play(0, ("QH",), "KH")


class Seated:
    def __init__(self, table, seat, round_trip):
        self.seat, self.round_trip = seat, round_trip
        table.watch(self)
        table.note_round_trip(seat)

    def show(self, entries):
        pass


@pytest.fixture
async def table(registry, ada, bob):
    """Speed, ready for the first play, with nothing measured yet."""
    match = await database_sync_to_async(make_match)(ada, bob, seed=5)
    registry.clock.catch_up()
    table = await registry.table(match.id)
    for seat in (0, 1):
        table.submit(seat, SayReady(""), pytest.fail)
    await registry.clock.advance(3000)
    registry.delays._latest.clear()
    registry.delays.now = lambda: registry.clock.ms / 1000
    return table


def slow_writes(registry, monkeypatch, ms):
    append = registry.store.append

    def slowly(*arguments):
        asyncio.get_running_loop().call_soon(registry.clock.jump, ms)
        return append(*arguments)

    monkeypatch.setattr(registry.store, "append", slowly)


def in_ms(recent):
    return recent.moves, round(recent.median * 1000), round(recent.p99 * 1000)


async def test_a_move_waits_for_its_own_write_and_for_those_ahead_of_it(registry, table, monkeypatch):
    slow_writes(registry, monkeypatch, 40)
    table.submit(0, QUEEN, pytest.fail)
    table.submit(0, Draw(), pytest.fail)
    await registry.clock.advance(100)
    assert in_ms(registry.delays.recent()) == (2, 40, 80)


@pytest.mark.parametrize("timer_late_by", [0, 25])
async def test_the_wait_for_fairness_is_left_out_but_a_late_timer_is_not(registry, table, monkeypatch, timer_late_by):
    Seated(table, 0, 10), Seated(table, 1, 110)
    await table.settled()
    slow_writes(registry, monkeypatch, 7)
    table.submit(0, QUEEN, pytest.fail)
    await registry.clock.advance(99)
    assert registry.delays.recent() is None
    registry.clock.jump(1 + timer_late_by)
    await registry.clock.advance(0)
    assert in_ms(registry.delays.recent()) == (1, 7 + timer_late_by, 7 + timer_late_by)


async def test_a_refused_move_is_not_measured(registry, table):
    refusals = []
    table.submit(0, Play(0, ("AH",), "KH"), refusals.append)
    table.submit(None, QUEEN, refusals.append)
    await registry.clock.advance(0)
    assert (len(refusals), registry.delays.recent()) == (2, None)


async def test_a_built_in_bots_moves_are_not_measured(registry, ada):
    match = await database_sync_to_async(make_match)(ada, "hard")
    registry.clock.catch_up()
    table = await registry.table(match.id)
    table.submit(0, SayReady(""), pytest.fail)
    await registry.clock.advance(3000)
    seq = table.state.seq
    await registry.clock.advance(5000)
    assert table.state.seq > seq
    assert registry.delays.recent().moves == 1


async def test_only_the_latest_moves_of_the_last_hour_are_recent():
    delays, now = MoveDelays(), 0
    delays.now = lambda: now

    async def note(*milliseconds):
        for ms in milliseconds:
            delays.note_shown(now - ms / 1000)
        await asyncio.sleep(0)

    await note(*range(200, 0, -1))
    assert in_ms(delays.recent()) == (200, 100, 198)
    now += RECENT_SECONDS + 1
    assert delays.recent() is None
    await note(*[900] * RECENT_MOVES, *[3] * RECENT_MOVES)
    assert in_ms(delays.recent()) == (RECENT_MOVES, 3, 3)
