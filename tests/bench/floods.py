"""What a server does with floods, under a cap of 2 GiB on its address space, while a class uses it.

    python -m tests.bench.floods [--only NAME ...]

Each flood has a new server, and prints counts: its own statuses, the class's, and the server's peaks.
The class is 30 pupils behind one address. Each loads the front page, opens its socket, fetches its fragments, and
comes back when a 503 says to.
"""

import argparse
import asyncio
import json
import tempfile
from collections import Counter
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import urlencode

from tests.support import bots, floods
from tests.support.floods import address, message
from tests.support.server import PASSWORD, faultless_server

LONGEST_FLOOD = 600
SCHOOL, PUPILS, RETRY_AFTER = "127.2.0.1", 30, 5
FRAGMENTS = ("/lobby/own/", "/lobby/notices/", "/static/css/site.css", "/healthz")
FORM = (
    f"Cookie: csrftoken={bots.CSRF}\r\nX-CSRFToken: {bots.CSRF}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
)


async def requests(path, server, sources, kept):
    return await floods.at_once(server, sources, message(path, headers="Accept-Encoding: gzip\r\n"))


async def logins(server, sources, kept):
    await asyncio.to_thread(server.run, "for name in names: log_in(name, key, {})", names=names(sources), key=PASSWORD)
    forms = (urlencode({"username": name, "password": PASSWORD}).encode() for name in names(sources))
    sent = zip(sources, (message("/accounts/login/", form, FORM) for form in forms), strict=True)
    return Counter(await asyncio.gather(*(floods.ask(server, *each) for each in sent)))


def names(sources):
    return [f"pupil{number}" for number in range(len(sources))]


async def sockets(server, sources, kept):
    return Counter(await asyncio.gather(*(floods.anonymous_socket(server, source, kept) for source in sources)))


async def trickles(start, server, sources, kept):
    """Each sends the start of a request, and then a byte a second until it is answered or cut off."""

    async def trickle(source):
        async with floods.line(server, source) as (reader, writer):
            writer.write(start)
            answer = asyncio.create_task(floods.status(reader))
            while not (await asyncio.wait([answer], timeout=1))[0]:
                if not writer.is_closing():
                    writer.write(b"a")
            return answer.result()

    return Counter(await asyncio.gather(*map(trickle, sources)))


def one(count):
    return [address(0)] * count


def many(count):
    return [address(number) for number in range(count)]


pages = partial(requests, "/")
slow_bodies = partial(trickles, message("/replays/import/", bytes(90_000), length=99_000))
FLOODS = {
    "pages_300_one": (pages, one(300)),
    "pages_300_many": (pages, many(300)),
    "pages_3000_one": (pages, one(3000)),
    "pages_3000_many": (pages, many(3000)),
    "logins_60_one": (logins, one(60)),
    "healthz_3000_many": (partial(requests, "/healthz"), many(3000)),
    "static_3000_many": (partial(requests, "/static/css/site.css"), many(3000)),
    "sockets_1500_one": (sockets, one(1500)),
    "sockets_3000_many": (sockets, many(3000)),
    "slow_headers_3000_one": (partial(trickles, b"GET / HTTP/1.1\r\nCookie: "), one(3000)),
    "slow_bodies_1500_one": (slow_bodies, one(1500)),
    "slow_bodies_3000_many": (slow_bodies, many(3000)),
}


async def pupil(server, seen, kept):
    async def load(path):
        while (status := await floods.ask(server, SCHOOL, message(path))) == 503:
            seen[status] += 1
            await asyncio.sleep(RETRY_AFTER)
        seen[status] += 1

    await load("/")
    seen[await floods.anonymous_socket(server, SCHOOL, kept)] += 1
    await asyncio.gather(*map(load, FRAGMENTS))


async def measure(server, flood, sources):
    await floods.ask(server, SCHOOL, message("/"))
    seen = Counter()
    async with asyncio.timeout(LONGEST_FLOOD), AsyncExitStack() as kept, floods.peaks(server) as most:
        flooding = asyncio.create_task(flood(server, sources, kept))
        await asyncio.wait([flooding], timeout=1)
        await asyncio.gather(*(pupil(server, seen, kept) for _ in range(PUPILS)))
        return {"flood": await flooding, "class": seen, "server": most}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--only", nargs="+", choices=FLOODS, default=list(FLOODS), metavar="NAME", help=" ".join(FLOODS)
    )
    floods.allow_many_files()
    for name in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as folder, faultless_server(folder) as server:
            floods.cap_memory(server)
            print(f"{name:<22}", json.dumps(asyncio.run(measure(server, *FLOODS[name]))), flush=True)


if __name__ == "__main__":
    main()
