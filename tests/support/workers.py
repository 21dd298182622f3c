"""A real server's worker processes, found through Linux's /proc."""

import os
from contextlib import suppress
from pathlib import Path

IMPORT = """
from games.engine.simulate import simulate
from games.replays.records import store
from games.rules import GAMES
records = [simulate(GAMES[game], levels=("easy", "easy"), key=key) for key in range(count)]
result = [store(record, imported=True, listed=False).id for record in records]
"""


def imports(server, count=1, game="speed"):
    return server.run(IMPORT, count=count, game=game)


def descendants(pid):
    children = []
    for thread in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, thread.read_text().split())
    return [each for child in children for each in (child, *descendants(child))]


def review_worker(server):
    """None until it has started and lowered its priority."""
    found = (pid for pid in descendants(server.process.pid) if is_alive(pid))
    return next((pid for pid in found if os.getpriority(os.PRIO_PROCESS, pid) > os.nice(0)), None)


def is_alive(pid):
    """A container may have no process that clears away a dead orphan."""
    with suppress(OSError):
        return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
    return False
