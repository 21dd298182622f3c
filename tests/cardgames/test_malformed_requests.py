"""No request from outside logs a traceback."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import RequestAborted

from cardgames.disconnects import FinishRequests
from tests.cardgames import malformed
from tests.support import bots
from tests.support.server import Server
from tests.support.services import wait_until

# From outside this takes a race with Daphne's clearing up, which few runs win.
CLOSE_A_FORGOTTEN_CONNECTION = """
from cardgames.server import SiteServer
never_run = SiteServer(None, None, "127.0.0.1", 0, print)
result = never_run.connections = {}
never_run.protocol_disconnected(object())
"""
# And this one a handshake whose turn comes just as it times out.
ACCEPT_A_DROPPED_HANDSHAKE = """
from cardgames.server import WebSocket
from twisted.internet.defer import Deferred
dropped, answer = WebSocket(), Deferred()
dropped.state, dropped.handshake_deferred, dropped.client_addr = dropped.STATE_CLOSED, answer, None
dropped.handle_reply({"type": "websocket.accept"})
result = answer.called
"""


@pytest.mark.process
def test_malformed_requests_and_handshakes(tmp_path):
    with Server(tmp_path) as server:
        cases = list(malformed.cases(server))
        with ThreadPoolExecutor(8) as senders:
            statuses = list(senders.map(lambda case: malformed.send(server, *case), cases))
        assert [case for case, status in zip(cases, statuses, strict=True) if status and status >= 500] == []
        assert {101, 200, 400, 403, 404, 413} <= set(statuses)
        wait_until(lambda: bots.fetch(f"{server.url}/healthz")[0] == 200)
        assert server.run(CLOSE_A_FORGOTTEN_CONNECTION) == {}
        assert server.run(ACCEPT_A_DROPPED_HANDSHAKE) is False
    assert "Traceback" not in server.log


async def test_django_hears_of_a_disconnect_only_once_it_has_begun_to_answer():
    incoming = [{"type": "http.request", "more_body": True}, {"type": "http.request"}, {"type": "http.disconnect"}]
    happened = []

    async def receive():
        happened.append(incoming[0]["type"])
        return incoming.pop(0)

    async def send(message):
        happened.append(message["type"])

    async def django(scope, receive, send):
        await receive(), await receive()
        listening = asyncio.create_task(receive())
        await asyncio.sleep(0)
        await send({"type": "http.response.start"})
        await listening

    await FinishRequests(django)({}, receive, send)
    assert happened == ["http.request", "http.request", "http.response.start", "http.disconnect"]


def test_asyncio_logs_a_failure_but_not_a_cancellation(caplog):
    for error in (asyncio.CancelledError(), RequestAborted(), KeyError()):
        logging.getLogger("asyncio").error("exception in shielded future", exc_info=error)
    assert [record.exc_info[0] for record in caplog.records] == [KeyError]
