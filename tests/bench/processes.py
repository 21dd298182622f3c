"""The CPU that a move costs with 1, 2 and 4 processes on PostgreSQL and Redis. See docs/performance.md. Linux only."""

import argparse
import asyncio
import itertools
import json
import os
import statistics
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

import msgspec
import redis.asyncio

from games.push.cluster import GROUP, Envelope
from tests.bench.load.run import cpu_seconds, medians, play_all, seat
from tests.bench.load.servers import SCRATCH, Site
from tests.support import bots
from tests.support.server import Server
from tests.support.services import Postgres, Redis, cluster_variables

# Processes, whether each match is split across two of them, and the share of --matches that is played.
RUNS = {
    "1": (1, False, 1),
    "2_routed": (2, False, 1),
    "4_routed": (4, False, 1),
    "2_split": (2, True, 1),
    "4_split": (4, True, 1),
    "2_routed_light": (2, False, 0.5),
    "4_routed_light": (4, False, 0.5),
    "2_split_light": (2, True, 0.5),
    "4_split_light": (4, True, 0.5),
}
RATIOS = {
    "4_over_2_routed": ("4_routed", "2_routed"),
    "4_over_2_split": ("4_split", "2_split"),
    "light_4_over_2_routed": ("4_routed_light", "2_routed_light"),
    "light_4_over_2_split": ("4_split_light", "2_split_light"),
    "4_over_2_routed_same_matches_a_process": ("4_routed", "2_routed_light"),
    "4_over_2_split_same_matches_a_process": ("4_split", "2_split_light"),
    "2_routed_over_1": ("2_routed", "1"),
    "split_over_routed_at_2": ("2_split", "2_routed"),
    "split_over_routed_at_4": ("4_split", "4_routed"),
}
MOST_GROWTH = 1.2


class Cluster(Site):
    """With a PostgreSQL and a Redis of its own even for one process, so that their CPU is this site's alone."""

    def __enter__(self):
        SCRATCH.mkdir(exist_ok=True)
        folder = self.enter_context(tempfile.TemporaryDirectory(dir=SCRATCH))
        self.postgres, self.redis = Postgres(), Redis()
        self.postgres.command += ["-c", "fsync=on"]
        variables = cluster_variables(self.enter_context(self.postgres), self.enter_context(self.redis))
        with ThreadPoolExecutor() as threads:
            servers = [Server(f"{folder}/{number}", **variables) for number in range(self.processes)]
            self.servers = list(threads.map(self.enter_context, servers))
        return self

    async def sit(self, match):
        return await super().sit(match, next(self._places))

    @asynccontextmanager
    async def tables(self, count, is_split, among=None):
        """Matches take the first `among` processes in turn, or every pair of them."""
        ports = [server.port for server in self.servers[:among]]
        self._places = itertools.cycle(itertools.permutations(ports, 2) if is_split else zip(ports, ports, strict=True))
        tables, _ = await seat(self, count)
        yield tables
        assert not any(player.refusals for players in tables for player in players), "a move was refused"
        # Or their clocks would run on, at the next run's cost.
        for players in tables:
            if not players[0].ended:
                await players[0].send({"type": "resign"})
        await bots.until(lambda: all(players[0].ended for players in tables))
        for player in itertools.chain(*tables):
            await player.close()
        await asyncio.sleep(0.1)  # The sockets close on the event loop, which the next seating blocks.

    def cpu_ms(self):
        seconds = {
            "servers": cpu_seconds(server.process.pid for server in self.servers),
            "postgres": family_cpu_seconds(self.postgres.process.pid),
            "redis": cpu_seconds([self.redis.process.pid]),
        }
        return {name: spent * 1000 for name, spent in seconds.items()}


def family_cpu_seconds(parent):
    """Of a process and its children, living or dead."""
    seconds = cpu_seconds([parent])
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            pid, fields = int(stat.parent.name), stat.read_text().rpartition(")")[2].split()
            if int(fields[1]) == parent:
                seconds += cpu_seconds([pid])
            elif pid == parent:
                seconds += (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return seconds


async def cost_of_a_move(site, count, is_split, seconds):
    async with site.tables(count, is_split) as tables:
        before = site.cpu_ms()
        delays, _ = await play_all(tables, seconds)
        spent = {f"{name}_ms": (ms - before[name]) / len(delays) for name, ms in site.cpu_ms().items()}
    figures = {"moves_a_second": len(delays) / seconds, "p50_ms": statistics.median(delays) * 1000}
    return {"total_ms": sum(spent.values())} | spent | figures


async def messages_to_a_bystander(site, count, seconds):
    """The matches are split between two of four processes. Listening costs Redis CPU, so this is a run of its own."""
    envelopes = []

    async def listen():
        async with redis.asyncio.from_url(site.redis.url) as client, client.pubsub() as everything:
            await everything.psubscribe("*")
            async for published in everything.listen():
                if published["pattern"]:
                    packed = msgspec.msgpack.decode(published["data"])["envelope"]
                    envelopes.append((published["channel"].decode(), msgspec.msgpack.decode(packed, type=Envelope)))

    listening = asyncio.create_task(listen())
    async with site.tables(count, is_split=True, among=2) as tables:
        while_seating = len(envelopes)
        delays, _ = await play_all(tables, seconds)
        seating, playing = envelopes[:while_seating], envelopes[while_seating:]
    listening.cancel()

    def kinds(heard, process):
        its = [envelope for group, envelope in heard if group.endswith((GROUP, process))]
        return Counter(type(message).__name__ for one in its for _, message in one.messages) + Counter(
            envelopes=len(its)
        )

    processes = sorted({envelope.sender for _, envelope in playing}, key=lambda one: kinds(playing, one)["envelopes"])
    assert len(processes) == site.processes
    # The busier of the two that hold nothing.
    bystander, holder = processes[1], processes[-1]
    return {
        "moves": len(delays),
        "to_a_holder": kinds(playing, holder),
        "to_a_bystander": {"EntriesStored": 0} | kinds(playing, bystander),
        "to_a_bystander_while_seating": {"EntriesStored": 0} | kinds(seating, bystander),
    }


async def measure(sites, options):
    for site in sites.values():
        # Each process renders each part of a board once in its life, and four need more moves for that than two.
        await cost_of_a_move(site, options.matches, site.processes > 1, options.seconds)
    rounds = defaultdict(list)
    for _, (name, (processes, is_split, share)) in itertools.product(range(options.rounds), RUNS.items()):
        count = round(options.matches * share)
        rounds[name].append(await cost_of_a_move(sites[processes], count, is_split, options.seconds))
        show(name, rounds[name][-1])
    messages = await messages_to_a_bystander(sites[4], options.matches, options.seconds)
    return rounds, messages


def show(title, figures):
    print(f"{title:40}", *(f"{name} {value:.2f}" for name, value in figures.items()), sep="  ", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.processes", description=__doc__)
    parser.add_argument("--matches", type=int, default=72, help="on the whole site; 24 divides them evenly")
    parser.add_argument("--seconds", type=float, default=8, help="of play in each run; a match lasts about 15")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with ExitStack() as stack:
        sites = {processes: stack.enter_context(Cluster(processes)) for processes in (1, 2, 4)}
        rounds, messages = asyncio.run(measure(sites, options))
        logs = [server.log for site in sites.values() for server in site.servers if "Traceback" in server.log]
    print(*logs, end="", file=sys.stderr)
    runs = {name: medians(results) for name, results in rounds.items()}
    ratios = {
        name: {part: runs[ours][f"{part}_ms"] / runs[theirs][f"{part}_ms"] for part in ("total", "servers")}
        for name, (ours, theirs) in RATIOS.items()
    }
    print("\nMedians")
    for name, figures in (runs | ratios).items():
        show(name, figures)
    print(json.dumps({"messages": messages, "load_average": round(os.getloadavg()[0], 1)}))
    missed = [name for name, ratio in ratios.items() if "4_over_2" in name and ratio["total"] > MOST_GROWTH]
    missed += ["to_a_bystander"] * bool(messages["to_a_bystander"]["EntriesStored"])
    sys.exit(f"Missed: {', '.join(missed)}" if missed else bool(logs))


if __name__ == "__main__":
    main()
