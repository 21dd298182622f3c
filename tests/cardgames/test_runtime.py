"""The whole site under servers other than `serve`, and under `serve --reload`."""

import asyncio
import json
import shutil
from contextlib import suppress
from threading import Event

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.testing import HttpCommunicator
from websockets.exceptions import ConnectionClosed

from cardgames import database
from cardgames.error_pages import OutagePage
from tests.support import bots, server
from tests.support.server import Server
from tests.support.services import free_port


@pytest.fixture
def daphne(tmp_path):
    daphne = Server(tmp_path)
    daphne.port = free_port()
    yield daphne.start_daphne()
    daphne.__exit__()


@pytest.mark.process
async def test_stock_daphne_sets_up_a_new_folder_plays_a_match_and_does_the_background_work(daphne):
    assert bots.fetch(f"{daphne.url}/healthz") == (200, {"database": "ok", "writer": "ok"})
    keys = [bots.token(daphne, name) for name in ("north", "south")]
    match_id = daphne.match("north", "south", seed=69)
    players = [bots.Bot(key, match_id, daphne, pace=0.02) for key in keys]
    async with asyncio.timeout(120):
        await asyncio.gather(*(player.task for player in players))
    assert bots.audit(daphne, match_id, players)[-1]["reason"] == "out_of_cards"

    # Only the sweep finds a match that no socket has asked for, and only the token check closes this socket.
    unattended = daphne.match("easy", "hard")
    await bots.until(lambda: len(daphne.events(unattended)) > 1, every=0.2)
    async with bots.socket(daphne, match_id, keys[0]) as socket:
        await socket.recv()
        bots.token(daphne, "north")
        await asyncio.wait_for(socket.wait_closed(), 30)
        assert socket.close_code == 4003

    running = daphne.match("north", "south", game="dash")
    async with bots.socket(daphne, running, keys[1]) as socket:
        await socket.recv()
        assert await asyncio.to_thread(daphne.stop) == 0
    assert daphne.events(running)[-1]["type"] == "paused"
    assert "Traceback" not in daphne.log


async def test_a_server_with_lifespan_starts_and_stops_the_background_work(runtime, monkeypatch):
    work = asyncio.ensure_future(asyncio.Event().wait())
    monkeypatch.setattr(runtime, "prepare", lambda: None)
    monkeypatch.setattr(runtime, "background_work", lambda: [asyncio.wait_for(work, None)])
    lifespan = ApplicationCommunicator(runtime, {"type": "lifespan"})
    for event, stopped in (("lifespan.startup", False), ("lifespan.shutdown", True)):
        await lifespan.send_input({"type": event})
        assert await lifespan.receive_output(20) == {"type": f"{event}.complete"}
        assert work.cancelled() == stopped


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("cancelled_by_server", [False, True])
async def test_the_loop_is_kept_until_a_request_has_left_its_thread(runtime, monkeypatch, cancelled_by_server):
    """A thread that is left waiting for a stopped loop keeps the process from exiting."""
    begun, go_on, ended = Event(), Event(), Event()

    def slow(self, request):
        begun.set()
        go_on.wait(20)
        response = self.get_response(request)
        ended.set()
        return response

    monkeypatch.setattr(OutagePage, "__call__", slow)
    monkeypatch.setattr("cardgames.runtime.FINISH_WITHIN", 0)
    visitor = HttpCommunicator(runtime.handle, "GET", "/rules/", headers=[(b"host", b"localhost")])
    await visitor.send_input({"type": "http.request"})
    await bots.until(begun.is_set)
    if cancelled_by_server:
        visitor.stop()
    asyncio.get_running_loop().call_later(0.2, go_on.set)
    await runtime.stop()
    assert ended.is_set()


async def test_a_start_that_fails_says_why_and_is_tried_again(runtime, monkeypatch):
    reasons = ["second", "first"]

    def refuse():
        raise OSError(reasons.pop())

    monkeypatch.setattr(database, "prepare_for_server", refuse)
    lifespan = ApplicationCommunicator(runtime, {"type": "lifespan"})
    await lifespan.send_input({"type": "lifespan.startup"})
    assert await lifespan.receive_output(20) == {"type": "lifespan.startup.failed", "message": "first"}
    with pytest.raises(OSError, match="second"):
        await runtime.start()


@pytest.mark.process
@pytest.mark.parametrize("command", [("serve", "--reload", "--port", "0"), ("runserver", "127.0.0.1:0")])
async def test_development_has_sockets_debug_pages_and_a_restart_on_a_change(tmp_path, monkeypatch, command):
    checkout = tmp_path / "checkout"
    for folder in ("cardgames", "games", "templates", "static", "tests/support"):
        shutil.copytree(server.ROOT / folder, checkout / folder)
    shutil.copy(server.ROOT / "manage.py", checkout)
    monkeypatch.setattr(server, "ROOT", checkout)
    site = Server(tmp_path)
    try:
        site.start_command(*command)
        assert "DEBUG = True" in bots.fetch(f"{site.url}/nowhere/")[1]
        key = bots.token(site, "north")
        async with bots.socket(site, site.match("north"), key) as socket:
            assert json.loads(await socket.recv())["phase"] == "waiting"
            with (checkout / "cardgames/urls.py").open("a") as urls:
                urls.write("from django.http import HttpResponse\nfrom django.urls import path\n")
                urls.write("urlpatterns.append(path('nowhere/', lambda request: HttpResponse('here')))\n")
            await asyncio.wait_for(socket.wait_closed(), 60)
            assert socket.close_code == 1012
        site.read_address()
        assert bots.fetch(f"{site.url}/nowhere/") == (200, "here")
    finally:
        site.__exit__()
    assert "Traceback" not in site.log


@pytest.mark.process
async def test_a_flood_that_outruns_its_consumer_is_closed(tmp_path):
    with Server(tmp_path) as site:
        key = bots.token(site, "north")
        async with bots.socket(site, site.match("north"), key, max_queue=None) as socket:
            answers = []
            with suppress(ConnectionClosed):
                socket.transport.write(b"\x81\x80\0\0\0\0" * 2_000)
                while True:
                    answers.append(await asyncio.wait_for(socket.recv(), 60))
            assert socket.close_code == 4008
            # The consumer's own limit has the same code, but first refuses hundreds of messages.
            assert sum("too_fast" in answer for answer in answers) == 0
