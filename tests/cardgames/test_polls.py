import asyncio
import json
import threading

import pytest
from channels.db import database_sync_to_async
from channels.testing import HttpCommunicator
from django.test import Client

from cardgames.routing import router
from games.api import views
from tests.api.conftest import make_bot

pytestmark = pytest.mark.django_db(transaction=True)


async def get(path, key, host="localhost"):
    headers = [(b"host", host.encode()), (b"authorization", f"Bearer {key}".encode())]
    return await HttpCommunicator(router, "GET", path, headers=headers).get_response(timeout=20)


@pytest.fixture
async def key():
    return (await database_sync_to_async(make_bot)("robo")).key


async def test_polls_that_come_together_share_one_thread(key, monkeypatch):
    threads = set()
    monkeypatch.setattr(views, "_ids", lambda found: threads.add(threading.current_thread()) or [])
    replies = await asyncio.gather(*(get("/api/v1/matches", key) for _ in range(10)))
    assert [json.loads(reply["body"]) for reply in replies] == [{"playing": [], "invited": []}] * 10
    assert len(threads) == 1


async def test_a_poll_passes_through_all_the_middleware(key):
    usual = await database_sync_to_async(Client().get)("/api/v1/matches", headers={"Authorization": f"Bearer {key}"})
    headers = (await get("/api/v1/matches", key))["headers"]
    assert {name.decode(): value.decode() for name, value in headers if name != b"Expires"} == {
        name: value for name, value in usual.items() if name != "Expires"
    }
    assert (await get("/api/v1/matches", key, host="not a host"))["status"] == 400
    assert [(await get(path, "wrong"))["status"] for path in ("/api/v1/matches", "/api/x")] == [401, 404]
