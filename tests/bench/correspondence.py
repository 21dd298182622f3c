"""Prints the figures in docs/correspondence.md. Run it with `python -m tests.bench.correspondence [--postgres]`.

Three sites are measured in turn, round after round, so that a busy machine slows all alike. Each has two live matches
and an open table. One has no correspondence, one has enough to fill the lobby's list, and one has 10,000 matches under
way and 3,000 open tables. Then 1,000 matches fall due at one moment on a real server.
"""

import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.support.server import Server
from tests.support.services import Postgres, Redis, cluster_variables

SITES = {"None": (0, 0), "300 open": (0, 300), "10,000 and 3,000 open": (10_000, 3_000)}
JOBS = ("A sweep", "A lobby tick", "Tidying offers", "Pausing at start", "The front page")
ROUNDS = 9
DUE_TOGETHER = 1_000
_kept = {}


def set_up(running, open_tables):
    """This and the next two run in a server's shell."""
    from django.db import connection

    from games.accounts.models import Player
    from tests.support.matches import make_match
    from tests.support.waiting import fill

    ada, bob = Player.objects.filter(username__in=("ada", "bob"))
    for _ in range(2):
        make_match(ada, bob)
    make_match(bob, listed=False)
    if running or open_tables:
        fill(running, open_tables)
    if connection.vendor == "postgresql":
        # As autovacuum would have by then.
        connection.cursor().execute("ANALYZE")


def measure(name):
    """Milliseconds for one run of a job: the median of nine."""
    from asgiref.sync import async_to_sync
    from django.test import Client

    from cardgames.runtime import Runtime
    from games.accounts.models import Player
    from games.live import registry
    from games.lobby import hosts
    from games.lobby.regions import Listing, Snapshot

    if not _kept:
        _kept.update(runtime=Runtime(), client=Client(SERVER_NAME="localhost"))
        _kept["runtime"].activate()
        _kept["client"].force_login(Player.objects.get(username="ada"))

    def front_page():
        assert _kept["client"].get("/").status_code == 200

    async def sweeps():
        times = []
        for _ in range(9):
            began = _now()
            await _kept["runtime"].registry.sweep()
            times.append((_now() - began) * 1000)
        return median(times)

    if name == "A sweep":
        _leave_the_live_matches_asleep()
        return async_to_sync(sweeps)()
    job = {
        "A lobby tick": lambda: Snapshot().regions(Listing("front")),
        "Tidying offers": lambda: (hosts.cancel_deserted({}), hosts.withdraw_expired()),
        "Pausing at start": registry.pause_running_matches,
        "The front page": front_page,
    }[name]
    return median(_took(job) for _ in range(9))


def _leave_the_live_matches_asleep():
    """A table would outlive the event loop that each round of sweeps gets."""
    from games.matches.models import Match

    Match.objects.filter(correspondence=False).update(wake_at=None)


def _took(job):
    began = _now()
    job()
    return (_now() - began) * 1000


def _now():
    """SQLite works in this process, so processor time counts it. PostgreSQL has to be waited for."""
    return time.perf_counter() if "DATABASE_URL" in os.environ else time.process_time()


def _processor_seconds(server):
    ticks = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def start_and_memory(server):
    """The processor seconds that it has used when it begins to serve, and its resident megabytes after three sweeps."""
    server.start()
    seconds = _processor_seconds(server)
    time.sleep(5)
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    server.stop()
    return seconds, int(status.split("VmRSS:")[1].split()[0]) / 1024


def fall_due_together(server):
    """Seconds until the clocks have acted on all, the processor seconds used, and how many were taken for an outage."""
    server.start()
    fill = "from datetime import timedelta; from tests.support.waiting import fill; "
    ids = server.run(fill + "result = fill(count, due_in=timedelta(seconds=15))", count=DUE_TOGETHER)
    due = server.run("result = Match.objects.get(pk=id).wake_at.timestamp()", id=ids[0])
    count = "from games.matches.models import Event; result = Event.objects.filter(match__in=ids, type=kind).count()"
    give_up_at, used = due + 600, _processor_seconds(server)
    while server.run(count, ids=ids, kind="strip_set") < 2 * len(ids) and time.time() < give_up_at:
        time.sleep(1)
    return time.time() - due, _processor_seconds(server) - used, server.run(count, ids=ids, kind="extended")


def main():
    with ExitStack() as stack:
        services = [stack.enter_context(kind()) for kind in (Postgres, Redis) if "--postgres" in sys.argv]
        servers = []
        for running, open_tables in SITES.values():
            variables = cluster_variables(*services) if services else {}
            server = stack.enter_context(Server(stack.enter_context(tempfile.TemporaryDirectory()), **variables))
            server.player("ada"), server.player("bob"), server.stop()
            server.run("from tests.bench.correspondence import set_up; set_up(*sizes)", sizes=(running, open_tables))
            servers.append(server)
        print(f"| | {' | '.join(SITES)} | Against none | Against 300 open |\n|---|{'--:|' * 5}")

        def row(title, rounds):
            none, some, many = map(median, zip(*rounds, strict=True))
            print(f"| {title} | {none:.1f} | {some:.1f} | {many:.1f} | {many / none:.2f} | {many / some:.2f} |")

        code = "from tests.bench.correspondence import measure; result = measure(name)"
        for name in JOBS:
            row(f"{name}, ms", [[server.run(code, name=name) for server in servers] for _ in range(ROUNDS)])
        starts = [[start_and_memory(server) for server in servers] for _ in range(3)]
        for index, title in enumerate(("Starting, processor s", "Resident memory, MB")):
            row(title, [[figures[index] for figures in each] for each in starts])
        seconds, used, extended = fall_due_together(servers[-1])
        print(f"\n{DUE_TOGETHER:,} due together: {seconds:.0f} s, {used:.0f} processor s, {extended} clocks extended")


if __name__ == "__main__":
    main()
