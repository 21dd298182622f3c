"""One run: warm a fresh server up, then measure it while every match plays at four moves a second."""

import asyncio
import gc
import random
import re
import statistics
import time
from pathlib import Path

from tests.bench.load.players import BrowserPlayer

MOVE_EVERY = 0.25
# After a stall a match hurries to get back to its average, but no quicker than this.
SHORTEST_GAP = 0.1
# Seconds within which every match ends. A run stops with its last match.
TO_THE_END = 180
WARM_MATCHES, WARM_SECONDS = 30, 6.0


def cpu_seconds(pids):
    """Of all threads, living or dead. This is how Linux numbers a process's CPU clock."""
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


def resident_kb(pids):
    return sum(int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) for pid in pids)


def medians(rounds):
    """Of each figure that every round has."""
    names = [name for name in rounds[0] if all(name in figures for figures in rounds)]
    return {name: statistics.median(figures[name] for figures in rounds) for name in names}


async def play(players, until, delays, rng, move_every=MOVE_EVERY):
    loop = asyncio.get_running_loop()
    began = loop.time()
    due = began + rng.uniform(0, MOVE_EVERY)
    await asyncio.sleep(due - loop.time())
    while loop.time() < until and not players[0].ended:
        choices = [(player, move) for player in players if (move := player.choose())]
        if choices:
            mover, move = rng.choice(choices)
            for player in players:
                player.shown = loop.create_future()
            sent = time.perf_counter()
            await mover.send(move)
            async with asyncio.timeout(30):
                delays.append(await players[1 - mover.seat].shown - sent)
                await mover.shown
            due += move_every * rng.uniform(0.5, 1.5)
        await asyncio.sleep(min(max(due - loop.time(), SHORTEST_GAP * rng.uniform(1, 1.5)), until - loop.time()))
    return loop.time() - began


async def seat(server, count, spectators=0):
    matches = server.prepare(count)
    tables = [await server.sit(match) for match in matches]
    crowd = [await server.watch(matches[0]) for _ in range(spectators)]
    if hasattr(server, "say_ready"):
        for players in tables:
            await server.say_ready(players)
    async with asyncio.timeout(60):
        while not all(player.playing for players in tables for player in players):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return tables, crowd


async def play_all(tables, seconds):
    """Returns each move's delay, and the seconds that all the matches together spent in play."""
    delays, until = [], asyncio.get_running_loop().time() + seconds
    spent = await asyncio.gather(*(play(players, until, delays, random.Random(n)) for n, players in enumerate(tables)))
    return delays, sum(spent)


async def measure(server, count, seconds, spectators=0):
    warm, _ = await seat(server, WARM_MATCHES)
    await play_all(warm, WARM_SECONDS)
    # The first ending compiles templates and imports code, once in a server's life.
    if isinstance(warm[0][0], BrowserPlayer):
        for players in warm:
            if not players[0].ended:
                await players[0].send({"type": "resign"})
        await asyncio.sleep(2)
    # The warm matches stay connected, or the new ones would move into their memory and seem to need none.
    before = resident_kb(server.pids)
    tables, crowd = await seat(server, count, spectators)
    gc.disable()  # A pause in the driver would be charged to the server.
    try:
        cpu = cpu_seconds(server.pids)
        delays, spent = await play_all(tables, seconds)
        cpu = cpu_seconds(server.pids) - cpu
    finally:
        gc.enable()
    grown = resident_kb(server.pids) - before
    players = [player for table in warm + tables for player in table]
    for player in players + crowd:
        await player.close()
    assert seconds < TO_THE_END or all(players[0].ended for players in tables), "a match did not end"
    assert not sum(player.refusals for player in players), "a move was refused"
    percentiles = statistics.quantiles(delays, n=100, method="inclusive")
    return {
        "cpu_ms": cpu / len(delays) * 1000,
        "p50_ms": percentiles[49] * 1000,
        "p99_ms": percentiles[98] * 1000,
        "kb_a_match": grown / count,
        "moves_a_second": len(delays) / spent,
    }
