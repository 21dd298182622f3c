"""A simulated browser. What htmx would fetch it reads from each page, and the rest it takes from the recording."""

import asyncio
import random
import re
import sys
import traceback
from collections import Counter
from urllib.parse import urlsplit

from websockets.asyncio.client import connect

from tests.bench.load.evening.client import Client

ID = re.compile(r"(?<=^/matches/)\w{12}(?=/)|(?<=^/tournaments/)\w{12}(?=/)|(?<=^/players/)[^/]+")
PATIENCE = 90


def kind_of(url):
    return ID.sub("ID", urlsplit(url).path)


class Trouble(Exception):
    """The site did not do what its visitor was waiting for."""


class Visitors:
    """What the browsers of one process share."""

    def __init__(self, port, pages, haste):
        self.port, self.pages, self.haste, self.luck = port, pages, haste, random.Random(0)
        self.counts, self.kinds, self.tasks = Counter(), set(), set()

    def recorded(self, role, url):
        """What Chromium fetched and opened for such a page, if possible in the same role."""
        kind = kind_of(url)
        return next(pages[kind] for pages in (self.pages[role], *self.pages.values()) if kind in pages)

    async def think(self, least, most):
        await asyncio.sleep(self.luck.uniform(least, most) / self.haste)

    def start(self, work):
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def fail(self, error):
        self.counts["failures"] += 1
        if self.counts["failures"] <= 3:
            traceback.print_exception(error)

    async def stop(self):
        while self.tasks:
            for task in self.tasks:
                task.cancel()
            await asyncio.wait(self.tasks, timeout=1)

    def _finished(self, task):
        self.tasks.discard(task)
        if not task.cancelled() and task.exception():
            self.fail(task.exception())


class Browser:
    def __init__(self, visitors, role, address, login=None):
        self.visitors, self.role = visitors, role
        self.client = Client(visitors.port, address, {"sessionid": login} if login else {}, self._count)
        self.cached, self.requests = set(), 0

    async def load_file(self, url):
        if url not in self.cached:
            reply = await self.client.fetch(url)
            if re.search("max-age=[1-9]", reply.headers.get("cache-control", "")):
                self.cached.add(url)

    async def connect(self, url):
        self.visitors.kinds.add(f"SOCKET {kind_of(url)}")
        self.visitors.counts["sockets"] += 1
        return await connect(
            f"ws://127.0.0.1:{self.client.port}{url}",
            additional_headers=self.client.identity,
            local_addr=(self.client.address, 0),
            compression=None,
            ping_interval=None,
            proxy=None,
            max_size=None,
            open_timeout=PATIENCE,
        )

    def _count(self, method, url, status):
        self.requests += 1
        self.visitors.kinds.add(f"{method} {kind_of(url)}")
        self.visitors.counts["requests"] += 1
        if status >= 400:
            self.visitors.counts["answers_5xx" if status >= 500 else "answers_4xx"] += 1
            if (answer := f"{status} for {method} {kind_of(url)}") not in self.visitors.kinds:
                self.visitors.kinds.add(answer)
                print(answer, file=sys.stderr)
