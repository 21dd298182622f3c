"""People's matches that end together on a real server, which is killed as soon as it has shown the last result."""

import asyncio
import json
import signal
from collections import Counter
from contextlib import AsyncExitStack

from tests.support import bots

NEARLY_OVER = """
result = []
for number in range(count):
    host, other = (Player.objects.get_or_create(username=f"{side}{number}")[0] for side in ("left", "right"))
    match = make_match(host, other, options={"timed": False})
    play(match, until=lambda state: state.board and not all(state.board.reserves))
    result.append([match.id, log_in(host.username, "", {})])
"""
SAMPLES = """
from games.moderation.models import Sample
result = list(Sample.objects.filter(match__in=ids).values_list("match", "player"))
"""


async def end_and_kill(server, victims, count):
    """Returns the matches' IDs. Each is owed a sample for both of its players."""
    return await resign_and_kill(server, victims, server.run(NEARLY_OVER, count=count))


async def resign_and_kill(server, victims, matches):
    async with asyncio.timeout(120), AsyncExitStack() as stack:
        sockets = [
            await stack.enter_async_context(bots.browser_socket(server, f"/matches/{match_id}/socket/", login))
            for match_id, login in matches
        ]
        await asyncio.gather(*(socket.recv() for socket in sockets))
        await asyncio.gather(*(socket.send(json.dumps({"type": "resign"})) for socket in sockets))
        await asyncio.gather(*(bots.hear(socket, "resigned") for socket in sockets))
        for victim in victims:
            victim.process.send_signal(signal.SIGKILL)
        for victim in victims:
            victim.stop()
    return [match_id for match_id, _ in matches]


def count_samples(server, match_ids):
    """How many are missing, and how many are there more than once."""
    stored = Counter(map(tuple, server.run(SAMPLES, ids=match_ids)))
    return {"missing": 2 * len(match_ids) - len(stored), "doubled": stored.total() - len(stored)}


async def followed_up(server):
    ask = "from games.matches.models import FollowUp\nresult = FollowUp.objects.exists()"
    await bots.until(lambda: not server.run(ask), every=0.2)
