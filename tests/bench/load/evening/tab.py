"""A page in a simulated browser. It follows its own htmx attributes, and what its sockets send."""

import asyncio
import json
import re
import secrets
import time
from html import escape
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets.exceptions import ConnectionClosed

from tests.bench.load.evening import markup, news
from tests.bench.load.evening.browser import ID, PATIENCE, Trouble, kind_of

# Seconds of silence after which a page asks whether its socket is alive.
QUIET_AT_A_TABLE, QUIET_ELSEWHERE = 2.5, 15


class Tab:
    def __init__(self, browser):
        self.browser, self.visitors = browser, browser.visitors
        self.url = self.html = ""
        self.tasks, self.sockets, self.busy, self.timers = set(), [], {}, {}
        self.changed = asyncio.Event()
        self.loading = self.table_socket = None
        self.is_leaving = self.is_pressing = False
        self.on_table_frame = None
        """Given each frame of the table's socket, and the time at which it came."""

    @property
    def id(self):
        return (found := ID.search(urlsplit(self.url).path)) and found[0]

    async def go(self, url, form=None):
        """Returns the seconds until the page had come. What it needs in turn is `loading`."""
        began = time.perf_counter()
        self.is_leaving = True
        try:
            reply = await self.browser.client.fetch(url, form)
        finally:
            self.is_leaving = False
        waited = time.perf_counter() - began
        if reply.status != 200:
            raise Trouble(f"{reply.url} answered {reply.status}")
        self.leave()
        self.url, self.html = reply.url, reply.text
        self.loading = self._start(self._load())
        self.changed.set()
        return waited

    def follow(self, url):
        """A script's order to go there. It is a task of this page, so the first of two cancels the other."""
        self.is_leaving = True
        return self._start(self.go(url))

    def leave(self):
        for task in self.tasks - {asyncio.current_task()}:
            task.cancel()
        for socket in self.sockets:
            self.visitors.start(socket.close(1001))
        self.tasks, self.sockets, self.busy, self.timers, self.table_socket = set(), [], {}, {}, None

    def close(self):
        self.leave()
        self.browser.client.close()

    def find(self, text):
        return markup.first(self.html, text)

    async def until(self, condition, patience=PATIENCE):
        """Waits for the page to meet it, and returns what it gave."""
        try:
            async with asyncio.timeout(patience):
                while not (outcome := condition()):
                    self.changed.clear()
                    await self.changed.wait()
        except TimeoutError:
            raise Trouble(f"waited in vain at {self.url}") from None
        return outcome

    async def submit(self, text, **typed):
        """Sends the form whose opening tag holds this text."""
        form = self.find(text)
        fields = markup.fields(self.html[form.inner]) | typed | {"page_view": secrets.token_hex(8)}
        await self.go(form.attributes.get("action", self.url), urlencode(fields))

    async def press(self, button):
        attributes = button.attributes
        values = {attributes["name"]: attributes["value"]} if "name" in attributes else {}
        self.is_pressing = True
        try:
            reply = await self.post(attributes["hx-post"], **values)
            left = await self._obey(reply)
            if not left and reply.status == 200 and (target := self.find(f' id="{attributes["hx-target"][1:]}"')):
                self._swap(target.inner, reply.text)
        finally:
            self.is_pressing = False
            self.changed.set()

    async def post(self, url, **values):
        return await self.browser.client.fetch(url, urlencode(values), self._htmx_headers())

    def socket_urls(self):
        follows = dict.fromkeys(each.attributes["data-follow"] for each in markup.having(self.html, ' data-follow="'))
        query = [("follow", topic) for topic in follows]
        if since := self.find(' id="page-socket"').attributes.get("data-since"):
            query.append(("since", since))
        return [
            kind.replace("ID", self.id) if "ID" in kind else f"{kind}?{urlencode(query)}"
            for kind in self.visitors.recorded(self.browser.role, self.url)["sockets"]
        ]

    def _start(self, work):
        task = self.visitors.start(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    async def _load(self):
        recorded = self.visitors.recorded(self.browser.role, self.url)
        await asyncio.gather(*map(self.browser.load_file, recorded["files"]))
        self._activate(self.html)
        await asyncio.gather(*map(self._open, self.socket_urls()), *map(self._fetch_as_script, recorded["fetches"]))
        if self.find(" data-pending"):
            await self._await_review()

    async def _fetch_as_script(self, recorded):
        """With this page's ID and query in place of the recorded ones."""
        path, query = kind_of(recorded).replace("ID", self.id or ""), dict(parse_qsl(urlsplit(recorded).query))
        named = re.search(rf'="{re.escape(path)}\?([^"]*)"', self.html)
        for own in urlsplit(self.url).query, named[1].replace("&amp;", "&") if named else "":
            query |= {name: value for name, value in parse_qsl(own) if name in query}
        await self.browser.client.fetch(f"{path}?{urlencode(query)}")

    async def _await_review(self):
        """As review.js does."""
        url = f"{self.find(' data-review=').attributes['data-review']}?{urlsplit(self.url).query}"
        await asyncio.sleep(wait := 0.3)
        while (await self.browser.client.fetch(url)).status in (202, 503):  # noqa: ASYNC110
            await asyncio.sleep(wait := min(wait * 1.5, 3))

    async def _open(self, url):
        socket = await self.browser.connect(url)
        self.sockets.append(socket)
        if is_table := url.startswith("/matches/"):
            self.table_socket = socket
        self._start(self._listen(socket, is_table))

    async def _listen(self, socket, is_table):
        try:
            while True:
                try:
                    async with asyncio.timeout(QUIET_AT_A_TABLE if is_table else QUIET_ELSEWHERE):
                        frame = await socket.recv()
                except TimeoutError:
                    await socket.send('{"type":"ping"}')
                    continue
                self._hear(frame, is_table, time.perf_counter())
        except ConnectionClosed:
            self.visitors.counts["sockets_lost"] += 1
            await asyncio.sleep(0.4)
            self.sockets.remove(socket)
            await self._open(socket.request.path.partition("since=")[0])

    def _hear(self, frame, is_table, at):
        if frame.startswith("{"):
            message = json.loads(frame)
            if message["type"] == "nudge" and not self.is_leaving:
                self._fire(f"pushed:{message['name']}", message.get("about"))
            elif message["type"] == "go" and message["url"] != urlsplit(self.url).path:
                self.follow(message["url"])
            return
        if is_table and self.on_table_frame:
            self.on_table_frame(frame, at)
        # Nearly all frames only move a card of Speed, which nothing here looks for in the page.
        if ('data-cue="played"' not in frame and 'data-cue="drew"' not in frame) or re.search(
            "data-(phase|may)", frame
        ):
            self._swap_by_id(frame, markup.top_level(frame))

    def _swap_by_id(self, html, elements):
        for element in elements:
            if target := self.find(f' id="{element.attributes.get("id")}"'):
                how = element.attributes.get("hx-swap-oob", "true")
                if how == "innerHTML":
                    self._swap(target.inner, html[element.inner])
                elif how in ("true", "outerHTML"):
                    self._swap(target.outer, html[element.outer])

    def _swap(self, part, new):
        self.html = markup.replace(self.html, part, new)
        self._activate(new)
        self.changed.set()

    def _triggers(self, html):
        """For each way in which an element fetches: the text that finds it again, the event, and the words after it."""
        for element in markup.having(html, ' hx-get="'):
            attributes = element.attributes
            key = f' id="{attributes["id"]}"' if "id" in attributes else f' hx-get="{escape(attributes["hx-get"])}"'
            for trigger in attributes.get("hx-trigger", "click").split(","):
                event, _, modifiers = trigger.strip().partition(" ")
                yield key, event, modifiers

    def _activate(self, html):
        for key, event, modifiers in self._triggers(html):
            if event == "load":
                self._refresh(key)
            elif event == "every":
                self._start(self._poll(key, seconds_in(modifiers)))

    def _fire(self, name, about):
        for key, event, modifiers in self._triggers(self.html):
            if event != name:
                continue
            timer = self.timers.get((key, modifiers))
            if about and key == ' id="aftermath"' and "data-match" in self.find(key).attributes:
                self._start(self._weigh(key, about))
            elif about and key == ' id="challenges"' and key not in self.busy:
                if not news.notices_ignore(self, self.find(key), about):
                    self._refresh(key)
            elif "delay:" in modifiers:
                if timer:
                    timer.cancel()
                self.timers[key, modifiers] = self._start(self._refresh_after(key, seconds_in(modifiers)))
            elif "throttle:" not in modifiers:
                self._refresh(key)
            elif not timer or timer.done():
                self.timers[key, modifiers] = self._start(asyncio.sleep(seconds_in(modifiers)))
                self._refresh(key)

    async def _weigh(self, key, about):
        await self.until(lambda: key not in self.busy and not self.is_pressing)
        if not self.is_leaving and not news.result_settles(self, self.find(key), about):
            self._refresh(key)

    async def _poll(self, key, seconds):
        while self.find(key):
            await self._refresh_after(key, seconds)

    async def _refresh_after(self, key, seconds):
        await asyncio.sleep(seconds)
        self._refresh(key)

    def _refresh(self, key):
        """As in htmx, an element has one request under way, and at most one more waiting."""
        if key not in self.busy:
            self._start(self._fetch_element(key, self.busy))
        self.busy[key] = True

    async def _fetch_element(self, key, busy):
        try:
            while busy[key] and (element := self.find(key)):
                busy[key], attributes = False, element.attributes
                url = attributes["hx-get"]
                url = urlsplit(self.url).path + url if url.startswith("?") else url
                if "hx-include" in attributes and (values := markup.fields(self.html[element.inner])):
                    url += "&?"["?" not in url] + urlencode(values)
                reply = await self.browser.client.fetch(url, headers=self._htmx_headers())
                if await self._obey(reply):
                    return
                # What is only selected from an answer, or not swapped in, holds nothing that fetches.
                is_swapped = reply.status == 200 and not {"hx-select", "hx-swap"} & attributes.keys()
                if is_swapped and (element := self.find(key)):
                    self._swap(element.inner, reply.text)
        finally:
            del busy[key]
            self.changed.set()

    async def _obey(self, reply):
        """True if the answer has led to another page."""
        if url := reply.headers.get("hx-redirect"):
            await asyncio.wait([self.follow(url)])
        elif reply.status == 200 and "hx-swap-oob" in (html := reply.text):
            self._swap_by_id(html, markup.having(html, " hx-swap-oob="))
        return bool(url)

    def _htmx_headers(self):
        client = self.browser.client
        page = f"http://127.0.0.1:{client.port}{self.url}"
        return {"HX-Request": "true", "HX-Current-URL": page, "X-CSRFToken": client.cookies.get("csrftoken", "")}


def seconds_in(modifiers):
    number, unit = re.search(r"(\d+)(m?s)\b", modifiers).groups()
    return int(number) / (1000 if unit == "ms" else 1)
