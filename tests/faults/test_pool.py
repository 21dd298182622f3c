"""The pool and the queue of reviews, when a worker or its server dies. A stopped worker stands for a slow one."""

import asyncio
import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import bots, workers
from tests.support import server as servers
from tests.support.server import Server
from tests.support.services import free_port

pytestmark = [pytest.mark.process, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

CLAIMS = """
from games.replays.models import StoredReview
result = list(StoredReview.objects.filter(match__in=ids).values_list("state", "claims"))
"""
LONG_IMPORT = """
from msgspec.structs import replace
from games.engine.events import Entry, Pinged
from games.engine.simulate import simulate
from games.replays.records import store
from games.rules import GAMES
record = simulate(GAMES["speed"])
*played, last = record.entries
pings = [Entry(last.seq + n, last.at, Pinged(0, n)) for n in range(400)]
entries = (*played, *pings, last._replace(seq=last.seq + 400))
result = store(replace(record, entries=entries), imported=True, listed=False).id
"""


def ask(server, match_id):
    return bots.fetch(f"{server.url}/matches/{match_id}/review.json")


async def reviewed(server, match_id):
    await bots.until(lambda: ask(server, match_id)[0] != 202, every=0.1)
    status, review = ask(server, match_id)
    assert (status, review["id"]) == (200, match_id)


async def all_gone(pids):
    assert pids
    await bots.until(lambda: not any(map(workers.is_alive, pids)), every=0.05)


async def stalled_review(server):
    """A match whose review is being worked out, and the stopped worker that has it."""
    first, second = workers.imports(server, 2)
    await reviewed(server, first)
    os.kill(worker := workers.review_worker(server), signal.SIGSTOP)
    await bots.until(lambda: ask(server, second)[1]["state"] == "working", every=0.05)
    return second, worker


@pytest.fixture
def site(tmp_path):
    site = Server(tmp_path)
    site.port = free_port()
    yield site
    left = workers.descendants(site.process.pid) if site.process.poll() is None else []
    for pid in left:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)
    site.__exit__()
    assert "Traceback" not in site.log


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
@pytest.mark.parametrize("start", [Server.start, Server.start_daphne], ids=["serve", "daphne"])
async def test_no_worker_outlives_its_server(site, start, how):
    bots.fetch(f"{start(site).url}/healthz")
    await reviewed(site, *workers.imports(site))
    pids = workers.descendants(site.process.pid)
    if how == signal.SIGINT:  # A terminal sends it to all of them.
        for pid in pids:
            os.kill(pid, how)
    assert site.stop(how) == (-how if how == signal.SIGKILL else 0)
    await all_gone(pids)


async def test_a_restart_on_a_change_leaves_no_worker_behind(site, tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    for folder in ("cardgames", "games", "templates", "static", "tests/support"):
        shutil.copytree(servers.ROOT / folder, checkout / folder)
    shutil.copy(servers.ROOT / "manage.py", checkout)
    monkeypatch.setattr(servers, "ROOT", checkout)
    before, after = workers.imports(site.start_command("runserver", f"127.0.0.1:{site.port}"), 2)
    await reviewed(site, before)
    worker = workers.review_worker(site)
    (checkout / "templates/new.html").write_text("")
    await all_gone([worker])
    await reviewed(site.read_address(), after)


async def test_a_worker_loads_no_django_and_starts_no_threads_for_numpy(site):
    await reviewed(site.start(), *workers.imports(site, game="dash"))
    worker = Path(f"/proc/{workers.review_worker(site)}")
    # Its own, and the one that waits for the server's end.
    assert len(list((worker / "task").iterdir())) == 2
    # Django's database layer would have loaded this extension.
    assert ("_sqlite3" in (worker / "maps").read_text(), "msgspec" in (worker / "maps").read_text()) == (False, True)


async def test_a_killed_worker_loses_no_review(site):
    match_id, worker = await stalled_review(site.start())
    os.kill(worker, signal.SIGKILL)
    await reviewed(site, match_id)
    assert site.run(CLAIMS, ids=[match_id]) == [["done", 1]]


async def test_kill_9_in_the_middle_of_a_review_loses_nothing(site):
    match_id, worker = await stalled_review(site.start())
    site.process.kill(), site.process.wait()
    os.kill(worker, signal.SIGCONT)
    await all_gone([worker])
    site.stop(), site.start()
    # Nobody asks again.
    await bots.until(lambda: site.run(CLAIMS, ids=[match_id]) == [["done", 2]], every=0.2)


async def test_hard_plays_on_while_reviews_stall_and_its_own_worker_is_killed(site):
    _, stalled = await stalled_review(site.start())
    key = bots.token(site, "north")
    player = bots.Bot(key, match_id := site.match("north", "hard", game="dash", seed=5), site)

    def searchers():
        commands = {pid: Path(f"/proc/{pid}/cmdline").read_text() for pid in workers.descendants(site.process.pid)}
        return [pid for pid, command in commands.items() if "spawn_main" in command and pid != stalled]

    await bots.until(searchers, every=0.002)
    os.kill(*searchers(), signal.SIGKILL)
    await asyncio.wait_for(player.task, 180)
    edges = [event for event in bots.audit(site, match_id, [player]) if event["type"] == "edge_taken"]
    assert {edge.get("auto", False) for edge in edges if edge["seat"] == 1} == {False}


async def test_a_long_replay_is_built_by_a_worker_of_its_own_while_reviews_stall(site):
    await stalled_review(site.start())
    match_id = site.run(LONG_IMPORT)
    before = set(workers.descendants(site.process.pid))
    status, page = bots.fetch(f"{site.url}/matches/{match_id}/replay/")
    assert (status, 'id="moves"' in page) == (200, True)
    status, frames = bots.fetch(f"{site.url}/matches/{match_id}/replay/frames.json")
    assert (status, len(frames["frames"]) > 400) == (200, True)
    [worker] = set(workers.descendants(site.process.pid)) - before
    assert os.getpriority(os.PRIO_PROCESS, worker) > os.nice(0)


async def test_two_processes_make_each_review_once(cluster):
    ids = workers.imports(cluster.a, 12)
    cluster.a.run("from games.replays import reviews\nreviews.stored(Match.objects.filter(pk__in=ids))", ids=ids)
    for number, match_id in enumerate(ids):
        await reviewed((cluster.a, cluster.b)[number % 2], match_id)
    assert cluster.b.run(CLAIMS, ids=ids) == [["done", 1]] * 12
