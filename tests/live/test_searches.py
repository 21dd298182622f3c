"""A bot whose move is a search. The pool's lane is a stand-in that the test finishes by hand."""

import gc
import weakref

import pytest
from channels.db import database_sync_to_async

from games.engine import bots
from games.engine.events import Ended, Pinged
from games.engine.game import Search
from games.engine.moves import Resign
from games.matches import log
from tests.support.matches import make_match, play
from tests.support.pool import HeldLane


@pytest.fixture
def lane(runtime):
    runtime.pool.searches = HeldLane()
    return runtime.pool.searches


def searches_an_edge(state):
    plan = bots.next_plan(state, 1, "hard", "")
    return state.phase == "playing" and bool(plan) and isinstance(plan.move, Search)


@pytest.fixture
async def thinking(registry, lane, ada, sit):
    """Ada's place at a table where `hard` has just won an edge."""
    match = await database_sync_to_async(make_match)(ada, "hard", "dash", {"timed": False}, seed=5)
    assert searches_an_edge(await database_sync_to_async(play)(match, searches_an_edge, ("easy", "easy")))
    return sit(await registry.table(match.id), 0)


def edges(sitting):
    return [entry for entry in sitting.shown if entry.event.type == "edge_taken"]


async def test_it_starts_at_once_and_the_move_is_still_played_at_its_time(thinking, lane, registry):
    due_at = thinking.table.due_at
    lane.finish()
    await registry.clock.advance(due_at - thinking.table.now() - 1)
    assert (len(lane.jobs), edges(thinking)) == (1, [])
    await registry.clock.advance(1)
    [edge] = edges(thinking)
    assert (edge.at, edge.event.kind) == (due_at, lane.jobs[0][1].result().kind)


async def test_a_slow_one_is_played_as_soon_as_it_is_ready(thinking, lane, registry):
    await registry.clock.advance(10_000)
    assert edges(thinking) == []
    lane.finish()
    await registry.clock.advance(0)
    assert [edge.at for edge in edges(thinking)] == [thinking.table.now()]


async def test_an_equal_search_is_not_started_again(thinking, lane, registry):
    thinking.table.act(lambda state, now: [Pinged(0, 40)])
    thinking.table.catch_up()
    await registry.clock.advance(0)
    assert (thinking.shown[-1].event, len(lane.jobs)) == (Pinged(0, 40), 1)


async def test_a_resignation_goes_through_meanwhile_and_the_late_move_is_dropped(thinking, lane, registry, caplog):
    await registry.clock.advance(5_000)
    thinking.send(Resign())
    await registry.clock.advance(0)
    assert thinking.table.state.result == Ended(1, "resigned")
    lane.finish()
    await registry.clock.advance(5_000)
    entries = await database_sync_to_async(log.read)(thinking.table.terms.id, thinking.table.terms.game)
    assert (entries[-1].event, edges(thinking)) == (Ended(1, "resigned"), [])
    assert "ERROR" not in caplog.text


async def test_one_that_fails_is_logged_and_tried_again(thinking, lane, registry, caplog):
    await registry.clock.advance(5_000)
    lane.fail()
    await registry.clock.advance(999)
    assert (len(lane.jobs), f"search in match {thinking.table.terms.id} failed" in caplog.text) == (1, True)
    await registry.clock.advance(1)
    lane.finish(1)
    await registry.clock.advance(0)
    assert len(edges(thinking)) == 1


async def test_a_table_that_has_closed_tries_no_more(thinking, lane, registry):
    lane.fail()
    await registry.clock.advance(0)
    thinking.table.close()
    await registry.clock.advance(5_000)
    assert len(lane.jobs) == 1


async def test_a_table_that_is_cleared_away_is_freed_at_once(registry, lane, ada):
    """A full collection is rare, and memory would grow with every match until then."""
    match = await database_sync_to_async(make_match)(ada, "hard", "dash", {"timed": False}, seed=5)
    await database_sync_to_async(play)(match, searches_an_edge, ("easy", "easy"))
    gc.disable()
    try:
        table = weakref.ref(await registry.table(match.id))
        table().submit(0, Resign(), pytest.fail)
        await registry.clock.advance(0)
        assert lane.jobs.pop()
        await registry.sweep()
        assert table() is None
    finally:
        gc.enable()
