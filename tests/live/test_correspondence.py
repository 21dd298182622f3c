"""Correspondence clocks at real tables, in processes that sleep, die and cannot write."""

import asyncio

import pytest
from channels.db import database_sync_to_async as sync
from django.db import OperationalError

from games.engine.clocks import AFTER_OUTAGE, DAY
from games.engine.events import ABANDONED, Ended
from games.engine.moves import Resign, SayReady
from games.engine.scene import legal_moves, scene
from games.live import registry as registries
from games.live.registry import WAKE_AT_ONCE, TableRegistry
from games.matches import log
from games.matches.models import Event, Match, Seat
from games.push import pages
from games.rules.dash.moves import SetStrip
from tests.support.clock import FakeClock
from tests.support.matches import is_dealt, play
from tests.support.waiting import fill, slow_match

MINUTE = 60_000


class Site:
    """Processes that share a clock and the database."""

    def __init__(self, topics):
        self.topics, self.processes, self.clock = topics, [], FakeClock(self.settle)

    async def settle(self):
        for _ in range(3):
            await asyncio.sleep(0)
            for table in [table for process in self.processes for table in process.tables.values()]:
                await table.settled()

    async def start(self):
        self.processes.append(process := TableRegistry(self.topics, self.clock))
        await sync(registries.pause_running_matches)()
        await self.run(0)
        return process

    async def kill(self, process):
        for table in process.tables.values():
            table.close()
        await self.settle()
        self.processes.remove(process)
        process.store.close()

    async def run(self, ms):
        """With a sweep every two seconds."""
        for step in [0, *[2_000] * (ms // 2_000)]:
            await self.clock.advance(step)
            for process in self.processes:
                await process.sweep()
            await self.clock.advance(0)

    def skip_to(self, ms):
        """While no table is in memory. The sweeps would find nothing, so only their beat is kept."""
        while self.clock.ms < ms:
            self.clock.jump(min(2_000, ms - self.clock.ms))
            for process in self.processes:
                process.uptime.beat()


@pytest.fixture
async def site(runtime, registry):
    site = Site(runtime.topics)
    yield site
    for process in list(site.processes):
        await site.kill(process)


@pytest.fixture
async def dealt(site, ada, bob):
    match = await sync(slow_match)(ada, bob, seed=1)
    await sync(play)(match, is_dealt)
    site.clock.catch_up()
    return match


def ms(moment):
    return moment and round(moment.timestamp() * 1000)


@sync
def dues(match):
    return [ms(seat.due_at) for seat in Seat.objects.filter(match=match)]


@sync
def since_deal(match):
    kinds = [entry.event.type for entry in log.read(match.id, match.rulebook)]
    return kinds[kinds.index("dealt") + 1 :]


state_of = sync(log.current_state)


async def miss_a_move(site, match):
    site.skip_to(min(filter(None, await dues(match))) - 6_000)
    await site.run(30_000)


async def test_a_match_sleeps_for_a_day_and_is_woken_for_its_clock(site, dealt):
    process = await site.start()
    due, _ = await dues(dealt)
    assert due == ms(dealt.created_at) + (await state_of(dealt)).at + DAY
    site.skip_to(due - MINUTE)
    await site.run(50_000)
    assert (process.tables, process.times, await since_deal(dealt)) == ({}, {}, [])
    await site.run(40_000)
    assert (await since_deal(dealt))[:4] == ["strip_set", "strip_set", "started", "revealed"]
    assert (process.tables, process.times) == ({}, {})


async def test_the_second_automatic_move_in_a_row_loses_after_a_warning(site, dealt, sit):
    process = await site.start()
    table = await process.table(dealt.id)
    ada = sit(table, 0)
    # Her weakest cards, so that he wins an edge.
    ada.send(SetStrip(tuple(sorted(table.state.board.hands[0])[:10])))
    await site.settle()
    assert scene(table.state, 1).last_warning == (False, False)
    assert [bool(due) for due in await dues(dealt)] == [False, True]
    table.unwatch(ada)
    await site.run(0)
    await miss_a_move(site, dealt)
    while (state := await state_of(dealt)).board.edge_seat != 1:
        assert not state.result
        table = await process.table(dealt.id)
        for move in legal_moves(scene(table.state, 0))[:1]:
            table.submit(0, move, pytest.fail)
        await site.run(4_000)
    assert scene(state, 1).last_warning == (False, True)
    await miss_a_move(site, dealt)
    assert (await state_of(dealt)).result == Ended(0, "timeout")
    assert await dues(dealt) == [None, None]


async def test_when_neither_has_moved_it_is_abandoned_instead(site, dealt):
    await site.start()
    await miss_a_move(site, dealt)
    await miss_a_move(site, dealt)
    assert scene(await state_of(dealt), None).abandoned_for == "no_moves"


async def test_saying_ready_may_take_a_day_and_an_outage_adds_an_hour(site, ada, bob):
    match = await sync(slow_match)(ada, bob)
    site.clock.catch_up()
    process = await site.start()
    (await process.table(match.id)).submit(0, SayReady("ab"), pytest.fail)
    await site.kill(process)
    assert await dues(match) == [None, ms(match.created_at) + (await state_of(match)).idle_since + DAY]
    site.clock.jump(3 * DAY)
    await site.start()
    assert await dues(match) == [None, site.clock.ms + AFTER_OUTAGE]
    await miss_a_move(site, match)
    state = await state_of(match)
    assert (state.result, scene(state, None).abandoned_for) == (ABANDONED, "not_ready")
    assert [seat.aborted async for seat in match.seats.all()] == [False, True]


@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize("late", [1, 5 * DAY])
async def test_a_clock_that_ran_out_while_the_server_was_down_gets_an_hour(site, dealt, sit, clean, late):
    process = await site.start()
    sit(await process.table(dealt.id), 0)
    if clean:
        await process.pause_all()
    await site.kill(process)
    site.clock.ms = (await dues(dealt))[0] + late
    await site.start()
    assert await since_deal(dealt) == ["extended", "extended"]
    assert await dues(dealt) == [site.clock.ms + AFTER_OUTAGE] * 2
    await miss_a_move(site, dealt)
    assert (await since_deal(dealt))[2:5] == ["strip_set", "strip_set", "started"]


async def test_an_outage_that_ends_before_the_clock_does_changes_nothing(site, dealt):
    before = await dues(dealt)
    site.clock.ms = before[0] - MINUTE
    await site.start()
    assert (await since_deal(dealt), await dues(dealt)) == ([], before)
    await miss_a_move(site, dealt)
    assert "extended" not in await since_deal(dealt)


async def test_a_player_who_comes_before_the_first_sweep_may_still_move(site, dealt, runtime):
    site.clock.jump(2 * DAY)
    site.processes.append(process := TableRegistry(runtime.topics, site.clock))
    table = await process.table(dealt.id)
    table.submit(0, legal_moves(scene(table.state, 0))[0], pytest.fail)
    await site.settle()
    assert await since_deal(dealt) == ["extended", "extended", "strip_set"]
    assert table.state.strikes == (0, 0)


async def test_a_reveal_that_was_due_simply_happens(site, ada, bob):
    match = await sync(slow_match)(ada, bob, seed=1)
    await sync(play)(match, lambda state: state.phase == "playing")
    site.clock.jump(2 * DAY)
    await site.start()
    await site.run(2_000)
    assert (await since_deal(match))[2:4] == ["started", "revealed"]


@pytest.mark.parametrize("trouble", ["frozen", "clock set"])
@pytest.mark.parametrize("watched", [False, True])
async def test_time_in_which_the_process_did_not_run_is_an_outage(site, dealt, sit, trouble, watched):
    process = await site.start()
    await site.run(10_000)
    if watched:
        sit(await process.table(dealt.id), 0)
    if trouble == "frozen":
        site.clock.jump(2 * DAY)
    else:
        site.clock.stepped = 2 * DAY
    await site.run(0)
    assert await since_deal(dealt) == ["extended", "extended"]
    assert await dues(dealt) == [site.clock.wall() + AFTER_OUTAGE] * 2


async def test_clocks_that_ran_out_while_writes_failed_get_an_hour_even_if_never_tried(site, monkeypatch):
    ids = await sync(fill)(WAKE_AT_ONCE + 5)
    process = await site.start()
    site.skip_to(ms((await Match.objects.aget(pk=ids[0])).wake_at))

    def fail(rows):
        raise OperationalError("disk I/O error")

    with monkeypatch.context() as broken:
        broken.setattr(log, "insert", fail)
        await site.run(4_000)
        assert len(process.tables) == WAKE_AT_ONCE
    await site.run(6_000)
    later = Event.objects.filter(match__in=ids, seq__gt=4).values_list("type", flat=True)
    assert [kind async for kind in later] == ["extended"] * 2 * len(ids)


async def test_many_that_fall_due_together_are_no_outage_and_come_in_batches(site):
    ids = await sync(fill)(2 * WAKE_AT_ONCE + 5)
    process = await site.start()
    # Ten minutes late, as if the others had taken that long.
    site.skip_to(ms((await Match.objects.aget(pk=ids[0])).wake_at) + 10 * MINUTE)
    await process.sweep()
    assert len(process.tables) == WAKE_AT_ONCE
    assert process.sweep_interval() < registries.SWEEP_EVERY
    await site.run(4_000)
    events = Event.objects.filter(match__in=ids)
    assert await events.filter(type="strip_set").acount() == 2 * len(ids)
    assert not await events.filter(type="extended").aexists()


async def test_two_processes_extend_once_and_the_death_of_one_is_no_outage(site, dealt):
    site.clock.jump(2 * DAY)
    site.processes += [TableRegistry(site.topics, site.clock) for _ in range(2)]
    await asyncio.gather(*(process.sweep() for process in site.processes))
    await site.run(4_000)
    assert await since_deal(dealt) == ["extended", "extended"]
    await site.kill(site.processes[0])
    await miss_a_move(site, dealt)
    assert (await since_deal(dealt))[2:5] == ["strip_set", "strip_set", "started"]


async def test_only_players_whose_wait_changed_are_told(site, dealt, ada, bob, monkeypatch):
    nudges = []
    monkeypatch.setattr(pages, "nudge", lambda topic, name, about=None: nudges.append((topic, name)))
    table = await (await site.start()).table(dealt.id)
    table.submit(1, legal_moves(scene(table.state, 1))[0], pytest.fail)
    await site.settle()
    assert nudges == [(f"player:{bob.pk}", "tables")]
    table.submit(1, Resign(), pytest.fail)
    await site.settle()
    assert (f"player:{ada.pk}", "tables") in nudges
    assert not await Seat.objects.filter(corresponding=True).aexists()


async def test_a_built_in_bot_answers_without_waiting_for_its_day(site, ada):
    match = await sync(slow_match)(ada, "easy")
    site.clock.catch_up()
    process = await site.start()
    await site.run(10_000)
    assert scene(await state_of(match), None).ready == (False, True)
    assert not process.tables
