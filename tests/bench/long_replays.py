"""Prints what records at the size limit cost a real server, on Linux: `python -m tests.bench.long_replays`."""

import ctypes
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from urllib.request import Request

from games.engine.record import to_json
from games.replays.packed import SHORT_EVENTS
from games.rules import GAMES
from tests.bench.reviews import at_the_limit, imported, megabytes, usual
from tests.support import bots, workers
from tests.support.server import Server

ROUNDS = 3
AT_ONCE = 10
PAGE = "replay/?step=20&view=0"
# Each in another view, so that none finds the build of the one before.
ROUTES = (PAGE, "replay/frames.json?view=1", "replay/review/", "record.json", "review.json", "from/6/")
TOKEN = "t" * 32
REVIEW = """
from tests.support.reviews import store_review
for match in Match.objects.filter(pk__in=ids):
    store_review(match)
"""
GIVE_TO = """
from games.matches.models import Seat
result = Seat.objects.filter(match__in=ids, number=0).update(player=occupant("ada"))
"""


def cpu_ms(pid):
    """Finer than /proc's hundredths of a second."""
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value) * 1000


def fetch(server, path, body=None, **headers):
    """Returns the wait in ms."""
    start = time.monotonic()
    with bots.DIRECT.open(
        Request(server.url + path, body, {"Accept-Encoding": "gzip"} | headers), timeout=300
    ) as answer:
        answer.read()
    return (time.monotonic() - start) * 1000


def visit(server, match_id, route=PAGE):
    # From an address of its own, to stay inside the ration of long replays.
    return fetch(server, f"/matches/{match_id}/{route}", **{"X-Forwarded-For": f"192.0.2.{hash(match_id) % 250}"})


def server_ms(server, work, *arguments, **options):
    """Less what the server's routine work takes in as long a time."""
    before, start = cpu_ms(server.process.pid), time.monotonic()
    work(server, *arguments, **options)
    during, lasted = cpu_ms(server.process.pid), time.monotonic() - start
    time.sleep(lasted)
    return (during - before) - (cpu_ms(server.process.pid) - during)


def replay_worker(server):
    return next(p for p in workers.descendants(server.process.pid) if "_sqlite3" in Path(f"/proc/{p}/maps").read_text())


def reviewed(server, records, number):
    ids = imported(server, records, number)
    server.run(REVIEW, ids=ids)
    return ids


def usual_among_long(server):
    """The first thing that needs the worker, so it includes the worker's start."""
    short = iter(reviewed(server, usual("speed"), 41))
    long = reviewed(server, at_the_limit("speed"), AT_ONCE)
    visit(server, next(short))
    alone = median(visit(server, next(short)) for _ in range(20))
    with ThreadPoolExecutor(AT_ONCE) as visitors:
        opening = [visitors.submit(visit, server, match_id) for match_id in long]
        among = [visit(server, match_id) for match_id in short if not all(each.done() for each in opening)]
    waits = [each.result() / 1000 for each in opening]
    print(f"A usual replay's first page (up to {SHORT_EVENTS} events), alone: {alone:.0f} ms")
    print(f"While {AT_ONCE} at the limit open: median ×{median(among) / alone:.1f}, longest ×{max(among) / alone:.1f}")
    print(f"Those open in {min(waits):.1f} to {max(waits):.1f} s. Worker's peak: {megabytes(replay_worker(server))} MB")


def cost_of_routes(server):
    kinds = {"Usual Speed": usual("speed")} | {f"{game.title}, limit": at_the_limit(n) for n, game in GAMES.items()}
    print("| Server's CPU, first and again, ms |", " | ".join(kinds), "|\n|---|" + "--:|" * len(kinds))
    columns = [reviewed(server, records, ROUNDS) for records in kinds.values()]
    for route in ROUTES:
        cells = []
        for ids in columns:
            first, again = (median(server_ms(server, visit, each, route) for each in ids) for _ in range(2))
            cells.append(f"{first:.0f}, {again:.0f}")
        print(f"| `{route.partition('?')[0]}` |", " | ".join(cells), "|")


def upload(server, file, cookie):
    fields = {'"csrfmiddlewaretoken"': TOKEN.encode(), '"records_before"': b"0", '"file"; filename="f"': file}
    body = b"".join(
        f"--cut\r\nContent-Disposition: form-data; name={n}\r\n\r\n".encode() + v + b"\r\n" for n, v in fields.items()
    )
    kind = {"Content-Type": "multipart/form-data; boundary=cut"}
    fetch(server, "/replays/import/", body + b"--cut--\r\n", Cookie=cookie, **kind)


def cost_of_files(server):
    cookie, records = f"sessionid={server.player('ada')}; csrftoken={TOKEN}", usual("speed")
    many = b"\n".join(to_json(next(records)) for _ in range(200))
    long = next(text for text in map(to_json, at_the_limit("speed")) if len(text) <= 1_000_000)
    for name, file in (("one record at the limit", long), ("200 usual records", many)):
        print(f"Server's CPU to upload {name}: {server_ms(server, upload, file, cookie):.0f} ms")
    server.run(GIVE_TO, ids=imported(server, records, 200))
    for path in ("/replays/mine.jsonl", "/accounts/data.json"):
        print(f"Server's CPU for {path}, 200 usual matches: {server_ms(server, fetch, path, Cookie=cookie):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(folder, CARDGAMES_PROXIES="1") as site:
        print(f"Load average: {os.getloadavg()[0]:.1f}")
        usual_among_long(site)
        cost_of_routes(site)
        cost_of_files(site)
        print(f"Server's peak: {megabytes(site.process.pid)} MB")
