"""Which processes are sent a match's entries. They are runtimes in this one, and the test carries their envelopes."""

import asyncio
from types import SimpleNamespace

import msgspec
import pytest
from channels.db import database_sync_to_async as sync

from cardgames.runtime import Runtime
from games.engine.moves import SayReady
from games.lifecycle import operations
from games.live.regions import room
from games.matches import log
from games.push import cluster, holders, presence
from games.push.cluster import Envelope
from games.push.messages import EntriesStored, Roster
from tests.support.matches import make_match


class Site:
    def __init__(self, clock):
        self.processes, self.carried, self.drops = [Runtime() for _ in range(3)], [], False
        self.processes.sort(key=lambda process: process.topics.cluster.process)
        for process in self.processes:
            process.registry.clock, process.topics.cluster.running = clock, True
            process.topics.follow(presence.TOPIC, process.presence.receive)

    async def send(self, envelopes):
        for group, envelope in envelopes.items():
            for process in self.processes:
                if group in (cluster.GROUP, process.topics.cluster.process) and not self.drops:
                    self.carried += [(process, message) for _, message in envelope.messages]
                    process.topics.cluster.receive(
                        msgspec.msgpack.decode(msgspec.msgpack.encode(envelope), type=Envelope)
                    )

    async def carry(self):
        """What is waiting, and the answers to that."""
        for _ in range(4):
            for process in self.processes:
                await process.topics.cluster.flush()
                for table in process.registry.tables.values():
                    await table.settled()

    def sent(self, kind):
        return [process for process, message in self.carried if isinstance(message, kind)]


@pytest.fixture
async def site(registry, monkeypatch):
    site = Site(registry.clock)
    monkeypatch.setattr(cluster, "_send", site.send)
    monkeypatch.setattr(cluster, "SILENT_AFTER", 3600)
    monkeypatch.setattr("games.live.registry.KEEP_WITHIN", 10**9)
    yield site
    for process in site.processes:
        for table in process.registry.tables.values():
            table.close()
            await table.settled()
        process.registry.store.close()


@pytest.fixture
async def match(registry, ada, bob):
    match = await sync(make_match)(ada, bob, "dash")
    registry.clock.catch_up()
    return match


async def take_up(process, match):
    process.activate()
    return await process.registry.table(match.id)


async def say_ready(table, *seats):
    for seat in seats:
        table.submit(seat, SayReady(""), pytest.fail)
        await table.settled()


async def sweep(site):
    for process in site.processes:
        process.activate()
        await process.registry.sweep()
        await site.carry()


async def test_entries_go_only_to_the_other_holders(site, match):
    a, b, _ = site.processes
    table, twin = await take_up(a, match), await take_up(b, match)
    await site.carry()
    await say_ready(table, 0, 1)
    await site.carry()
    assert twin.state.board
    assert twin.state == table.state
    assert site.sent(EntriesStored) == [b, b]


async def test_a_match_in_one_process_sends_no_entries(site, match):
    table = await take_up(site.processes[0], match)
    await say_ready(table, 0, 1)
    await site.carry()
    assert table.state.board
    assert not site.sent(EntriesStored)


@pytest.mark.parametrize("seats", [[0], [0, 1]])
async def test_what_is_stored_before_a_new_holder_is_known_reaches_it(site, match, seats):
    a, b, _ = site.processes
    table, twin = await take_up(a, match), await take_up(b, match)
    await say_ready(table, *seats)
    await a.topics.cluster.flush()
    assert twin.state.seq < table.state.seq
    assert not site.sent(EntriesStored)
    await site.carry()
    assert twin.state == table.state


async def test_so_does_what_a_view_stores_in_a_process_without_the_table(site, match, ada):
    a, b, _ = site.processes
    table = await take_up(a, match)
    b.activate()
    await sync(operations.stop)(match)
    await asyncio.sleep(0)
    assert not table.state.result
    await site.carry()
    assert table.state.result
    assert site.sent(EntriesStored) == [a]


def test_a_new_holder_is_sent_the_furthest_entries_while_they_are_recent(monkeypatch):
    sent = []
    known = holders.Holders(lambda process, topic, message: sent.append((process, message.entries)))
    for seq in (6, 5):
        known.send("match", EntriesStored([{"seq": seq}]))
    known.forget_old_entries()
    known.add("match", "early")
    monkeypatch.setattr(holders, "KEEP_LATEST_FOR", -1)
    known.forget_old_entries()
    known.add("match", "late")
    assert sent == [("early", [{"seq": 6}])]


async def test_a_roster_is_sent_whole_only_to_a_process_that_missed_a_change(site, match):
    a, b, c = site.processes

    async def share_versions():
        site.carried.clear()
        for process in site.processes:
            sharing = asyncio.create_task(process.presence.run())
            await asyncio.sleep(0)
            sharing.cancel()
        await site.carry()

    await share_versions()
    a.presence.enter("lobby", "ada")
    await share_versions()
    assert not site.sent(Roster)

    site.drops = True
    await take_up(a, match)
    await site.carry()
    site.drops = False
    a.presence.enter("lobby", "bob")
    await share_versions()
    assert site.sent(Roster) == [b, c]
    assert b.topics.cluster.holders.of(log.topic(match.id)) == {a.topics.cluster.process}
    assert b.presence.members("lobby") == {"ada": 1, "bob": 1}


async def test_a_dead_holder_is_forgotten(site, match, monkeypatch):
    a, b, _ = site.processes
    await take_up(a, match)
    await site.carry()
    monkeypatch.setattr(presence, "FORGET_AFTER", -1)
    b.presence.forget_silent_processes()
    assert not b.topics.cluster.holders.of(log.topic(match.id))


@pytest.mark.parametrize(("watched_in", "kept_in"), [(None, 0), (2, 2)])
async def test_one_process_keeps_a_table_whose_clock_runs(site, match, watched_in, kept_in):
    tables = [await take_up(process, match) for process in site.processes]
    if watched_in is not None:
        tables[watched_in].watch(SimpleNamespace(seat=None, round_trip=None, show=lambda entries: None))
        site.processes[watched_in].presence.enter(room(match.id), "spectator")
    await site.carry()
    await sweep(site)
    assert [process for process in site.processes if process.registry.tables] == [site.processes[kept_in]]
    await say_ready(tables[kept_in], 0)
    await site.carry()
    assert not site.sent(EntriesStored)


@pytest.mark.parametrize(("silent_after", "loaded"), [(3600, 1), (-1, 3)])
async def test_a_match_is_taken_up_unless_its_holder_is_heard(site, match, monkeypatch, silent_after, loaded):
    monkeypatch.setattr(cluster, "SILENT_AFTER", silent_after)
    await sweep(site)
    assert sum(len(process.registry.tables) for process in site.processes) == loaded


async def test_no_table_is_left_to_a_silent_process(site, match, monkeypatch):
    for process in site.processes:
        await take_up(process, match)
    await site.carry()
    monkeypatch.setattr(cluster, "SILENT_AFTER", -1)
    await sweep(site)
    assert all(process.registry.tables for process in site.processes)
