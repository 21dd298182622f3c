"""A sanction given in one process reaches a table in another."""

import asyncio
import json
import time

import pytest

from tests.support import bots

pytestmark = pytest.mark.process

SET_UP = """
from tests.support.moderation import make_moderator
make_moderator("mia")
match = make_match(occupant("east"), occupant("west"), options={"timed": False})
play(match, until=lambda state: state.phase == "playing")
result = match.id, occupant("west").pk
"""


async def test_a_suspension_clears_a_table_in_another_process(cluster, record_property):
    east_key, west_key = (bots.token(cluster.a, name) for name in ("east", "west"))
    match_id, west_id = cluster.a.run(SET_UP)
    form = {"do": "suspend", "suspend": "day", "reason": "Spam", "seen": 0}
    page, login = f"/admin/accounts/player/{west_id}/change/", cluster.a.player("mia")
    async with (
        asyncio.timeout(60),
        bots.socket(cluster.b, match_id, east_key) as east,
        bots.socket(cluster.b, match_id, west_key) as west,
    ):
        await east.recv(), await west.recv()
        began = time.perf_counter()
        pressing = asyncio.create_task(asyncio.to_thread(bots.post, cluster.a, page, login, **form))
        await west.wait_closed()
        while not (result := json.loads(await east.recv())["result"]):
            pass
        record_property("seconds", time.perf_counter() - began)
        await pressing
    assert (west.close_code, result) == (4003, {"winner": 0, "reason": "resigned"})
