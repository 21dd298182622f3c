import asyncio
import json
import resource
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from threading import Semaphore

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import bots

pytestmark = pytest.mark.process


def database_of(server):
    return server.folder / "data" / "cardgames.sqlite3"


def health(server):
    return bots.fetch(f"{server.url}/healthz")


async def test_kill_9_and_restart(lone, mid_match):
    game = await mid_match([lone], [lone])
    lone.stop(signal.SIGKILL)
    lone.start()
    assert {"paused", "resumed"} <= set(await game.finish())


async def test_sigterm_pauses_the_match_tells_the_players_and_exits_0(lone, mid_match):
    game = await mid_match([lone], [lone])
    assert await asyncio.to_thread(lone.stop) == 0
    assert lone.events(game.id)[-1]["type"] == "paused"
    assert [player.close_codes for player in game.players] == [[1012], [1012]]
    lone.start()
    await game.finish()
    assert "Traceback" not in lone.log


@pytest.fixture(params=["serve", "daphne"])
def to_be_stopped(lone, request):
    if request.param == "daphne":
        lone.stop()
        lone.start_daphne()
    yield lone
    lone.stop()
    lone.start()


def test_sigterm_exits_while_requests_keep_coming_on_open_connections(to_be_stopped):
    port, answered = to_be_stopped.port, Semaphore(0)

    def keep_asking():
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as line, suppress(OSError, HTTPException):
            while True:
                line.request("GET", "/rules/")
                line.getresponse().read()
                answered.release()

    with ThreadPoolExecutor(4) as visitors:
        for _ in range(4):
            visitors.submit(keep_asking)
        assert all(answered.acquire(timeout=30) for _ in range(12))
        assert to_be_stopped.stop() == 0


async def test_a_locked_database(lone, mid_match):
    game = await mid_match([lone], [lone])
    with closing(sqlite3.connect(database_of(lone), timeout=30)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        (status, report), _ = await asyncio.gather(asyncio.to_thread(health, lone), game.refused("unavailable"))
        assert (status, report["database"]) == (503, "failing")
    assert "paused" in await game.finish()
    assert health(lone) == (200, {"database": "ok", "writer": "ok"})
    assert f"{game.id}: database is locked" in lone.log


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit the files of a running process")
async def test_a_full_disk(lone, mid_match):
    game = await mid_match([lone], [lone])
    before = resource.prlimit(lone.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(lone.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        await game.refused("unavailable")
        status, report = health(lone)
    finally:
        resource.prlimit(lone.process.pid, resource.RLIMIT_FSIZE, before)
    assert (status, report["writer"]) == (503, "failing")
    assert "paused" in await game.finish()
    assert health(lone)[0] == 200


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit the files of a running process")
def test_a_full_disk_shows_while_nobody_is_playing(lone):
    before = resource.prlimit(lone.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(lone.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        status, report = health(lone)
    finally:
        resource.prlimit(lone.process.pid, resource.RLIMIT_FSIZE, before)
    assert (status, report["database"]) == (503, "failing")
    assert health(lone)[0] == 200


def test_a_commit_is_flushed_to_the_disk_itself(lone):
    ask = "result = [connection.cursor().execute(f'PRAGMA {name}').fetchone()[0] for name in names]"
    assert lone.run(ask, names=["synchronous", "fullfsync"]) == [2, 1]


async def test_a_client_that_stops_reading_and_a_match_that_fails_trouble_no_other_table(lone, mid_match):
    broken, ignored = await mid_match([lone], "easy"), lone.match("north")
    broken.players[0].resting = True
    async with bots.socket(lone, ignored, lone.keys["south"], max_queue=None) as deaf:
        game = await mid_match([lone], [lone])
        # Each refusal echoes the id, which soon fills every buffer between the server and this client.
        deaf.transport.pause_reading()
        with suppress(ConnectionClosed):
            for _ in range(600):
                await deaf.send(json.dumps({"id": "x" * 16_000}))
        with closing(sqlite3.connect(database_of(lone), timeout=30)) as database, database:
            database.execute(
                "INSERT INTO matches_event (match_id, seq, at, type, data) "
                "SELECT match_id, max(seq) + 1, max(at), 'played', '{}' FROM matches_event WHERE match_id = ?",
                [broken.id],
            )
        await bots.until(lambda: f"Match {broken.id} failed" in lone.log)
        assert "paused" not in await game.finish()
        deaf.transport.resume_reading()
        await bots.until(lambda: deaf.close_code)
        assert deaf.close_code == 1006
    assert health(lone)[0] == 200
