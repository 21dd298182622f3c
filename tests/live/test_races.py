"""With seed 5, seat 0 holds 3H 8C 9C QH 3C, seat 1 holds 6C AH AC TD 4S, and KH and 5S are on top."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from channels.db import database_sync_to_async
from django.db import connection, transaction

from cardgames.runtime import Runtime
from games.engine.events import STOPPED, Entry, Pinged
from games.engine.moves import Resign
from games.engine.state import fold
from games.live import write_lock
from games.live.registry import TableRegistry
from games.live.store import Write
from games.matches import log
from games.rules.speed.moves import Draw, Play
from tests.support.bots import until
from tests.support.services import wait_until

QUEEN, ACE, SIX = Play(0, ("QH",), "KH"), Play(0, ("AH",), "KH"), Play(1, ("6C",), "5S")


def plays(entries):
    return [entry.event.cards for entry in entries if entry.event.type == "played"]


async def test_plays_on_different_piles_at_the_same_instant_both_count(begin, stored):
    table, ada, bob = await begin(seed=5)
    ada.send(QUEEN), bob.send(SIX)
    await table.settled()
    assert plays(await stored(table)) == plays(ada.shown) == plays(bob.shown) == [("QH",), ("6C",)]
    assert ada.errors == bob.errors == []


async def test_of_two_clashing_plays_exactly_one_counts(begin, stored):
    table, ada, bob = await begin(seed=5)
    ada.send(QUEEN), bob.send(ACE)
    await table.settled()
    assert plays(await stored(table)) == [("QH",)]
    assert (ada.errors, bob.errors) == ([], ["beaten"])


async def test_a_move_that_arrives_twice_counts_once(begin, stored):
    table, ada, _ = await begin(seed=5)
    for move in (QUEEN, QUEEN, Draw(), Draw(), Resign(), Resign()):
        ada.send(move)
    await table.settled()
    assert [entry.event.type for entry in await stored(table)][-3:] == ["played", "drew", "ended"]
    assert ada.errors == ["illegal", "illegal", "not_now"]


@pytest.fixture
async def other_process(registry):
    """A second registry on the same database. Neither hears of the other's moves."""
    other = TableRegistry(Runtime().topics, registry.clock)
    yield other
    for table in other.tables.values():
        table.close()
    other.store.close()


async def test_the_database_decides_a_clash_between_two_processes(begin, stored, other_process, sit):
    table, ada, _ = await begin(seed=5)
    twin = await other_process.table(table.terms.id)
    bob = sit(twin, 1)
    ada.send(QUEEN), bob.send(ACE)
    await asyncio.gather(table.settled(), twin.settled())
    await asyncio.gather(table.caught_up(), twin.caught_up())
    log = await stored(table)
    assert len(plays(log)) == 1
    assert ada.errors + bob.errors == ["beaten"]
    assert table.state == twin.state == fold(table.terms.blank_state(), log)


async def test_a_clock_that_rings_in_two_processes_acts_once(begin, stored, other_process, registry):
    table, *_ = await begin("dash")
    twin = await other_process.table(table.terms.id)
    registry.clock.jump(120_000)
    table.tick(), twin.tick()
    await asyncio.gather(table.settled(), twin.settled())
    assert [entry.event.type for entry in await stored(table)][4:] == ["strip_set", "strip_set", "started"]


async def test_nobody_is_shown_a_move_before_it_is_stored(begin, registry, monkeypatch):
    table, ada, bob = await begin(seed=5)
    on_disk = asyncio.get_running_loop().create_future()
    monkeypatch.setattr(registry.store, "append", lambda *write: on_disk)
    ada.send(QUEEN)
    for _ in range(10):
        await asyncio.sleep(0)
    assert plays(bob.shown) == []
    assert table.state.board.tops == ("KH", "5S")
    on_disk.set_result(None)
    await table.settled()
    assert plays(bob.shown) == [("QH",)]


async def test_one_matchs_conflict_does_not_cost_the_others_in_its_group(begin, stored, registry):
    (first, *_), (second, ada, _) = await begin(seed=5), await begin(seed=5)
    repeated = (await stored(first))[-1:]
    attempts = [registry.store.append(first.terms.id, repeated) for _ in range(50)]
    ada.send(QUEEN)
    outcomes = await asyncio.gather(*attempts, second.settled(), return_exceptions=True)
    assert {type(outcome).__name__ for outcome in outcomes[:-1]} == {"Conflict"}
    assert plays(await stored(second)) == [("QH",)]


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time: use --postgres")
async def test_two_processes_that_write_the_same_matches_do_not_deadlock(begin):
    first, second = sorted([(await begin())[0] for _ in range(2)], key=lambda table: table.terms.id)
    entries = [Entry(first.state.seq + 1, first.now(), Pinged(0, 10))]
    half_written = threading.Event()

    @database_sync_to_async
    @transaction.atomic
    def other_process():
        log.insert(log.rows(first.terms.id, entries))
        half_written.set()
        with connection.cursor() as cursor:
            wait_until(lambda: cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        log.insert(log.rows(second.terms.id, entries))

    other = asyncio.ensure_future(other_process())
    await until(half_written.is_set)
    store, loop = Runtime().registry.store, asyncio.get_running_loop()
    group = [Write(table.terms.id, entries, loop.create_future(), alone=False) for table in (second, first)]
    await database_sync_to_async(store._commit, thread_sensitive=False)(group)
    outcomes = await asyncio.gather(other, *(write.done for write in group), return_exceptions=True)
    assert [type(outcome).__name__ for outcome in outcomes] == ["NoneType", "Conflict", "Conflict"]


async def test_a_move_waits_for_one_ending_at_most_and_closing_loses_none(monkeypatch):
    store, order = Runtime().registry.store, []
    queued, ending, moved = (threading.Event() for _ in range(3))

    def insert(rows):
        order.append(rows[0][0])
        queued.wait(10)

    def end(match_id, entries):
        order.append(match_id)
        ending.set()
        moved.wait(10)

    monkeypatch.setattr(log, "insert", insert)
    monkeypatch.setattr("games.lifecycle.operations.finish_match", end)
    move, stop = [Entry(1, 0, Pinged(0, 10))], [Entry(1, 0, STOPPED)]
    writes = [store.append("early", move), *(store.append(name, stop) for name in "abc")]
    queued.set()
    await asyncio.to_thread(ending.wait, 10)
    writes.append(store.append("late", move))
    moved.set()
    store.close()
    await asyncio.gather(*writes)
    assert order == ["early", "a", "late", "b", "c"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has one lock for all writers")
@pytest.mark.parametrize("move", [QUEEN, Resign()])
async def test_a_move_keeps_trying_for_a_lock_that_a_page_holds(begin, stored, monkeypatch, move):
    table, ada, _ = await begin(seed=5)
    tries = []
    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as page:
        page.execute("BEGIN IMMEDIATE")
        monkeypatch.setattr(write_lock, "time", SimpleNamespace(monotonic=lambda: tries.append(1) or 0))
        seq = table.state.seq
        ada.send(move)
        await until(lambda: len(tries) > 10)
        assert table.state.seq == seq
    await table.settled()
    assert (len(await stored(table)), table.outage, ada.errors) == (seq + 1, False, [])
