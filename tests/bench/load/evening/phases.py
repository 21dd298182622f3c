"""An evening on one server, phase by phase. docs/performance.md explains the method."""

import asyncio
import gc
import itertools
import statistics
import time
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass

from tests.bench.load.evening import recording
from tests.bench.load.evening.browser import Trouble, Visitors
from tests.bench.load.evening.crowd import READS_FOR, crowd_process
from tests.bench.load.evening.people import Person, Tables
from tests.bench.load.run import cpu_seconds, medians
from tests.support import programs
from tests.support.server import PASSWORD

BURSTS = ("logins", "replays", "leaving")
BUSY = ("evening", *(f"evening_{burst}" for burst in BURSTS))
INCIDENTS = ("answers_5xx", "answers_4xx", "sockets_lost", "refusals", "misplays", "pauses", "failures")
# For each table that is timed.
READERS, WATCHERS, RACERS, ENTRANTS = 0.5, 0.5, 0.1, 0.4
CAPACITY_STEPS = (10, 20, 30, 40, 60, 80, 120, 160, 240, 320, 480)

ACCOUNTS = """
from django.db import transaction
with transaction.atomic():
    result = {name: log_in(name, password, {}) for name in names}
"""


@dataclass(frozen=True)
class Size:
    tables: int = 20
    seconds: float = 60
    """Of the tables alone and of the plain evening. About one match with its rematch, which the arrivals also take."""
    pupils: int = 30
    replays: int = 10
    replay_events: int = 10_000
    spectators: int = 500
    least_pages: int = 56
    least_moves: int = 300
    """A burst is timed until it is over and so many moves have been made."""
    haste: float = 1
    """How many times quicker than people everybody thinks."""


class Evening:
    def __init__(self, site, size):
        self.site, self.server, self.size = site, site.servers[0], size
        self.numbers, self.people = itertools.count(), []
        self.runs, self.delays, self.kinds = {}, {}, set()

    def accounts(self, count):
        """Names and logins. All have one hash of the same password, which a login still has to work out."""
        names = [f"visitor{next(self.numbers)}" for _ in range(count)]
        return self.server.run(ACCOUNTS, names=names, password=PASSWORD)

    def stock(self, function, **arguments):
        code = f"from tests.bench.load.evening import stock; result = stock.{function}(**arguments)"
        return self.server.run(code, arguments=arguments)

    @asynccontextmanager
    async def opened(self, replays):
        regulars = self.accounts(12)
        names = list(regulars)
        self.stock("history", names=names)
        recorded, *self.long_replays = self.stock("long_replays", count=1 + replays, events=self.size.replay_events)
        (self.organiser,) = programs.new_tokens(self.server, ["organiser"]).values()
        terms = {"name": "The evening", "game": "speed", "format": "arena"}
        self.tournament = programs.call(self.server, self.organiser, "tournaments", terms)["id"]
        mix = ["/", "/leaderboard/", f"/players/{names[4]}/", "/replays/", "/rules/speed/", "/tournaments/", "/ladder/"]
        cast = {
            "names": names[:2],
            "logins": list(regulars.values())[2:4],
            "pages": [*mix, f"/tournaments/{self.tournament}/"],
            "long_replay": recorded,
        }
        self.recorders = await recording.record(self.site, cast)
        pages = {role: recording.pages_of(recorders) for role, recorders in self.recorders.items()}
        self.visitors = Visitors(self.server.port, pages, self.size.haste)
        self.tables = Tables(self.visitors)
        async with crowd_process(port=self.server.port, pages=pages, haste=self.size.haste, mix=mix) as self.crowd:
            try:
                yield self
            finally:
                gc.enable()
                await self.visitors.stop()

    async def add_readers(self, tables):
        """Every other one is logged in."""
        logins = (await asyncio.to_thread(self.accounts, share(READERS, tables))).values()
        await self.crowd("add_readers", logins=[login if n % 2 else None for n, login in enumerate(logins)])

    async def add_tables(self, tables, logged_in=False):
        """They arrive over the length of a match, so that the matches do not all end together."""
        accounts = await asyncio.to_thread(self.accounts, 2 * tables)
        for number, (name, login) in enumerate(accounts.items()):
            address = f"127.0.{1 + len(self.people) // 250}.{1 + len(self.people) % 250}"
            self.people.append(person := Person(self.tables, name, address, login if logged_in else None))
            self.visitors.start(person.spend_the_evening(number // 2 / tables * self.size.seconds * 0.85))
        await asyncio.sleep(self.size.seconds * 0.85)
        # Later on, somebody may be left over for a while.
        left_over = int(self.tables.is_evening)
        await self.wait_for("pairings", lambda: sum(not person.has_played for person in self.people) <= left_over)

    async def add_others(self, tables):
        racers = await asyncio.to_thread(self.accounts, share(RACERS, tables))
        entrants = await asyncio.to_thread(self.accounts, 2 * share(ENTRANTS / 2, tables))
        await self.crowd(
            "add_others",
            watchers=share(WATCHERS, tables),
            racers=list(racers.values()),
            entrants=list(entrants.values()),
            tournament=f"/tournaments/{self.tournament}/",
        )
        await asyncio.to_thread(programs.call, self.server, self.organiser, f"tournaments/{self.tournament}/start", {})
        await self.crowd("start_reading")
        self.tables.is_evening = True

    async def play_on(self):
        """For a phase's seconds, and until half as many rematches have begun as there are tables."""
        wanted = self.visitors.counts["rematches"] + self.size.tables / 2
        await asyncio.sleep(self.size.seconds)
        await self.wait_for("rematches", lambda: self.visitors.counts["rematches"] >= wanted)
        if self.tables.is_evening:
            await self.crowd("read_pages", count=self.size.least_pages)

    async def wait_for(self, what, condition):
        deadline = time.monotonic() + 180
        while not condition():
            if time.monotonic() > deadline:
                raise Trouble(f"The evening waited in vain for {what}, after {dict(self.visitors.counts)}.")
            await asyncio.sleep(0.05)

    async def tally(self):
        """Everything counted so far, and the pages' waits since the last tally."""
        report = await self.crowd("report")
        self.kinds |= self.visitors.kinds | set(report["kinds"])
        counts = Counter(report["counts"]) + self.visitors.counts
        return counts + Counter(await asyncio.to_thread(self.stock, "incidents")), report["page_waits"]

    async def phase(self, name, work):
        """Times the moves that are sent during the work."""
        # A pause in the driver would be charged to the server.
        gc.collect()
        gc.disable()
        before, _ = await self.tally()
        lateness = []
        watch = asyncio.create_task(watch_the_driver(lateness))
        first, cpu, began = len(self.tables.delays), cpu_seconds(self.site.pids), time.perf_counter()
        await work
        worked = time.perf_counter() - began
        least = self.size.least_moves if self.people else 0
        await self.wait_for("moves", lambda: sum(sent >= began for sent, _ in self.tables.delays[first:]) >= least)
        ended, cpu = time.perf_counter(), cpu_seconds(self.site.pids) - cpu
        watch.cancel()
        after, waits = await self.tally()
        # The slowest moves matter most.
        await self.wait_for("a move's answer", lambda: all(sent > ended for sent in self.tables.unanswered))
        figures = {"seconds": ended - began, "work_seconds": worked, "server_cores": cpu / (ended - began)}
        delays = [delay for sent, delay in self.tables.delays if began <= sent <= ended]
        if self.people:
            self.delays[name] = delays
            figures = {"p50_ms": ms(delays, 50), "p99_ms": ms(delays, 99), "max_ms": max(delays) * 1000} | figures
            figures |= {"moves": len(delays), "driver_p99_ms": ms(lateness, 99)}
        if waits:
            figures |= {"pages": len(waits), "page_p50_ms": statistics.median(waits) * 1000}
        self.runs[name] = figures | dict.fromkeys(INCIDENTS, 0) | (after - before)
        return self.runs[name]

    async def check(self, **least):
        """Raises unless the evening does what it says. A small one may take a while to do everything once."""
        requests = (request for recorder in itertools.chain(*self.recorders.values()) for request in recorder.requests)
        # Whether a part of a page is fetched again can depend on a race, so those are only compared by number.
        asked = {recording.name_of(r) for r in requests if r.maker in ("document", "sockets") or r.method == "POST"}
        for _ in range(240):
            counts, _ = await self.tally()
            faults = [f"{counts[name]} {name}, not {wanted}" for name, wanted in least.items() if counts[name] < wanted]
            faults += [f"only Chromium sent {name}" for name in asked - self.kinds]
            if not faults:
                break
            await asyncio.sleep(0.5)
        if counts["failures"] > counts["answers_5xx"] + counts["pauses"]:
            faults.append(f"{counts['failures']} visitors were stuck, with no 5xx or pause to explain it")
        if faults:
            raise Trouble(f"The evening was not as described: {'; '.join(faults)}.")
        return {name: counts[name] for name in INCIDENTS}


def share(rate, tables):
    return max(round(rate * tables), 1)


def ms(seconds, percentile):
    return statistics.quantiles(seconds, n=100, method="inclusive")[percentile - 1] * 1000


async def watch_the_driver(lateness):
    """How late this process wakes. So much of a move's delay may be the driver's own."""
    while True:
        due = time.perf_counter() + 0.02
        await asyncio.sleep(0.02)
        lateness.append(time.perf_counter() - due)


async def measure(site, show, size=Size()):
    """Returns the summary, each phase's figures, and the moves' delays in the phase with the worst p99."""
    async with Evening(site, size).opened(size.replays) as evening:
        crowd, runs = evening.crowd, evening.runs

        async def phase(name, work):
            show(name, await evening.phase(name, work))

        pupils, hosts = list(evening.accounts(size.pupils)), evening.accounts(2)
        await evening.add_readers(size.tables)
        await crowd("start_reading")
        await asyncio.sleep(READS_FOR / 2 / size.haste)
        await phase("evening_idle", crowd("read_pages", count=size.least_pages))
        await crowd("stop_reading")

        await evening.add_tables(size.tables)
        await phase("evening_alone", evening.play_on())
        await evening.add_others(size.tables)
        await asyncio.sleep(size.seconds / 6)
        await phase("evening", evening.play_on())

        await crowd("prepare_logins", names=pupils)
        await phase("evening_logins", crowd("logins"))
        await crowd("prepare_replays", urls=evening.long_replays)
        await phase("evening_replays", crowd("replays"))
        url = await asyncio.to_thread(evening.stock, "quiet_table", names=list(hosts))
        login = next(iter(hosts.values()))
        await phase("evening_arriving", crowd("arriving", url=url, login=login, count=size.spectators))
        await phase("evening_leaving", crowd("leaving"))

        once = ("chat_lines", "reviews", "matches_watched", "dash_moves", "tournament_matches")
        incidents = await evening.check(
            **dict.fromkeys(once, 1),
            endings=size.tables,
            rematches=size.tables,
            logins=2 * size.tables + size.pupils,
            long_replays=size.replays,
            spectators_left=size.spectators,
        )

    summary = {
        **recording.cost_of_a_rematch(evening.recorders["player"]),
        "simulated_requests_a_rematch": statistics.median(evening.tables.requests_a_rematch or [None]),
        "evening_incidents": incidents,
        "recorded": {role: list(map(recording.steps_of, each)) for role, each in evening.recorders.items()},
    }
    return summary, runs, evening.delays[max(BUSY, key=lambda name: runs[name]["p99_ms"])]


def ratios(runs):
    alone = runs["evening_alone"]
    return {
        "busy_p50": max(runs[name]["p50_ms"] for name in BUSY) / alone["p50_ms"],
        "busy_p99": max(runs[name]["p99_ms"] for name in BUSY) / alone["p99_ms"],
        "pages_vs_idle": runs["evening"]["page_p50_ms"] / runs["evening_idle"]["page_p50_ms"],
    }


def together(rounds):
    """Several results of `measure` as one. Times and their ratios are medians; of the rest, the worst counts."""
    summaries, all_runs, delays = zip(*rounds, strict=True)
    runs = {name: medians([each[name] for each in all_runs]) for name in all_runs[0]}
    each_round = list(map(ratios, all_runs))
    summary = medians(each_round) | {"evening_rounds": each_round, "recorded": summaries[0]["recorded"]}
    for name in ("requests_a_rematch", "sockets_a_rematch", "simulated_requests_a_rematch"):
        summary[name] = max(filter(None, (each[name] for each in summaries)), default=None)
    summary["evening_incidents"] = {name: sum(s["evening_incidents"][name] for s in summaries) for name in INCIDENTS}
    return summary, runs, max(delays, key=lambda seconds: ms(seconds, 99))


async def capacity(site, show, limit_ms):
    """The first number of players at which the p99 passes the limit, or None, and each step's figures."""
    async with Evening(site, Size(seconds=45, replay_events=200)).opened(0) as evening:
        for before, tables in itertools.pairwise((0, *CAPACITY_STEPS)):
            await evening.add_readers(tables - before)
            await evening.add_others(tables - before)
            await evening.add_tables(tables - before, logged_in=True)
            name = f"evening_{2 * tables}_players"
            show(name, await evening.phase(name, asyncio.sleep(evening.size.seconds)))
            if evening.runs[name]["p99_ms"] > limit_ms:
                return 2 * tables, evening.runs
    return None, evening.runs
