"""Prints the cost of reviews in docs/replays.md, from a real server on Linux: `python -m tests.bench.reviews`."""

import os
import re
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from games.engine.events import Entry
from games.engine.record import MAX_EVENTS, to_json
from games.engine.simulate import simulate
from games.rules import GAMES
from tests.support import bots, workers
from tests.support.careless import play_out
from tests.support.server import Server

ROUNDS = 5
FLOOD = 20
# The cards allow few events, so a long record is one with many that move none. In Speed, these cost the most.
FILLERS = {"speed": "beaten", "dash": "arranged"}


def at_the_limit(game):
    """Whole matches, each with one such event repeated."""
    for dice in count():
        record = play_out(game, {}, dice).record()
        places = [n for n, entry in enumerate(record.entries) if entry.event.type == FILLERS[game]]
        if places and record.entries[-1].event.reason in ("out_of_cards", "matched", "crash", "brakes"):
            entries = list(record.entries)
            entries[places[0] : places[0]] = [entries[places[0]]] * (MAX_EVENTS - len(entries))
            yield replace(record, entries=tuple(Entry(seq, e.at, e.event) for seq, e in enumerate(entries, 1)))


def usual(game):
    return (simulate(GAMES[game], key=key) for key in count())


def imported(server, records, number):
    file = server.folder / "records.jsonl"
    file.write_bytes(b"\n".join(to_json(next(records)) for _ in range(number)))
    run = server.command("importmatches", file)
    assert run.returncode == 0, run.stdout + run.stderr
    return re.findall(r"/matches/(\w+)/", run.stdout)


def ask(server, match_id, visitor):
    return bots.fetch(f"{server.url}/matches/{match_id}/review.json", **{"X-Forwarded-For": f"192.0.2.{visitor}"})[0]


def seconds_to_review(server, match_id, visitor=1):
    start = time.monotonic()
    while (status := ask(server, match_id, visitor)) == 202:
        time.sleep(0.1)
    assert status == 200
    return time.monotonic() - start


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1000


def main(server):
    print(f"The first review, with the worker's start: {seconds_to_review(server, *workers.imports(server)):.1f} s")
    worker = workers.review_worker(server)
    print("| Record | Worker's CPU, s | Wait, median, s | Longest, s | Worker's peak, MB |\n|---|--:|--:|--:|--:|")
    for kind in (usual, at_the_limit):
        for game in GAMES:
            ids, before = imported(server, kind(game), ROUNDS), cpu_seconds(worker)
            waits = [seconds_to_review(server, match_id) for match_id in ids]
            cpu = (cpu_seconds(worker) - before) / ROUNDS
            figures = f"{cpu:.2f} | {median(waits):.1f} | {max(waits):.1f} | {megabytes(worker)}"
            print(f"| {game}, {kind.__name__} | {figures} |")
    flood, other = imported(server, at_the_limit("dash"), FLOOD), imported(server, usual("dash"), 1)
    for match_id in flood:
        ask(server, match_id, visitor=2)
    print(f"A usual race, after another visitor opened {FLOOD} at the limit: {seconds_to_review(server, *other):.1f} s")
    print("Peak MB of the server's other processes:", [megabytes(p) for p in workers.descendants(server.process.pid)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(folder, CARDGAMES_PROXIES="1") as site:
        main(site)
