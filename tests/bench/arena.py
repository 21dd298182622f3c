"""An arena of programs on real sockets, the cost of pairing, and tournaments under kills. See docs/performance.md."""

import argparse
import asyncio
import json
import math
import os
import resource
import statistics
import sys
import time
from random import Random

from tests.bench import arena_cost
from tests.bench.load.run import cpu_seconds
from tests.bench.load.servers import Site
from tests.support import audit
from tests.support.trials import Trial

PARTS = ("wait", "cost", "kills")
MEDIAN_WAIT = 3
# Of time over n log n, from the smallest field to any other. A cost of n ** 1.5 would show 2.5.
GROWTH = 1.5
# A wait that begins later than this before the end may be cut short by it.
LAST_SECONDS = 15


def spread(seconds):
    p95 = sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]
    figures = {"median": statistics.median(seconds), "p95": p95, "longest": max(seconds)}
    return {"waits": len(seconds)} | {name: round(figure, 2) for name, figure in figures.items()}


async def measure_waits(servers, options):
    trial = Trial(servers, Random(options.seed), {"arena": options.programs}, options.seconds, pace=options.pace)
    pids = [server.process.pid for server in servers]
    began, cpu = time.monotonic(), cpu_seconds(pids)
    async with trial:
        evidence = (await trial.evidence(within=options.seconds * 3 + 300))["arena"]
    waits = [wait for wait in evidence.waits() if wait.before and wait.since < evidence.ends_at - LAST_SECONDS]
    if not waits:
        sys.exit("No match ended early enough to be followed by a wait. Give more --seconds.")
    # Somebody other than the opponent was already waiting when the match ended.
    in_company = {
        (later.name, later.since) for earlier, later in evidence.waits_that_overlap() if not later.has_just_met(earlier)
    }
    paired = [wait for wait in waits if wait.after]
    return {
        "somebody_free": spread([w.until - w.since for w in waits if (w.name, w.since) in in_company] or [math.nan]),
        "all": spread([wait.until - wait.since for wait in waits]),
        "until_at_the_table": spread([trial.programs[w.name].arrived[w.after.id] - w.since for w in paired]),
        "first_match": spread([wait.until - wait.since for wait in evidence.waits() if not wait.before]),
        "matches": len(evidence.matches),
        "median_match": round(statistics.median(match.ended - match.began for match in evidence.matches), 1),
        "same_opponent_again": sum(set(wait.before.names) == set(wait.after.names) for wait in paired) // 2,
        "seconds_added": round(evidence.ends_at - evidence.starts_at - options.seconds, 1),
        "pauses": sum(event["type"] == "paused" for match in evidence.matches for event in match.events),
        "server_cores": round((cpu_seconds(pids) - cpu) / (time.monotonic() - began), 2),
        "refused_calls": trial.refused_calls(),
        "faults": audit.faults(evidence),
    }


async def measure_kills(servers, options):
    """Of two processes, one is killed, or every other time both."""
    luck, sizes = Random(options.seed), {"arena": 41, "round_robin": 16}
    # About 6 s of play lie between two kills. Of two processes, one also plays on while the other is away.
    seconds = options.kills * (8 if len(servers) == 1 else 12)
    async with Trial(servers, Random(options.seed), sizes, seconds, resigns_after=(4, 20)) as trial:
        kills = 0
        while kills < options.kills:
            await asyncio.sleep(luck.uniform(2, 10))
            if len(trial.running()) < len(sizes):
                break
            kills += 1
            async with trial.without([luck.choice(servers)] if kills % 2 else servers):
                await asyncio.sleep(luck.uniform(0, 4))
        evidence = await trial.evidence(within=seconds + 900)
    arena = evidence["arena"]
    outages = [round(up - down, 1) for down, up in trial.outages if down < arena.ends_at]
    return {
        "kills": kills,
        "matches": {kind: len(one.matches) for kind, one in evidence.items()},
        "outages_in_the_arena": outages,
        "seconds_of_outage": round(sum(outages), 1),
        "seconds_added": round(arena.ends_at - arena.starts_at - seconds, 1),
        "faults": {kind: found for kind, one in evidence.items() if (found := audit.faults(one))},
    }


def measure(part, options):
    with Site(2 if options.cluster else 1) as site:
        if part == "cost":
            # Or their directors would pair these fields.
            for server in site.servers:
                server.stop()
            code = "from tests.bench.arena_round import of_the_round; result = of_the_round(repeats)"
            rows = arena_cost.of_the_function(options.repeats) | site.servers[0].run(code, repeats=options.repeats)
            return {"sizes": arena_cost.SIZES, **rows}, any(max(row["growth"]) > GROWTH for row in rows.values())
        figures = asyncio.run((measure_waits if part == "wait" else measure_kills)(site.servers, options))
        logs = [server.log for server in site.servers if "Traceback" in server.log]
    print(*logs, end="", file=sys.stderr)
    is_slow = part == "wait" and not figures["somebody_free"]["median"] < MEDIAN_WAIT
    return figures, bool(figures["faults"] or logs or is_slow)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.arena", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS[:2], help="default: wait and cost")
    parser.add_argument("--cluster", action="store_true", help="two processes on PostgreSQL and Redis")
    parser.add_argument("--programs", type=int, default=200, help="wait: in the arena")
    parser.add_argument("--seconds", type=float, default=180, help="wait: the arena's length")
    parser.add_argument("--pace", type=float, default=0.5, help="wait: seconds between a program's moves")
    parser.add_argument("--repeats", type=int, default=9, help="cost: timings of each field")
    parser.add_argument("--kills", type=int, default=12, help="fewer if a tournament is over sooner")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    missed = []
    for part in options.only:
        load_before = round(os.getloadavg()[0], 1)
        figures, has_missed = measure(part, options)
        print(part)
        for name, figure in (figures | {"load_average": [load_before, round(os.getloadavg()[0], 1)]}).items():
            print(f"  {name:24}", json.dumps(figure), flush=True)
        missed += [part] * has_missed
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
