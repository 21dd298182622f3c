"""A real server is frozen in mid-race. With seed 5, the queen and the ace both fit the king, and not each other."""

import asyncio
import itertools
import json
import os
import signal
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.client import ClientConnection

from games.push.consumers import BURST, MESSAGES_A_SECOND
from tests.faults.conftest import UNDER_WAY
from tests.support import bots

pytestmark = pytest.mark.process


@asynccontextmanager
async def frozen(server, seconds):
    """What is sent inside waits in the kernel for that long."""
    server.process.send_signal(signal.SIGSTOP)
    try:
        os.waitpid(server.process.pid, os.WUNTRACED)  # noqa: ASYNC222
        yield
        await asyncio.sleep(seconds)
    finally:
        server.process.send_signal(signal.SIGCONT)


def play(card, pile, onto):
    return json.dumps({"type": "play", "pile": pile, "cards": [card], "onto": onto})


def logged(server, match_id, kind):
    return [event for event in server.events(match_id) if event["type"] == kind]


@pytest.mark.parametrize("seconds", [0.5, 2, 5])
async def test_a_freeze_costs_the_loser_of_a_race_nothing(lone, seconds):
    match = lone.run(UNDER_WAY, opponent="south", seed=5)
    async with (
        bots.socket(lone, match, lone.keys["north"]) as north,
        bots.socket(lone, match, lone.keys["south"]) as south,
    ):
        await bots.hear(north, '"playing"'), await bots.hear(south, '"playing"')
        await north.send(play("QH", 0, "KH"))
        await bots.hear(south, '"QH"')
        # No more than the limit allows in that time, but more than one burst.
        draws = BURST + int(seconds * MESSAGES_A_SECOND) - 5
        async with frozen(lone, seconds):
            for move in (play("AH", 0, "KH"), play("AH", 1, "5S"), *['{"type": "draw"}'] * draws):
                await south.send(move)
        errors = [json.loads(await bots.hear(south, '"refused"'))["error"] for _ in range(2 + draws)]
    assert errors == ["beaten", "misplay", *["illegal"] * draws]
    (misplayed,) = logged(lone, match, "misplayed")
    assert misplayed["waited"] >= seconds * 1000 - 5


class HoldsPongs(ClientConnection):
    """Its first three pongs wait in `held`."""

    def __init__(self, protocol, **options):
        super().__init__(protocol, **options)
        self.held, self.send_frame, count = asyncio.Queue(), protocol.send_frame, itertools.count()
        protocol.send_frame = lambda frame: (self.held.put_nowait if next(count) < 3 else self.send_frame)(frame)

    def release(self, frame):
        self.send_frame(frame)
        self.send_data()


async def test_freezes_are_not_logged_as_a_players_ping(lone):
    match = lone.run(UNDER_WAY, opponent="south", seed=5)
    async with bots.socket(lone, match, lone.keys["north"], create_connection=HoldsPongs) as north:
        for _ in range(3):
            pong = await asyncio.wait_for(north.held.get(), 30)
            async with frozen(lone, 0.5):
                north.release(pong)
        await bots.until(lambda: logged(lone, match, "pinged"), every=0.2)
    assert logged(lone, match, "pinged")[0]["ms"] < 500
