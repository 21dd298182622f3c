"""Everybody but the timed tables. It is a process of its own at low priority, so that its work delays no timing."""

import asyncio
import itertools
import json
import os
import sys
from contextlib import asynccontextmanager, suppress

from websockets.exceptions import ConnectionClosed

from tests.bench.load.evening import markup
from tests.bench.load.evening.browser import Browser, Trouble, Visitors
from tests.bench.load.evening.people import Tables, log_in, open_login, play_match
from tests.bench.load.evening.tab import Tab
from tests.support.server import ROOT

# Seconds that a reader spends on a page.
READS_FOR = 4
CLASSROOM = "127.0.250.1"


@asynccontextmanager
async def crowd_process(**arguments):
    """Gives a function that calls a method of the `Crowd` in there."""
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE, "limit": 2**24}
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", __name__, cwd=ROOT, **pipes)

    async def call(method, **arguments):
        process.stdin.write(json.dumps([method, arguments]).encode() + b"\n")
        if not (answer := await process.stdout.readline()):
            raise Trouble(f"the crowd failed at {method}")
        return json.loads(answer)

    try:
        process.stdin.write(json.dumps(arguments).encode() + b"\n")
        yield call
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


class Crowd:
    def __init__(self, port, pages, haste, mix):
        self.visitors, self.mix = Visitors(port, pages, haste), mix
        self.tables = Tables(self.visitors)
        self.addresses = (f"127.0.{100 + n // 250}.{1 + n % 250}" for n in itertools.count())
        self.readers, self.reading, self.waits = [], None, []
        self.pupils, self.replays_by_tab = {}, {}

    def _tab(self, role, login=None, address=None):
        return Tab(Browser(self.visitors, role, address or next(self.addresses), login))

    def _repeat(self, work, *arguments):
        async def again_and_again():
            await self.visitors.think(0, 3)
            while True:
                try:
                    await work(*arguments)
                except (Trouble, OSError) as trouble:
                    self.visitors.fail(trouble)
                    await asyncio.sleep(1)

        self.visitors.start(again_and_again())

    async def report(self):
        """The waits are those since the last report."""
        waits, self.waits = self.waits, []
        return {"counts": self.visitors.counts, "kinds": list(self.visitors.kinds), "page_waits": waits}

    async def add_readers(self, logins):
        """Each has been here before, so their caches are warm."""
        for login in logins:
            self.readers.append(tab := self._tab("reader", login))
            for page in self.visitors.pages["reader"].values():
                await asyncio.gather(*map(tab.browser.load_file, page["files"]))

    async def start_reading(self):
        self.reading = self.reading or self.visitors.start(self._read())

    async def read_pages(self, count):
        """Waits until so many have been read since the last report."""
        async with asyncio.timeout(120):
            while len(self.waits) < count:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def stop_reading(self):
        self.reading.cancel()
        self.reading = None
        await asyncio.sleep(0.5)
        for tab in self.readers:
            tab.close()

    async def _read(self):
        """Evenly spaced, however long a page takes."""

        async def read(tab, url):
            self.waits.append(await tab.go(url))

        for number in itertools.count():
            self.visitors.start(read(self.readers[number % len(self.readers)], self.mix[number % len(self.mix)]))
            await asyncio.sleep(READS_FOR / len(self.readers) / self.visitors.haste)

    async def add_others(self, watchers, racers, entrants, tournament):
        for _ in range(watchers):
            self._repeat(self._watch, self._tab("watcher"))
        for login in racers:
            self._repeat(self._race, self._tab("racer", login))
        await asyncio.gather(*(self._enter(self._tab("reader", login), tournament) for login in entrants))

    async def _enter(self, tab, tournament):
        await tab.go(tournament)
        await tab.submit(f' action="{tournament}join/"')
        self._repeat(self._compete, tab, tournament)

    async def _watch(self, tab):
        await tab.go("/")
        await self.visitors.think(1, 3)
        await tab.go("/tables/playing/")
        await self.visitors.think(1, 2)
        if links := list(markup.having(tab.html, ' href="/matches/')):
            await tab.go(self.visitors.luck.choice(links).attributes["href"])
            self.visitors.counts["matches_watched"] += 1
            await tab.until(lambda: tab.find(' data-phase="ended"'), patience=300)
            await self.visitors.think(2, 4)

    async def _race(self, tab):
        """Lays the strip that the page suggests, and draws at every edge."""
        await tab.go("/")
        await tab.submit(' action="/play/dash/bot/"', level=5)
        await tab.loading
        await tab.table_socket.send('{"type": "ready", "nonce": ""}')
        answered = None

        def news():
            choice = tab.find(" data-may=")
            return tab.find(' data-phase="ended"') or (choice and choice.attributes != answered and choice)

        while "data-may" in (answered := (await tab.until(news)).attributes):
            await self.visitors.think(1, 3)
            if answered["data-may"] == "edge":
                move = {"type": "edge", "turn": int(answered["data-turn"]), "kind": "draw"}
            else:
                move = {"type": "set_strip", "cards": answered["data-suggestion"].split()}
            await tab.table_socket.send(json.dumps(move))
            self.visitors.counts["dash_moves"] += 1
        await self.visitors.think(2, 4)

    async def _compete(self, tab, tournament):
        if tab.url != tournament:
            await tab.go(tournament)
        call = await tab.until(lambda: tab.find(' id="to-called"'), patience=600)
        await tab.go(call.attributes["href"])
        seat = await play_match(tab, self.tables)
        self.visitors.counts["tournament_matches"] += seat
        await self.visitors.think(5, 5)

    async def prepare_logins(self, names):
        self.pupils = {name: self._tab("player", address=CLASSROOM) for name in names}
        for tab in self.pupils.values():
            await open_login(tab)

    async def logins(self):
        async def log_in_after(seconds, name, tab):
            await asyncio.sleep(seconds)
            await log_in(tab, name)
            self.visitors.counts["class_logins"] += 1

        pupils = enumerate(self.pupils.items())
        await asyncio.gather(*(log_in_after(number / len(self.pupils), *pupil) for number, pupil in pupils))

    async def prepare_replays(self, urls):
        for tab in self.pupils.values():
            tab.close()
        self.replays_by_tab = {self._tab("long replay"): url for url in urls}

    async def replays(self):
        async def open_replay(tab, url):
            await tab.go(url)
            await tab.loading
            self.visitors.counts["long_replays"] += 1

        await asyncio.gather(*itertools.starmap(open_replay, self.replays_by_tab.items()))

    async def arriving(self, url, login, count):
        """The spectators share one copy of the page, and each opens its sockets."""
        for tab in self.replays_by_tab:
            tab.close()
        self.host, sample, self.spectators = self._tab("player", login), self._tab("watcher"), []
        await self.host.go(url)
        await sample.go(url)
        sample.close()
        turns = asyncio.Semaphore(16)

        async def sit_down(browser):
            async with turns:
                for address in sample.socket_urls():
                    self.spectators.append(socket := await browser.connect(address))
                    self.visitors.start(discard(socket))

        await asyncio.gather(*(sit_down(self._tab("watcher").browser) for _ in range(count)))
        await self.host.until(lambda: self._spectators_shown() == f"{count} watching")

    async def leaving(self):
        """Over when the player at that table has been told."""
        await asyncio.gather(*(socket.close(1001) for socket in self.spectators))
        await self.host.until(lambda: not self._spectators_shown())
        self.visitors.counts["spectators_left"] += sum(s.request.path.startswith("/matches/") for s in self.spectators)

    def _spectators_shown(self):
        return self.host.html[self.host.find(' id="spectators"').inner].strip()


async def discard(socket):
    with suppress(ConnectionClosed):
        while True:
            await socket.recv(decode=False)


async def serve():
    async def next_line():
        return await asyncio.to_thread(sys.stdin.readline)

    crowd = Crowd(**json.loads(await next_line()))
    while line := await next_line():
        method, arguments = json.loads(line)
        print(json.dumps(await getattr(crowd, method)(**arguments)), flush=True)


if __name__ == "__main__":
    os.nice(5)
    asyncio.run(serve())
