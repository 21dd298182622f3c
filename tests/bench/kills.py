"""Plays matches while servers are killed at random, then audits every one. Run `python -m tests.bench.kills`."""

import argparse
import asyncio
import json
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random

from tests.bench.arena_season import Season
from tests.support import bots, endings
from tests.support.server import Server
from tests.support.services import Postgres, Redis, cluster_variables, free_port
from tests.support.trials import restart

TABLES = 40
ENDINGS_A_KILL = 23
FAILURES = ("failed_audits", "lost_on_time", "abandoned", "samples_lost", "samples_doubled", "tracebacks")
FAILURES += ("tournament_faults", "kills_without_both_tournaments")
LONGEST_RUN = 30 * 60
# Python prints this in a worker whose server was killed while starting it, before any of the site's code has run.
ORPHAN = re.compile(r"Traceback.*\n(?: .*\n)+ .*pickle\.load\(from_parent\)\n(?: +\^+\n)?EOFError.*")


class Run:
    """The seed fixes the deals, the opponents and the kills. Who wins each race is up to the machine."""

    tables, pace = TABLES, 0.25
    # Ranges of seconds: before a kill, and from then until the restart.
    up_for, down_for = (2, 10), (0, 4)

    def __init__(self, servers, seed, matches, kills):
        self.servers, self.seed, self.least_matches, self.kills_left = servers, seed, matches, kills
        self.played = []
        self.counts = Counter(kills=0, under_way_at_kills=0)

    async def play(self):
        names = [f"{side}{number}" for number in range(self.tables) for side in ("north", "south")]
        keys = {name: bots.token(self.servers[0], name) for name in names}
        async with asyncio.timeout(LONGEST_RUN + 20 * self.kills_left):
            await asyncio.gather(self._kill(), *(self._table(number, keys) for number in range(self.tables)))

    def audit(self):
        counts = self.counts.copy()
        counts.update(matches=len(self.played))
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
            habits = {"pace": self.pace, "choose": luck.choice}
            players = [bots.Bot(keys[name], match_id, *routes[name], **habits) for name in routes]
            self.played.append((match_id, players))
            await asyncio.gather(*(player.task for player in players))

    async def _kill(self):
        luck = Random(f"{self.seed}:kills")
        while self.kills_left:
            await asyncio.sleep(luck.uniform(*self.up_for))
            victims = await self._strike(luck)
            down, under_way = time.time(), sum(not players[0].state["result"] for _, players in self.played)
            self.counts.update(kills=1, under_way_at_kills=under_way)
            await asyncio.sleep(luck.uniform(*self.down_for))
            await self._restart(victims, down)
            self.kills_left -= 1

    async def _strike(self, luck):
        (victim := luck.choice(self.servers)).stop(signal.SIGKILL)
        return [victim]

    async def _restart(self, victims, down):
        return await restart(victims)


class RunWithTournaments(Run):
    """Fewer tables, beside an arena and a round robin. Some kills follow people's endings, and some take all."""

    tables, pace = 10, 0.15
    up_for, down_for = (2, 6), (0, 0.5)
    ENDINGS_EVERY, ENDINGS, ALL_EVERY = 5, 6, 4

    async def play(self):
        self.season, self.ended = Season(self.servers, Random(f"{self.seed}:tournaments")), []
        # Never started. Its shell plays people's matches in a thread, or the programs would stand still meanwhile.
        self._aside = Server(self.servers[0].folder, **self.servers[0].environment)
        async with self.season:
            await self.season.renew()
            await super().play()
            self.counts.update(await self.season.finish())
        self.played += self.season.played
        await endings.followed_up(self.servers[0])
        samples = endings.count_samples(self.servers[0], self.ended)
        self.counts.update(samples_owed=2 * len(self.ended))
        self.counts.update(samples_lost=samples["missing"], samples_doubled=samples["doubled"])

    async def _strike(self, luck):
        number, matches = self.counts["kills"] + 1, []
        if number % self.ENDINGS_EVERY == 0:
            matches = await asyncio.to_thread(self._aside.run, endings.NEARLY_OVER, count=self.ENDINGS)
        await self.season.renew()
        victims = [luck.choice(self.servers)] if number % self.ALL_EVERY else self.servers
        if not matches:
            for victim in victims:
                victim.stop(signal.SIGKILL)
        else:
            self.ended += (ended := await endings.resign_and_kill(victims[0], victims, matches))
            self.counts.update(samples_waiting_at_kills=endings.count_samples(self.servers[0], ended)["missing"])
        self.counts.update(self.season.count_at_kill(), kills_of_every_process=len(victims) == len(self.servers))
        return victims

    async def _restart(self, victims, down):
        up = await super()._restart(victims, down)
        if len(victims) == len(self.servers):
            self.season.note_outage(down, up)
        print(f"Kill {self.counts['kills']}: down for {up - down:.1f} s", file=sys.stderr)
        if self.kills_left > 1:
            await self.season.renew()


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
    parser.add_argument("--matches", type=int, help="at least (200, or 0 with --tournaments); more until the last kill")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--cluster", action="store_true", help="two processes on PostgreSQL and Redis")
    parser.add_argument("--endings", action="store_true", help="kill every server just after many matches end")
    parser.add_argument("--tournaments", action="store_true", help="with an arena, a round robin and people's endings")
    options = parser.parse_args()
    if options.matches is None:
        options.matches = 0 if options.tournaments else 200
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
            run = (RunWithTournaments if options.tournaments else Run)(
                servers, options.seed, options.matches, options.kills
            )
            asyncio.run(run.play())
            counts = run.audit()
        log, counts["workers_orphaned_at_their_start"] = ORPHAN.subn("", "".join(server.log for server in servers))
        counts["tracebacks"] = log.count("Traceback")
        if counts["tracebacks"]:
            print(log, file=sys.stderr)
    print(json.dumps(counts))
    sys.exit(any(counts.get(name) for name in FAILURES))


if __name__ == "__main__":
    main()
