import asyncio
import signal

import pytest
from redis import Redis

from tests.support import bots

pytestmark = pytest.mark.process


async def healthy(*servers):
    for server in servers:
        await bots.until(lambda: bots.fetch(f"{server.url}/healthz")[0] == 200, every=0.2)  # noqa: B023


async def test_one_of_two_processes_dies_while_it_runs_a_bot_and_a_clock(cluster, mid_match):
    a, b = cluster.a, cluster.b
    # Nobody comes back to this one, so only the other process's sweep can find it.
    left = await mid_match([a], "hard")
    left.players[0].task.cancel()
    game = await mid_match([a, b], "hard")
    a.stop(signal.SIGKILL)
    try:
        last_seq = len(b.events(left.id))
        await bots.until(lambda: len(b.events(left.id)) > last_seq, every=0.2)
        left.players.append(bots.Bot(b.keys["north"], left.id, b))
        left.players[0].task = left.players[1].task
    finally:
        await asyncio.to_thread(a.start)
    await game.finish(b)
    await left.finish(b)


@pytest.mark.parametrize("is_split", [False, True])
async def test_moves_pass_through_redis_only_to_the_process_that_needs_them(cluster, redis, mid_match, is_split):
    game = await mid_match([cluster.a], [cluster.b if is_split else cluster.a])
    with Redis.from_url(redis.url) as client, client.pubsub() as listener:
        listener.psubscribe("*")
        await game.moves(4)
        heard = iter(lambda: listener.get_message(timeout=0.01), None)
        # Other tests leave matches running.
        ours = [one for one in heard if one["pattern"] and game.id.encode() in one["data"]]
        channels = {one["channel"] for one in ours if b"EntriesStored" in one["data"]}
        assert bool(channels) == is_split
        assert all(listeners == 1 for _, listeners in client.pubsub_numsub(*channels))
    for player in game.players:
        player.pace = 0.01
    await game.finish()


async def test_redis_restarts(cluster, redis, mid_match):
    a, b = cluster.a, cluster.b
    game = await mid_match([a], [b])
    redis.stop(signal.SIGKILL)
    try:
        assert bots.fetch(f"{a.url}/healthz") == (503, {"database": "ok", "writer": "ok", "redis": "failing"})
        assert bots.fetch(f"{b.url}/")[0] == bots.fetch(f"{b.url}/api/v1/matches", b.keys["south"])[0] == 200
        await game.moves(4)
    finally:
        redis.start()
    await game.finish()
    await bots.until(lambda: "Redis is back" in a.log and "Redis is back" in b.log)
    await healthy(a, b)


async def test_redis_drops_messages(cluster, redis, mid_match):
    a, b = cluster.a, cluster.b
    game = await mid_match([a], [b])
    with Redis.from_url(redis.url) as client:
        # What is published while a listener has no connection is gone, and no publisher is told.
        while not all(player.task.done() for player in game.players):
            client.client_kill_filter(_type="pubsub")
            await asyncio.wait([player.task for player in game.players], timeout=0.1)
    await game.finish()


async def test_postgresql_restarts(cluster, postgres, mid_match):
    a, b = cluster.a, cluster.b
    game = await mid_match([a], [b])
    postgres.stop()
    try:
        await game.refused("unavailable")
    finally:
        postgres.start()
    assert "paused" in await game.finish()
    await healthy(a, b)
    for server in (a, b):
        assert "Traceback" not in server.log
        assert not any(secret in server.log for secret in (postgres.password, *server.keys.values()))
