"""Programs that play a tournament on real servers, through the bot API alone."""

import asyncio
import itertools
import json
import re
import time
from collections import defaultdict
from contextlib import suppress

from websockets.exceptions import WebSocketException

from tests.support import bots

ISSUE_TOKENS = """
from django.db import transaction
from games.api import tokens
with transaction.atomic():
    result = {name: tokens.issue(Player.objects.create(username=name, kind="bot")) for name in names}
"""


def new_tokens(server, names):
    return server.run(ISSUE_TOKENS, names=list(names))


def call(server, token, path, body=None):
    status, answer = bots.fetch_when_free(f"{server.url}/api/v1/{path}", token, body)
    assert status in (200, 201), (path, status, answer)
    return answer


def set_up(server, tokens, **terms):
    """The first of them makes it, and all join. Returns its ID."""
    terms = {"name": "Programs", "game": "speed", "format": "arena"} | terms
    made = call(server, tokens[0], "tournaments", terms)["id"]
    for token in tokens:
        call(server, token, f"tournaments/{made}/join", {})
    return made


class Program:
    """Plays whatever it finds under `playing` until it is cancelled. When one server fails it, it tries the next."""

    def __init__(self, token, servers, luck, *, pace=0.25, poll=1, resigns_after=None, keeps_states=False):
        """In seconds. `pace` and `poll` are averages, and `resigns_after` is a range, counted from the deal."""
        self.token, self.luck, self.pace, self.poll, self.resigns_after = token, luck, pace, poll, resigns_after
        self.says_ready, self.is_holding_up = True, False
        # For each match: when it got the first state, by the system clock, and the result that it was shown.
        self.arrived, self.results = {}, {}
        self.keeps_states, self.states = keeps_states, defaultdict(list)
        self.refused_calls = []
        self.task = asyncio.create_task(self._play(servers))

    async def _play(self, servers):
        for server in itertools.cycle(servers):
            with suppress(OSError, EOFError, WebSocketException):
                while True:
                    for match_id in await self._playing(server):
                        async with bots.socket(server, match_id, self.token, compression=None) as connection:
                            await self._sit(match_id, connection)
                    await asyncio.sleep(self.poll * self.luck.uniform(0.5, 1.5))
            await asyncio.sleep(0.2)

    async def _playing(self, server):
        """Not urllib, since 200 programs would need as many threads."""
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        try:
            head = f"GET /api/v1/matches HTTP/1.0\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.token}\r\n\r\n"
            writer.write(head.encode())
            head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        finally:
            writer.close()
        if head.split()[1:2] == [b"503"] and (wait := re.search(rb"(?i)retry-after: (\d+)", head)):
            await asyncio.sleep(int(wait[1]))
            return []
        if not body.endswith(b"}"):
            raise EOFError
        if "playing" not in (answer := json.loads(body)):
            self.refused_calls.append(answer["error"])
        return answer.get("playing", [])

    async def _hear(self, match_id, connection):
        message = json.loads(await connection.recv())
        if self.keeps_states and message["type"] == "state":
            self.states[match_id].append(message)
        return message

    async def _sit(self, match_id, connection):
        state = await self._hear(match_id, connection)
        self.arrived.setdefault(match_id, time.time())
        move_at = time.monotonic()
        moves_left = self.luck.uniform(*self.resigns_after) / self.pace if self.resigns_after else float("inf")
        while not state["result"]:
            try:
                async with asyncio.timeout(move_at - time.monotonic()):
                    message = await self._hear(match_id, connection)
                state = message if message["type"] == "state" else state
            except TimeoutError:
                move_at = time.monotonic() + self.pace * self.luck.uniform(0.5, 1.5)
                moves_left -= state["view"] is not None
                moves = [{"type": "resign"}] if moves_left < 0 else state["legal"]
                self.is_holding_up = not self.says_ready and any(move["type"] == "ready" for move in moves)
                if moves and not self.is_holding_up:
                    await connection.send(json.dumps(self.luck.choice(moves)))
        self.results[match_id] = state["result"]


async def stop(programs):
    """Raises whatever has stopped one of them before."""
    for program in programs:
        program.task.cancel()
    for program in programs:
        with suppress(asyncio.CancelledError):
            await program.task
