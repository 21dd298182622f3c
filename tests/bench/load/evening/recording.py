"""What a real Chromium asks of the server at each step of a visit. A proxy notes it, so the cache's answers are not."""

import asyncio
import random
import re
import shutil
import time
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from playwright.async_api import async_playwright

from tests.bench.load.evening.browser import kind_of
from tests.bench.load.run import play
from tests.browser.engines import BROWSERS, QUIET
from tests.support.server import PASSWORD

REQUEST = re.compile(rb"(GET|POST|HEAD) (\S+) HTTP/1\.1\r\n")
# Drawing is most of a recording's time, and asks nothing of the server.
LIGHT = {"viewport": {"width": 800, "height": 600}, "reduced_motion": "reduce"}
# A step is over when its page has asked for nothing for so long.
SETTLED_AFTER = 0.7


class Request(NamedTuple):
    step: str
    method: str
    url: str
    maker: str
    """`document`, `htmx`, or the list of a page that it belongs in: `sockets`, `fetches` or `files`."""


class Recorder:
    """One browser behind a proxy of its own."""

    def __init__(self, port):
        self.port, self.step, self.requests = port, "", []
        self.unanswered, self.has_socket, self.heard_at = set(), False, 0

    async def open(self, stack, chromium, login=None):
        proxy = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        stack.callback(proxy.close)
        url = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        self.context = await stack.enter_async_context(await chromium.new_context(base_url=url, **LIGHT))
        self.context.set_default_timeout(90_000)
        if login:
            await self.context.add_cookies([{"name": "sessionid", "value": login, "url": url}])
        self.page = await self.context.new_page()
        return self

    async def do(self, step, action):
        self.step = step
        await action
        self.heard_at = time.monotonic()
        await self.settle()

    async def finish(self, visit):
        await visit
        await self.page.close()

    async def settle(self):
        """Every page opens a socket, once its scripts run."""
        async with asyncio.timeout(90):
            while self.unanswered or not self.has_socket or time.monotonic() < self.heard_at + SETTLED_AFTER:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def _connect(self, reader, writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self.port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._pass_on(reader, server_writer, writer), self._pass_on(server_reader, writer, writer)
            )

    async def _pass_on(self, reader, writer, browser):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                if line := REQUEST.match(data):
                    self.requests.append(
                        Request(self.step, line[1].decode(), line[2].decode(), maker := maker_of(data.lower()))
                    )
                    self.has_socket = maker == "sockets" or (self.has_socket and maker != "document")
                    self.unanswered.add(browser)
                elif data.startswith(b"HTTP/1.1 "):
                    self.unanswered.discard(browser)
                    self.heard_at = time.monotonic()
                writer.write(data)
        self.unanswered.discard(browser)
        writer.close()


def maker_of(head):
    marks = {
        b"upgrade: websocket": "sockets",
        b"hx-request: true": "htmx",
        b"sec-fetch-dest: document": "document",
        b"sec-fetch-dest: empty": "fetches",
    }
    return next((maker for mark, maker in marks.items() if mark in head), "files")


async def record(site, cast):
    """Returns each role's recorders."""
    async with AsyncExitStack() as stack:
        playwright = await stack.enter_async_context(async_playwright())
        path = next(filter(None, map(shutil.which, BROWSERS)), None)
        chromium = await stack.enter_async_context(await playwright.chromium.launch(executable_path=path, args=QUIET))

        def browser(login=None):
            return Recorder(site.servers[0].port).open(stack, chromium, login)

        players, watcher = [await browser(), await browser()], await browser()
        reader, racer, scholar = await browser(cast["logins"][0]), await browser(cast["logins"][1]), await browser()
        await asyncio.gather(
            _play_twice(site, players, cast["names"], watcher),
            reader.finish(_browse(reader, cast["pages"])),
            racer.finish(_race(racer)),
            scholar.finish(scholar.do("long replay", _open_review(scholar.page, cast["long_replay"]))),
        )
    return {"player": players, "watcher": [watcher], "reader": [reader], "racer": [racer], "long replay": [scholar]}


async def _play_twice(site, players, names, watcher):
    async def both(step, action):
        await asyncio.gather(*(player.do(step, action(player.page)) for player in players))

    async def log_in(page):
        await page.goto("/accounts/login/")
        await page.fill("[name=username]", names[page is players[1].page])
        await page.fill("[name=password]", PASSWORD)
        await page.click("main form button.primary")
        await page.wait_for_selector("#people")

    async def get_ready(page):
        await page.wait_for_selector("#table[data-connection=open] [data-move=ready]")
        await page.click("[data-move=ready]")
        await page.wait_for_selector("[data-phase=playing]", state="attached")

    await both("arrive", lambda page: page.goto("/"))
    await both("log in", log_in)
    for player in players:
        await player.do("pair", player.page.click("form[action='/play/speed/pair/'] button"))
    await both("table", get_ready)

    # Moves cause no request, so they are made over sockets of their own, which is quicker than clicking.
    table = players[0].page.locator("#table")
    match_id, logins = await table.get_attribute("data-match"), [await _login_of(player) for player in players]
    seats = await site.sit([match_id, logins[:: -1 if await table.get_attribute("data-seat") == "1" else 1]])
    for player in players:
        player.step = "ending"
    await asyncio.gather(
        _browse(watcher, ["/", "/tables/playing/", f"/matches/{match_id}/"], "watch"),
        play(seats, asyncio.get_running_loop().time() + 300, [], random.Random(0), move_every=0),
    )
    for seat in seats:
        await seat.close()
    await both("ending", lambda page: page.wait_for_selector("#rematch"))
    review = await players[0].page.get_attribute("#to-review", "href")

    players[1].step = "rematch"
    await players[0].do("rematch", players[0].page.click("#rematch"))
    await players[1].page.wait_for_selector("#no-rematch")
    await players[1].do("rematch", players[1].page.click("#rematch"))
    await both("rematch", get_ready)

    await both("chat", lambda page: page.locator(".chat-phrases button").first.click())
    await players[1].page.close()
    await players[0].do("review", _open_review(players[0].page, review))


async def _login_of(player):
    return next(cookie["value"] for cookie in await player.context.cookies() if cookie["name"] == "sessionid")


async def _open_review(page, url):
    await page.goto(url)
    await page.wait_for_selector("#review:not([data-pending])", state="attached")


async def _browse(recorder, pages, step="browse"):
    for url in pages:
        await recorder.do(step, recorder.page.goto(url))


async def _race(racer):
    await racer.do("dash", racer.page.goto("/"))
    await racer.page.locator("form[action='/play/dash/bot/'] button[value='5']").first.click()
    await racer.do("dash", racer.page.wait_for_selector("[data-may=arrange]", state="attached"))
    await racer.page.click("#resign")
    await racer.do("dash", racer.page.click("[data-move=resign]"))


def pages_of(recorders):
    """For each kind of page: the files, the scripts' own fetches and the sockets that followed it."""
    pages = {}
    for recorder in recorders:
        for request in recorder.requests:
            if request.maker == "document":
                page = pages.setdefault(kind_of(request.url), {"files": {}, "fetches": {}, "sockets": {}})
            # A review is asked for only while the page says that it is pending.
            elif request.maker != "htmx" and not (kind := kind_of(request.url)).endswith("/review/"):
                page[request.maker].setdefault(kind, kind if request.maker == "sockets" else request.url)
    return {kind: {maker: list(urls.values()) for maker, urls in page.items()} for kind, page in pages.items()}


def name_of(request):
    return f"{'SOCKET' if request.maker == 'sockets' else request.method} {kind_of(request.url)}"


def steps_of(recorder):
    """For each step, what was asked for but static files, and how many of those."""
    steps = {}
    for request in recorder.requests:
        step = steps.setdefault(request.step, {"requests": [], "files": 0})
        if request.maker == "files":
            step["files"] += 1
        else:
            step["requests"].append(name_of(request))
    return steps


def cost_of_a_rematch(players):
    """From one match in play to the next in play, for whichever player needs more."""
    cycles = [[r for r in player.requests if r.step in ("ending", "rematch")] for player in players]
    return {
        "requests_a_rematch": max(sum(r.maker != "sockets" for r in cycle) for cycle in cycles),
        "sockets_a_rematch": max(sum(r.maker == "sockets" for r in cycle) for cycle in cycles),
    }
