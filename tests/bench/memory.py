"""A real server's memory as thousands of matches pass through it. On Linux, run `python -m tests.bench.memory`."""

import argparse
import asyncio
import json
import tempfile

from websockets.asyncio.client import connect

from tests.bench.load.run import resident_kb
from tests.support import bots
from tests.support.server import Server

TABLES = 50
SAMPLES = 10
LONGEST_RUN = 30 * 60


def resident_mib(server):
    return round(resident_kb([server.process.pid]) / 1024, 1)


async def one_match(server, key, number):
    """A bot account against a built-in bot, with a browser watching. Most are cut short, to get through many."""
    terms = {"game": "dash" if number % 2 else "speed", "bot": "hard"}
    status = 503
    while status == 503:  # The server is driven flat out, so a request may wait too long for its turn to write.
        status, opened = await asyncio.to_thread(bots.fetch, f"{server.url}/api/v1/matches", key, terms)
    assert status == 201, opened
    page = f"ws://127.0.0.1:{server.port}/matches/{opened['id']}/socket/"
    watching = connect(page, origin=server.url, proxy=None, max_queue=None, open_timeout=60)
    async with watching, bots.socket(server, opened["id"], key) as line:
        state, moves, to_the_end = json.loads(await line.recv()), 0, number % 49 == 0
        if number % 21 == 1:
            return  # Left idle, and never finished.
        while not state["result"]:
            if moves == 2 and not to_the_end:
                await line.send('{"type": "resign"}')
            elif state["legal"]:
                moves += 1
                await line.send(json.dumps(state["legal"][0]))
            if (message := json.loads(await line.recv()))["type"] == "state":
                state = message
            else:
                await asyncio.sleep(0.1)


async def measure(server, matches):
    numbers, done, samples = iter(range(matches)), 0, {0: resident_mib(server)}

    async def table(key):
        nonlocal done
        for number in numbers:
            await one_match(server, key, number)
            done += 1
            if done % max(matches // SAMPLES, 1) == 0:
                samples[done] = resident_mib(server)
                print(f"{done:>6} matches {samples[done]:>7} MiB", flush=True)

    async with asyncio.timeout(LONGEST_RUN):
        await asyncio.gather(*(table(bots.token(server, f"north{number}")) for number in range(TABLES)))
    return samples


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=5_000)
    matches = parser.parse_args().matches
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        samples = asyncio.run(measure(server, matches))
        assert "Traceback" not in server.log, server.log[server.log.find("Traceback") :][:5_000]
    print(json.dumps({"resident_mib": samples}))


if __name__ == "__main__":
    main()
