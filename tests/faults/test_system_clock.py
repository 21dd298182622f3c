"""The system clock is set, forwards or backwards, in mid-match. No test here touches the machine's own."""

import asyncio
import signal
from datetime import timedelta

import pytest
from channels.db import database_sync_to_async as sync

from cardgames.runtime import Runtime
from games.engine.moves import SayReady
from games.live.registry import TableRegistry
from games.matches import log
from games.matches.models import Match
from tests.support import bots
from tests.support.matches import make_match
from tests.support.server import Server
from tests.support.services import free_port

pytestmark = pytest.mark.slow

STEPS = [-3_600_000, -120_000, -2_000, 2_000, 119_000, 3_600_000]


@pytest.fixture
async def start_process(registry):
    """Another registry on the same machine and database."""
    registries = []

    def start_process():
        registries.append(TableRegistry(Runtime().topics, registry.clock))
        return registries[-1]

    yield start_process
    for other in registries:
        for table in other.tables.values():
            table.close()
            await table.settled()
        other.store.close()


@pytest.fixture
async def dash(registry, ada, bob):
    """Just dealt, so strips are laid for both in 120 s."""
    match = await sync(make_match)(ada, bob, "dash")
    registry.clock.catch_up()
    table = await registry.table(match.id)
    for seat in (0, 1):
        table.submit(seat, SayReady(""), print)
    await registry.clock.advance(0)
    return table


async def events(table):
    return [(entry.event.type, entry.at) for entry in await sync(log.read)(table.terms.id, table.terms.game)]


@pytest.mark.parametrize("step", STEPS)
async def test_a_clock_rings_neither_early_nor_late(registry, dash, step):
    dealt_at = dash.state.at
    await registry.clock.advance(10_000)
    registry.clock.stepped = step
    for _ in range(55):
        dash.tick()
        await registry.sweep()
        await registry.clock.advance(2_000)
    assert (await events(dash))[4:] == [(kind, dealt_at + 120_000) for kind in ("strip_set", "strip_set", "started")]


@pytest.mark.parametrize("step", STEPS)
async def test_a_process_that_takes_up_the_match_just_after_the_step_agrees(registry, dash, start_process, step):
    await (other := start_process())._keep_time()
    await registry.clock.advance(10_000)
    registry.clock.stepped = step
    assert (await other.table(dash.terms.id)).now() == dash.now()


@pytest.mark.parametrize("step", STEPS)
async def test_a_process_that_starts_after_the_step_agrees(registry, dash, start_process, step):
    await (other := start_process())._keep_time()
    await registry.clock.advance(10_000)
    registry.clock.stepped = step
    await registry.sweep(), await other.sweep()
    assert (await start_process().table(dash.terms.id)).now() == dash.now()
    assert (await Match.objects.aget()).created_at.microsecond == 0


@pytest.mark.parametrize("step", [-3_600_000, 280_000])
async def test_a_match_that_has_left_memory_keeps_its_time(registry, ada, bob, step):
    match = await sync(make_match)(ada, bob)
    registry.clock.catch_up()
    await registry.sweep(), await registry.sweep()
    assert not registry.tables
    registry.clock.stepped = step
    for _ in range(152):
        await registry.sweep()
        await registry.clock.advance(2_000)
    seated, ended = await sync(log.read)(match.id, match.rulebook)
    assert (ended.event.reason, ended.at - seated.at) == ("abandoned", 300_000)


async def test_a_clock_that_was_set_back_while_no_server_ran_stalls_nothing(registry, dash, start_process):
    dash.close()
    registry.clock.stepped = -3_600_000
    await (first := start_process()).sweep()
    await registry.clock.advance(20_000)
    tables = [await process.table(dash.terms.id) for process in (first, start_process())]
    assert [table.now() - dash.state.at for table in tables] == [20_000, pytest.approx(20_000, abs=500)]


async def test_a_machine_whose_clock_is_behind_catches_up_with_the_log(registry, dash, start_process):
    await Match.objects.aupdate(created_at=(await Match.objects.aget()).created_at + timedelta(minutes=2))
    behind = await start_process().table(dash.terms.id)
    dash.close()
    await registry.clock.advance(120_000)
    await behind.settled()
    assert ("strip_set", dash.state.at + 120_000) in await events(dash)


# Loaded by every Python that has this folder on its path. The file `step` holds the seconds to add.
SITECUSTOMIZE = """
import datetime, pathlib, time
from django.utils import timezone

step, real = pathlib.Path(__file__).with_name("step"), time.time_ns
time.time_ns = lambda: real() + int(step.read_text()) * 10**9
time.time = lambda: time.time_ns() / 10**9
timezone.now = lambda: datetime.datetime.fromtimestamp(time.time(), datetime.UTC)
"""


@pytest.mark.process
async def test_two_real_processes_play_on_through_steps_and_a_restart(tmp_path, postgres, redis, mid_match):
    def set_clock(seconds):
        (tmp_path / "next").write_text(str(seconds))
        (tmp_path / "next").replace(tmp_path / "step")

    set_clock(0)
    (tmp_path / "sitecustomize.py").write_text(SITECUSTOMIZE)
    variables = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url.removesuffix("0") + "1"}
    variables |= {"CARDGAMES_SECRET_KEY": "k" * 50, "PYTHONPATH": str(tmp_path)}
    a, b = Server(tmp_path / "a", **variables), Server(tmp_path / "b", **variables)
    a.port = free_port()
    with a, b:
        a.keys = {"north": bots.token(a, "north")}
        game = await mid_match([a, b], "medium")
        # Slowly, so that the match outlasts both steps.
        game.players[0].pace = 3
        for count, seconds in enumerate((3_600, -3_600), 1):
            set_clock(seconds)
            await game.moves(2)
            await bots.until(lambda: a.log.count("system clock has been set") >= count)  # noqa: B023
        assert "paused" not in [event["type"] for event in b.events(game.id)]
        a.stop(signal.SIGKILL)
        await asyncio.to_thread(a.start)
        b.stop(signal.SIGKILL)
        game.players[0].pace = 0.05
        await game.finish(a)
        times = [event["at"] for event in a.events(game.id)]
    assert times == sorted(times)
    assert times[-1] < 600_000
    assert "Traceback" not in a.log + b.log
