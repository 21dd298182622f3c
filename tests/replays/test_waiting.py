"""Requests that wait for the worker, through the whole ASGI application. The test finishes each build by hand."""

import asyncio
import json

import pytest
from channels.db import database_sync_to_async
from channels.testing import HttpCommunicator

from games.engine.simulate import simulate
from games.matches.models import Match
from games.pool import waits
from games.replays import builder, packed, views
from games.replays.records import store
from games.rules import GAMES
from tests.support.bots import until
from tests.support.pool import HeldLane

# It closes the connection that an asynchronous test leaves open.
pytestmark = pytest.mark.usefixtures("registry")


class Site:
    """A Speed match is long here, and a Dash match short."""

    def __init__(self, runtime):
        self.runtime, self.postponed = runtime, 0
        self.lane = runtime.pool.replays = HeldLane()

    async def match(self, game="speed"):
        return await database_sync_to_async(store)(simulate(GAMES[game], key=1), imported=True, listed=False)

    def get(self, match, route="replay/frames.json", host=1):
        path = f"/matches/{match.id}/{route}"
        visitor = HttpCommunicator(self.runtime.handle, "GET", path, headers=[(b"host", b"localhost")])
        visitor.scope["client"] = [f"192.0.2.{host}", 1]
        return asyncio.create_task(visitor.get_response(60))

    async def waiting(self, requests):
        await until(lambda: self.postponed == requests)


@pytest.fixture
def site(runtime, monkeypatch):
    site, result = Site(runtime), waits.result

    def counting(key, work):
        try:
            return result(key, work)
        except waits.Postponed:
            site.postponed += 1
            raise

    monkeypatch.setattr(waits, "result", counting)
    monkeypatch.setattr(packed, "SHORT_EVENTS", 40)
    return site


async def statuses(*requests):
    return [answer["status"] for answer in await asyncio.gather(*requests)]


async def test_many_share_one_build_and_keep_no_short_or_kept_replay_waiting(site):
    kept, long, short = await site.match(), await site.match(), await site.match("dash")
    first = site.get(kept)
    await site.waiting(1)
    site.lane.finish()
    await first
    many = [site.get(long, route) for route in ("replay/frames.json", "replay/?step=5&view=all") * 5]
    await site.waiting(11)
    assert await statuses(site.get(short), site.get(kept)) == [200, 200]
    assert (len(site.lane.jobs), any(request.done() for request in many)) == (2, False)
    site.lane.finish()
    assert await statuses(*many) == [200] * 10
    assert len(json.loads(many[0].result()["body"])["frames"]) == await long.events.acount()


@pytest.mark.parametrize("route", ["replay/frames.json", "record.json", "from/5/"])
async def test_a_take_down_reaches_a_request_that_waits(site, route):
    request = site.get(await site.match(), route)
    await site.waiting(1)
    await Match.objects.aupdate(has_replay=False)
    site.lane.finish()
    assert await statuses(request) == [404]


async def test_a_wait_counts_once_and_ends_even_if_the_build_is_not_kept(site, monkeypatch):
    monkeypatch.setattr(builder, "KEPT_BYTES", 0)
    monkeypatch.setattr(views, "LONG_MATCH", 5)
    monkeypatch.setattr(views, "LONG_REQUESTS_AN_HOUR", 1)
    request = site.get(match := await site.match())
    await site.waiting(1)
    site.lane.finish()
    assert await statuses(request) + await statuses(site.get(match)) == [200, 429]


async def test_past_the_limits_on_builds_or_after_a_failure_the_answer_is_503(site, monkeypatch):
    monkeypatch.setattr(builder, "BUILDS_IN_ALL", 2)
    monkeypatch.setattr(builder, "BUILDS_AN_ADDRESS", 1)
    first, second, third = [await site.match() for _ in range(3)]
    failing = site.get(first)
    await site.waiting(1)
    refused = await site.get(second)
    assert (refused["status"], dict(refused["headers"])[b"Retry-After"]) == (503, b"5")
    other = site.get(second, host=2)
    await site.waiting(2)
    assert await statuses(site.get(third, host=3), site.get(await site.match("dash"), host=3)) == [503, 200]
    site.lane.fail(0), site.lane.finish(1)
    assert await statuses(failing, other) == [503, 200]
    again = site.get(first)
    await site.waiting(3)
    site.lane.finish()
    assert await statuses(again) == [200]
