"""The server's delay is never a player's. With seed 5, the queen and the ace both fit the king, and not each other."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from cardgames.runtime import Runtime
from games.engine import clocks
from games.engine.events import Pinged
from games.live.registry import TableRegistry
from games.rules.speed.moves import Play

QUEEN, ACE, SIX = Play(0, ("QH",), "KH"), Play(0, ("AH",), "KH"), Play(1, ("6C",), "5S")
WRONG = Play(1, ("AH",), "5S")


def events(sitting, kind):
    return [entry.event for entry in sitting.shown if entry.event.type == kind]


@pytest.fixture
def slow_write(registry, monkeypatch):
    @asynccontextmanager
    async def slow_write(sitting, move=None):
        """A write lasts until the block ends. Inside, `await wait(ms)` lets time pass with no stall."""
        append, begun, done = registry.store.append, asyncio.Event(), asyncio.Event()

        async def slowly(*write):
            begun.set()
            await done.wait()
            await append(*write)

        async def nothing():
            pass

        with monkeypatch.context() as slowed:
            slowed.setattr(registry.store, "append", slowly)
            slowed.setattr(registry.clock, "_settle", nothing)
            sitting.send(move) if move else sitting.table.act(lambda state, now: [Pinged(0, 1)])
            await begun.wait()
            yield registry.clock.advance
        done.set()
        await sitting.table.settled()

    return slow_write


@pytest.mark.parametrize("frozen", [0, 500, 2000, 5000])
@pytest.mark.parametrize(("own_time", "error"), [(1900, "beaten"), (2100, "misplay")])
async def test_only_the_players_own_time_counts_against_a_late_play(begin, registry, frozen, own_time, error):
    table, ada, bob = await begin(seed=5)
    ada.send(QUEEN)
    await registry.clock.advance(500)
    registry.clock.jump(frozen)
    await registry.clock.advance(own_time - 500)
    bob.send(ACE)
    await table.settled()
    assert bob.errors == [error]


async def test_a_play_that_waited_in_the_kernel_is_beaten_even_behind_other_plays(begin, registry):
    table, ada, bob = await begin(seed=5)
    ada.send(QUEEN)
    await registry.clock.advance(100)
    registry.clock.jump(5000)
    bob.send(SIX), bob.send(ACE)
    await table.settled()
    assert [(refusal.error, refusal.late_by) for refusal in bob.refusals] == [("beaten", 100)]


async def test_a_play_that_waited_behind_a_slow_write_is_beaten(begin, registry, slow_write):
    _, ada, bob = await begin(seed=5)
    ada.send(QUEEN)
    await registry.clock.advance(100)
    async with slow_write(bob, SIX) as wait:
        bob.send(ACE)
        await wait(4000)
    assert [(refusal.error, refusal.late_by) for refusal in bob.refusals] == [("beaten", 100)]


@pytest.mark.parametrize(("own_time", "error"), [(2000, "beaten"), (2001, "misplay")])
async def test_the_two_seconds_begin_when_the_covering_card_is_shown(begin, registry, slow_write, own_time, error):
    table, ada, bob = await begin(seed=5)
    async with slow_write(ada, QUEEN) as wait:
        await wait(4000)
    await registry.clock.advance(own_time)
    bob.send(ACE)
    await table.settled()
    assert bob.errors == [error]


async def test_a_play_is_beaten_by_a_card_of_which_its_process_had_not_heard(begin, registry, sit):
    table, ada, _ = await begin(seed=5)
    other = TableRegistry(Runtime().topics, registry.clock)
    bob = sit(await other.table(table.terms.id), 1)
    ada.send(QUEEN)
    await registry.clock.advance(4000)
    bob.send(ACE)
    await bob.table.settled()
    bob.table.close(), other.store.close()
    assert bob.errors == ["beaten"]


async def test_a_play_that_waited_through_a_stall_which_pauses_the_match_costs_nothing(begin, registry):
    table, ada, bob = await begin(seed=5)
    ada.send(QUEEN)
    await registry.clock.advance(0)
    registry.clock.jump(clocks.IDLE_REAL_TIME + clocks.OVERDUE + 1)
    bob.send(ACE)
    await registry.clock.advance(0)
    assert events(bob, "paused")
    assert (bob.errors, table.state.board.locked_until) == (["not_now"], (0, 0))


@pytest.mark.parametrize(("after", "errors"), [(749, ["misplay", "locked"]), (750, ["misplay"])])
async def test_a_lock_runs_from_when_the_misplay_came(begin, registry, slow_write, after, errors):
    table, ada, bob = await begin(seed=5)
    async with slow_write(ada, QUEEN) as wait:
        bob.send(WRONG)
        await wait(500)
    await registry.clock.advance(after - 500)
    bob.send(SIX)
    await table.settled()
    assert bob.errors == errors


async def test_the_wait_for_fairness_shortens_no_lock(begin, registry):
    table, _, bob = await begin(seed=5)
    table.act(lambda state, now: [Pinged(0, 110)])
    await table.settled()
    bob.send(WRONG)
    await registry.clock.advance(110)
    assert table.state.board.locked_until[1] == table.now() + 750


async def test_plays_that_waited_together_are_not_locked_out_by_the_first(begin, registry):
    table, _, bob = await begin(seed=5)
    registry.clock.jump(2000)
    bob.send(WRONG), bob.send(SIX)
    await table.settled()
    assert (bob.errors, table.state.board.tops[1]) == (["misplay"], "6C")


@pytest.fixture
async def nearly_due(begin, registry):
    """Dash, 100 ms before strips are laid for both players. Gives seat 0 and a strip of its own."""
    table, ada, _ = await begin("dash")
    await registry.clock.advance(table.due_at - table.now() - 100)
    game = table.state.game.visibility
    return ada, game.legal(game.view(table.state.board, 0), 0)[0]


def laid_by_the_clock(sitting):
    return {event.seat: event.auto for event in events(sitting, "strip_set")}


async def test_no_clock_moves_ahead_of_a_move_that_waited_in_the_kernel(nearly_due, registry):
    ada, strip = nearly_due
    registry.clock.jump(2000)
    # A process that wakes rings its timers before it reads its sockets.
    await registry.clock.advance(10)
    ada.send(strip)
    await registry.clock.advance(500)
    assert laid_by_the_clock(ada) == {0: False, 1: True}


@pytest.mark.parametrize(("sent_after", "auto"), [(99, False), (100, True)])
async def test_no_clock_moves_ahead_of_a_move_that_came_in_time(nearly_due, registry, slow_write, sent_after, auto):
    ada, strip = nearly_due
    async with slow_write(ada) as wait:
        await wait(sent_after)
        ada.send(strip)
        await wait(1000)
    await registry.clock.advance(100)
    assert laid_by_the_clock(ada) == {0: auto, 1: True}


async def test_a_server_that_is_always_late_still_lets_clocks_run_out(nearly_due, registry):
    ada, _ = nearly_due
    for _ in range(10):
        registry.clock.jump(100)
        await registry.clock.advance(0)
    assert laid_by_the_clock(ada) == {0: True, 1: True}


async def test_stalls_are_looked_for_only_while_somebody_plays(begin, registry):
    table, ada, bob = await begin()
    table.unwatch(ada), table.unwatch(bob)
    await registry.clock.advance(50)
    registry.clock.jump(1000)
    assert registry.stalls.total() == 0
