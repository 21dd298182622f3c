import asyncio
import json
import re
import subprocess
import sys
from random import Random

import pytest

from games.rules import GAMES
from tests.support import bots, programs
from tests.support.docs import documented
from tests.support.server import faultless_server

pytestmark = pytest.mark.process


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with faultless_server(tmp_path_factory.mktemp("site")) as server:
        yield server


def apitoken(server):
    return server.command("apitoken", "robo", check=True).stdout.strip()


def test_the_bot_in_the_docs_plays_each_game_to_its_end(server):
    program = documented("bot-api.md", "python")
    environment = server.environment | {"TOKEN": (key := apitoken(server)), "no_proxy": "*"}
    runs = [
        subprocess.Popen([sys.executable, "-c", program, server.url, game], env=environment, stdout=subprocess.PIPE)
        for game in GAMES
    ]
    try:
        printed = [run.communicate(timeout=180)[0].decode() for run in runs]
    finally:
        for run in runs:
            run.kill()
    for text in printed:
        events = bots.audit(server, re.search(r"/matches/(\w+)/", text)[1], [])
        assert json.loads(text.rpartition("Result:")[2]).items() <= events[-1].items()
        assert events[-1]["reason"] not in ("timeout", "abandoned")
        assert not any(event.get("auto") for event in events)
    assert key not in server.log


async def test_the_bot_in_the_docs_joins_a_round_robin_and_plays_it_out(server):
    key, *rivals = programs.new_tokens(server, ["reader", "north", "south"]).values()
    made = programs.set_up(server, rivals, format="round_robin")
    command = [sys.executable, "-c", documented("bot-api.md", "python"), server.url, "join", made]
    environment = server.environment | {"TOKEN": key, "no_proxy": "*"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as run:  # noqa: ASYNC220
        try:
            await bots.until(lambda: programs.call(server, key, f"tournaments/{made}")["status"], every=0.2)
            programs.call(server, rivals[0], f"tournaments/{made}/start", {})
            others = [programs.Program(rival, [server], Random(1), resigns_after=(1, 1)) for rival in rivals]
            printed, _ = await asyncio.to_thread(run.communicate, timeout=120)
            await programs.stop(others)
        finally:
            run.kill()
    records = [bots.fetch(f"{address}record.json")[1] for address in re.findall(r"Watch at (\S+)", printed)]
    assert (run.returncode, [record["tournament"] for record in records]) == (0, [made] * 2)
    assert [record["players"][record["events"][-1]["winner"]]["name"] for record in records] == ["reader"] * 2


async def test_a_new_token_closes_the_sockets_of_the_old_one(server):
    key = bots.token(server, "robo")
    _, opened = bots.fetch(f"{server.url}/api/v1/matches", key, {"game": "speed"})
    async with bots.socket(server, opened["id"], key) as socket:
        await socket.recv()
        apitoken(server)
        await bots.until(lambda: socket.close_code)
    assert socket.close_code == 4003
