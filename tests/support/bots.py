"""Clients of a real server: requests, sockets, and players of the bot API, with an audit of what they were shown."""

import asyncio
import itertools
import json
import time
import urllib.request
from contextlib import suppress
from urllib.error import HTTPError
from urllib.parse import urlencode

import msgspec
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from games.engine.record import from_dict
from games.engine.verify import verify
from games.rules import find_game

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
CSRF = "c" * 32
BUSY_FOR, BUSY_ANSWERS = 1, 30

ISSUE_TOKEN = """
from games.api import tokens
result = tokens.issue(Player.objects.get_or_create(username=name, defaults={"kind": "bot"})[0])
"""


def token(server, name):
    return server.run(ISSUE_TOKEN, name=name)


def fetch(url, token=None, body=None, login=None, **headers):
    """The status and the body, decoded if it is JSON. `login` is a session's key."""
    if login:
        headers["Cookie"] = f"sessionid={login}"
    if token:
        headers["Authorization"] = f"Bearer {token}"
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), headers)
    try:
        reply = DIRECT.open(request, timeout=60)
    except HTTPError as error:
        reply = error
    with reply:
        text = reply.read().decode()
    return reply.status, json.loads(text) if reply.headers.get_content_type() == "application/json" else text


def fetch_when_free(*arguments):
    """As `fetch`, but waits for a site that says it is busy."""
    for _ in range(BUSY_ANSWERS):
        if (answer := fetch(*arguments))[0] != 503:
            break
        time.sleep(BUSY_FOR)
    return answer


def post(server, path, login="", **fields):
    """Sends a form as a page would, and returns the page that it leads to."""
    headers = {"Cookie": f"sessionid={login}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
    with DIRECT.open(urllib.request.Request(server.url + path, urlencode(fields).encode(), headers)) as reply:
        return reply.read().decode()


def socket(server, match_id, token, **options):
    url = f"{server.url.replace('http', 'ws', 1)}/api/v1/matches/{match_id}/socket"
    headers = {"Authorization": f"Bearer {token}"}
    return connect(url, additional_headers=headers, proxy=None, **{"open_timeout": 30, "ping_interval": None} | options)


def browser_socket(server, path, login):
    url = server.url.replace("http", "ws", 1) + path
    headers = {"Cookie": f"sessionid={login}"}
    return connect(url, additional_headers=headers, proxy=None, origin=server.url, open_timeout=30)


async def hear(connection, text):
    """Reads frames up to the first that holds the text, and returns that one."""
    async with asyncio.timeout(60):
        while text not in (frame := await connection.recv()):
            pass
    return frame


async def until(condition, within=90, every=0.01):
    async with asyncio.timeout(within):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(every)


class Bot:
    """Plays to the end. Whenever it loses its socket, it tries the next of its servers."""

    def __init__(self, token, match_id, *servers, pace=0.05, choose=lambda legal: legal[0], **options):
        self.states, self.refusals, self.close_codes = [], [], []
        self.pace, self.resting = pace, False
        self._choose = choose
        self.task = asyncio.create_task(self._play(token, match_id, servers, options))

    @property
    def state(self):
        return self.states[-1] if self.states else {"seq": 0, "phase": None, "result": None}

    async def _play(self, token, match_id, servers, options):
        for server in itertools.cycle(servers):
            with suppress(OSError, WebSocketException):
                async with socket(server, match_id, token, **options) as connection:
                    try:
                        return await self._sit(connection)
                    except ConnectionClosed:
                        self.close_codes.append(connection.close_code)
            await asyncio.sleep(0.1)
        return None

    async def _sit(self, connection):
        legal, move_at = [], time.monotonic() + self.pace
        while not self.state["result"]:
            try:
                async with asyncio.timeout(move_at - time.monotonic()):
                    message = json.loads(await connection.recv())
            except TimeoutError:
                move_at = time.monotonic() + self.pace
                if legal and not self.resting:
                    await connection.send(json.dumps(self._choose(legal)))
                continue
            if message["type"] == "state":
                self.states.append(message)
                legal = message["legal"]
            else:
                self.refusals.append(message["error"])


def audit(server, match_id, bots):
    """Asserts that the finished match verifies, and that its log holds everything shown. Returns its events."""
    status, fields = fetch_when_free(f"{server.url}/matches/{match_id}/record.json")
    assert status == 200
    record = verify(from_dict(fields, find_game))
    states = {entry.seq: state for entry, state in record.steps()}
    for shown in itertools.chain.from_iterable(bot.states for bot in bots):
        if shown["seq"]:
            state, game = states[shown["seq"]], record.game
            view = state.board and game.visibility.api_view(game.visibility.view(state.board, shown["seat"]))
            assert shown["view"] == json.loads(msgspec.json.encode(view)), f"event {shown['seq']} of {match_id}"
    for bot in bots:
        seqs = [shown["seq"] for shown in bot.states]
        assert seqs == sorted(seqs), f"{match_id} went backwards"
    return fields["events"]
