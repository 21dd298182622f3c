"""Do pages stay quick as matches pile up? Run it with `python -m tests.bench.pages [--postgres]`.

Two real servers hold 10,000 and 100,000 matches, and are asked for each page in turn. Exits 1 if a ratio is over 1.5.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from statistics import median

from tests.support.server import Server
from tests.support.services import Postgres, Redis

SIZES = (10_000, 100_000)
LIMIT = 1.5
WARM_UP, ROUNDS = 5, 60
# The page, who looks at it, and something that it must show. store.py says who the two players are.
PAGES = [
    ("/", None, "host"),
    ("/", "regular", "host"),
    ("/players/regular/", None, "Replay"),
    ("/players/regular/", "regular", "unlisted"),
    ("/players/regular/", "rival", "Head to head"),
    ("/players/regular/?page=20", None, "Replay"),
    ("/leaderboard/", None, 'data-place="1"'),
    ("/leaderboard/", "regular", 'id="own-place"'),
]


def stock(server, matches):
    """The server is stopped meanwhile, and its lobby then gets the same few tables whatever the size."""
    server.stop()
    server.run("from tests.bench.store import fill; fill(matches)", matches=matches)
    server.start()
    logins = {name: server.player(name) for name in ("regular", "rival", "host")}
    for _ in range(5):
        server.match("host", "rival", game="dash")
    return logins


def fetch(server, path, login, expected):
    link = HTTPConnection("127.0.0.1", server.port)
    began = time.perf_counter()
    link.request("GET", path, headers={"Cookie": f"sessionid={login}"} if login else {})
    reply = link.getresponse()
    page = reply.read().decode()
    took = time.perf_counter() - began
    link.close()
    assert reply.status == 200, (path, reply.status)
    assert expected in page, (path, expected)
    return took * 1000


def measure(sites):
    """The milliseconds that each page took on each site, in every round."""
    times = {(page, size): [] for page in PAGES for size in SIZES}
    for number in range(WARM_UP + ROUNDS):
        for page in PAGES:
            path, viewer, expected = page
            for size in SIZES if number % 2 else reversed(SIZES):
                server, logins = sites[size]
                times[page, size].append(fetch(server, path, logins.get(viewer), expected))
    return {page: [times[page, size][WARM_UP:] for size in SIZES] for page in PAGES}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a private PostgreSQL and Redis instead of SQLite")
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if parser.parse_args().postgres else None
        folder, sites = stack.enter_context(tempfile.TemporaryDirectory()), {}
        for size in SIZES:
            variables = {}
            if postgres:
                variables = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": stack.enter_context(Redis()).url}
            sites[size] = stack.enter_context(Server(f"{folder}/{size}", **variables))
        # The largest first, so that no table has been waiting for minutes.
        times = measure({size: (sites[size], stock(sites[size], size)) for size in reversed(SIZES)})
    print(f"| Page | Viewer | Median at {SIZES[0]:,} | At {SIZES[1]:,} | Ratio | Ratio of the quickest |")
    print("|---" * 6 + "|")
    worst = 0
    for (path, viewer, _), (few, many) in times.items():
        # On a busy machine the quickest rounds show the work itself, without the wait for a core.
        ratios = median(many) / median(few), min(many) / min(few)
        cells = [f"{median(few):.1f} ms", f"{median(many):.1f} ms", *(f"{ratio:.2f}" for ratio in ratios)]
        print(f"| `{path}` | {viewer or 'visitor'} | {' | '.join(cells)} |")
        worst = max(worst, *ratios)
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
