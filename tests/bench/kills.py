"""Plays matches while servers are killed at random, then audits every one. Run `python -m tests.bench.kills`."""

import argparse
import asyncio
import json
import signal
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random

from tests.support import bots, endings
from tests.support.server import Server
from tests.support.services import Postgres, Redis, cluster_variables, free_port

TABLES = 40
ENDINGS_A_KILL = 23
FAILURES = ("failed_audits", "lost_on_time", "abandoned", "samples_lost", "samples_doubled", "tracebacks")
LONGEST_RUN = 30 * 60


class Run:
    """The seed fixes the deals, the opponents and the kills. Who wins each race is up to the machine."""

    def __init__(self, servers, seed, matches, kills):
        self.servers, self.seed, self.least_matches, self.kills_left = servers, seed, matches, kills
        self.played = []
        self.counts = Counter(kills=0, under_way_at_kills=0)

    async def play(self):
        keys = {name: bots.token(self.servers[0], name) for n in range(TABLES) for name in (f"north{n}", f"south{n}")}
        async with asyncio.timeout(LONGEST_RUN):
            await asyncio.gather(self._kill(), *(self._table(number, keys) for number in range(TABLES)))

    def audit(self):
        counts = self.counts + Counter(matches=len(self.played))
        counts.update(dict.fromkeys(["failed_audits", "lost_on_time", "abandoned", "automatic_moves"], 0))
        for match_id, players in self.played:
            try:
                events = bots.audit(self.servers[0], match_id, players)
            except Exception as error:
                print(f"Match {match_id}: {error!r}", file=sys.stderr)
                counts["failed_audits"] += 1
                continue
            counts.update(
                events=len(events),
                states_shown=sum(len(player.states) for player in players),
                pauses=sum(event["type"] == "paused" for event in events),
                automatic_moves=sum(event.get("auto", False) for event in events),
                lost_on_time=events[-1]["reason"] == "timeout",
                abandoned=events[-1]["reason"] == "abandoned",
            )
        return {name: int(count) for name, count in counts.items()}

    async def _table(self, number, keys):
        while len(self.played) < self.least_matches or self.kills_left:
            luck = Random(f"{self.seed}:match:{len(self.played)}")
            names = [f"north{number}", luck.choice([f"south{number}", f"south{number}", "hard"])]
            match_id = self.servers[0].match(*names, game=luck.choice(["speed", "dash"]), seed=luck.getrandbits(256))
            routes = {name: luck.sample(self.servers, len(self.servers)) for name in names if name in keys}
            players = [bots.Bot(keys[name], match_id, *routes[name], pace=0.25, choose=luck.choice) for name in routes]
            self.played.append((match_id, players))
            await asyncio.gather(*(player.task for player in players))

    async def _kill(self):
        luck = Random(f"{self.seed}:kills")
        while self.kills_left:
            await asyncio.sleep(luck.uniform(2, 10))
            victim = luck.choice(self.servers)
            under_way = sum(not players[0].state["result"] for _, players in self.played)
            victim.stop(signal.SIGKILL)
            self.counts.update(kills=1, under_way_at_kills=under_way)
            await asyncio.sleep(luck.uniform(0, 4))
            await asyncio.to_thread(victim.start)
            self.kills_left -= 1


async def kill_after_endings(servers, kills):
    """Programs leave no samples, so people's matches show whether follow-ups survive."""
    counts = Counter()
    for _ in range(kills):
        match_ids = await endings.end_and_kill(servers[0], servers, ENDINGS_A_KILL)
        at_kill = endings.count_samples(servers[0], match_ids)
        await asyncio.gather(*(asyncio.to_thread(server.start) for server in servers))
        await endings.followed_up(servers[0])
        after = endings.count_samples(servers[0], match_ids)
        counts.update(kills=1, samples_owed=2 * len(match_ids), samples_waiting_at_kills=at_kill["missing"])
        counts.update(samples_lost=after["missing"], samples_doubled=after["doubled"])
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--matches", type=int, default=200, help="at least; more are played until the last kill")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--cluster", action="store_true", help="two processes on PostgreSQL and Redis")
    parser.add_argument("--endings", action="store_true", help="kill every server just after many matches end")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder, variables = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        if options.cluster:
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            variables = cluster_variables(postgres, redis)
        servers = [Server(folder / name, **variables) for name in ("ab" if options.cluster else "a")]
        for server in servers:
            server.port = free_port()
            stack.enter_context(server)
        if options.endings:
            counts = asyncio.run(kill_after_endings(servers, options.kills))
        else:
            run = Run(servers, options.seed, options.matches, options.kills)
            asyncio.run(run.play())
            counts = run.audit()
        counts["tracebacks"] = sum(server.log.count("Traceback") for server in servers)
        for server in servers:
            if "Traceback" in server.log:
                print(server.log, file=sys.stderr)
    print(json.dumps(counts))
    sys.exit(any(counts.get(name) for name in FAILURES))


if __name__ == "__main__":
    main()
