"""The load benchmark. docs/performance.md explains the method. Linux only, since it reads /proc."""

import argparse
import asyncio
import json
import resource
from functools import partial

from tests.bench.load import fairness, proxy
from tests.bench.load.evening import phases
from tests.bench.load.run import TO_THE_END, measure, medians
from tests.bench.load.servers import Peer, Relay, Site

# The server, and how the run differs from 100 matches for --seconds.
RUNS = {
    "site": (Site, {}),
    "relay": (Relay, {}),
    "peer_in_memory": (partial(Peer, durable=False), {}),
    "peer_durable": (partial(Peer, durable=True), {}),
    "site_20": (Site, {"count": 20}),
    "site_200": (Site, {"count": 200}),
    "to_the_end": (Site, {"seconds": TO_THE_END}),
    "spectators_200": (Site, {"count": 1, "spectators": 200}),
    "two_processes": (partial(Site, processes=2), {}),
}
RATIOS = {
    "cpu_vs_relay": ("cpu_ms", "site", "relay"),
    "cpu_vs_peer_durable": ("cpu_ms", "site", "peer_durable"),
    "p99_vs_relay": ("p99_ms", "site", "relay"),
    "ended_p99_vs_relay": ("p99_ms", "to_the_end", "relay"),
    "cpu_growth": ("cpu_ms", "site_200", "site_20"),
    "memory_vs_peer": ("kb_a_match", "site", "peer_in_memory"),
    "cpu_vs_peer_in_memory": ("cpu_ms", "site", "peer_in_memory"),
}
# No ratio depends on them.
ONE_ROUND = ("spectators_200", "two_processes")
CAPACITY_STEPS = (300, 400, 500, 650, 800, 1000, 1300)
P99_LIMIT = 100
PARTS = ["evening", "evening_capacity", *RUNS, "capacity", "fairness", "proxy"]


def run(name, make_server, seconds, count=100, spectators=0):
    with make_server() as server:
        figures = asyncio.run(measure(server, count, seconds, spectators))
    show(f"{name}, {count} matches", figures)
    return figures


def evening(tables):
    with Site() as site:
        return asyncio.run(phases.measure(site, show, phases.Size(tables=tables)))


def show(title, figures):
    print(f"{title:34}", *(f"{name} {round(value, 3)}" for name, value in figures.items()), sep="  ", flush=True)


def capacity(seconds):
    """The first step at which the p99 passes the limit twice in a row, or None if none does."""
    for count in CAPACITY_STEPS:
        if all(run("capacity", Site, seconds, count)["p99_ms"] > P99_LIMIT for _ in range(2)):
            return count
    return None


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON on the last line")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10, help="of play in each run; a match lasts about 15")
    parser.add_argument("--tables", type=int, default=phases.Size.tables, help="in the evening; the rest follow")
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    if any(name.startswith("peer") for name in options.only):
        Peer.install()

    recorded = {}
    rounds = {name: [] for name in RUNS if name in options.only}
    for _ in range(options.rounds):
        for name, results in rounds.items():
            if results and name in ONE_ROUND:
                continue
            make_server, changes = RUNS[name]
            results.append(run(name, make_server, **{"seconds": options.seconds} | changes))
    middle = {name: medians(results) for name, results in rounds.items()}
    summary = {
        ratio: middle[ours][figure] / middle[theirs][figure]
        for ratio, (figure, ours, theirs) in RATIOS.items()
        if ours in middle and theirs in middle
    }
    if "evening" in options.only:
        figures, runs, delays = phases.together([evening(options.tables) for _ in range(options.rounds)])
        recorded = figures.pop("recorded")
        if "fairness" in options.only:
            share = fairness.share(True, delays=[seconds * 1000 for seconds in delays])
            figures["laggy_win_share_in_the_evening"] = asyncio.run(share)
        summary, middle = figures | summary, runs | middle
    if "evening_capacity" in options.only:
        with Site() as site:
            summary["players_at_p99_over_100_ms"], runs = asyncio.run(phases.capacity(site, show, P99_LIMIT))
        middle |= runs
    if "capacity" in options.only:
        summary["matches_at_p99_over_100_ms"] = capacity(options.seconds)
    if "fairness" in options.only:
        summary |= asyncio.run(fairness.measure())
    if "proxy" in options.only:
        with Site() as site:
            summary |= asyncio.run(proxy.measure(site))

    print("\nMedians")
    for name, figures in middle.items():
        show(name, figures)
    for name, value in summary.items():
        print(f"{name:34}", round(value, 3) if isinstance(value, float) else value)
    if options.json:
        print(json.dumps(summary | {"runs": middle, "recorded": recorded}))


main()
