"""Somebody who plays Speed in a simulated browser, and the timing of the moves between two such people."""

import asyncio
import itertools
import json
import secrets
import time

from tests.bench.load.evening.browser import Browser, Trouble
from tests.bench.load.evening.tab import Tab
from tests.bench.load.players import BrowserPlayer
from tests.support.server import PASSWORD

# Seconds between the moves of a match, on average. It then lasts about a minute.
MOVE_EVERY = 1.0
# After a match, one table in so many breaks up, one player in so many chats, and one in so many opens the review.
LEAVES, CHATS, REVIEWS = 10, 2, 5


class Tables:
    """Where the two sides of a match meet, since one sends a move and the other sees it."""

    def __init__(self, visitors):
        self.visitors, self.waiting, self.left, self.unanswered = visitors, {}, {}, set()
        self.delays = []
        """For each move: when it was sent, and the seconds until the opponent saw it."""
        self.requests_a_rematch, self.turns = [], itertools.count()
        self.is_evening = False
        """Until it is, people only play and rematch."""

    def sit(self, match_id, seat):
        other = self.waiting.pop(match_id, None)
        if other and other.seat != seat.seat:
            self.visitors.start(self._play(sorted((seat, other), key=lambda each: each.seat)))
        else:
            self.waiting[match_id] = seat

    def is_left(self, match_id):
        """Whether its players go home. Both get the same answer."""
        return self.left.setdefault(match_id, self.is_evening and len(self.left) % LEAVES == LEAVES - 1)

    async def _play(self, seats):
        while not any(seat.ended for seat in seats):
            await self.visitors.think(MOVE_EVERY * 0.5, MOVE_EVERY * 1.5)
            if choices := [(seat, move) for seat in seats if (move := seat.choose())]:
                mover, move = self.visitors.luck.choice(choices)
                for seat in seats:
                    seat.shown = asyncio.get_running_loop().create_future()
                mover.other = seats[1 - mover.seat]
                sent = time.perf_counter()
                await mover.send(move)
                self.unanswered.add(sent)
                if seen := await mover.other.shown:
                    self.delays.append((sent, seen - sent))
                self.unanswered.discard(sent)
                await mover.shown


class Seat(BrowserPlayer):
    def __init__(self, tab):
        super().__init__(int(tab.find(' id="table"').attributes["data-seat"]))
        self.tab, self.other = tab, None

    def hear(self, frame, at):
        if self.take_in(frame):
            self.show(at)
        elif "data-error=" in frame:
            self.tab.visitors.counts["refusals"] += 1
            for seat in filter(None, (self, self.other)):
                seat.show(None)
        elif self.ended:
            self.show(None)

    async def send(self, move):
        await self.tab.table_socket.send(json.dumps(move))

    def show(self, at):
        if self.shown and not self.shown.done():
            self.shown.set_result(at)


async def open_login(tab):
    for url in "/", "/accounts/login/":
        await tab.go(url)
        await tab.loading


async def log_in(tab, name):
    await tab.submit('<form method="post" class="form panel"', username=name, password=PASSWORD)
    if "sessionid" not in tab.browser.client.cookies:
        raise Trouble(f"{name} could not log in")
    await tab.loading
    tab.visitors.counts["logins"] += 1


async def play_match(tab, tables, on_start=lambda: None):
    """From the table's page to the end of its match. Returns the seat, whose sum over both counts it once."""
    seat = Seat(tab)
    tab.on_table_frame = seat.hear
    tables.sit(tab.id, seat)
    try:
        await tab.until(lambda: seat.regions)
        await tab.visitors.think(0.5, 1.5)
        if seat.regions["status"] == "waiting":
            await seat.send({"type": "ready", "nonce": secrets.token_hex(16)})
        await tab.until(lambda: seat.playing or seat.ended)
        on_start()
        await tab.until(lambda: seat.ended, patience=300)
    finally:
        seat.ended, tab.on_table_frame = True, None
        seat.show(None)
    return seat.seat


class Person:
    def __init__(self, tables, name, address, login=None):
        """With a `login` they come logged in, the first time."""
        self.tables, self.visitors, self.name, self.address, self.login = tables, tables.visitors, name, address, login
        self.has_played, self.requests_before = False, None

    async def spend_the_evening(self, delay):
        """Whoever leaves is replaced by a newcomer, with the same account and an empty cache."""
        await asyncio.sleep(delay)
        while True:
            tab = Tab(Browser(self.visitors, "player", self.address, self.login))
            try:
                await self._visit(tab)
            except (Trouble, OSError) as trouble:
                self.visitors.fail(trouble)
                await asyncio.sleep(1)
            finally:
                tab.close()
            self.login = None

    async def _visit(self, tab):
        if self.login:
            await tab.go("/")
            await tab.loading
        else:
            await open_login(tab)
            await log_in(tab, self.name)
        await tab.submit(' action="/play/speed/pair/"')
        await tab.until(lambda: tab.id)
        self.requests_before = None
        while True:
            seat = await play_match(tab, self.tables, lambda: self._count_requests(tab))
            self.visitors.counts["endings"] += seat
            await self.visitors.think(2, 4)
            if self.tables.is_evening:
                await self._linger(tab)
            if self.tables.is_left(tab.id):
                return
            await self._rematch(tab, offers=seat == 0)
            self.visitors.counts["rematches"] += seat

    def _count_requests(self, tab):
        if self.requests_before is not None and not self.tables.is_evening:
            self.tables.requests_a_rematch.append(tab.browser.requests - self.requests_before)
        self.requests_before = tab.browser.requests
        self.has_played = True

    async def _linger(self, tab):
        turn = next(self.tables.turns)
        if turn % CHATS == 0:
            url = tab.find(' id="chat-outbox"').attributes["data-url"]
            await tab.post(url, text="Good game", key=turn)
            self.visitors.counts["chat_lines"] += 1
        if turn % REVIEWS == 0:
            link = await tab.until(lambda: tab.find(' id="to-review"'))
            self.visitors.start(self._review(Tab(tab.browser), link.attributes["href"]))

    async def _review(self, tab, url):
        try:
            await tab.go(url)
            await tab.loading
            self.visitors.counts["reviews"] += 1
            await self.visitors.think(5, 15)
        finally:
            tab.leave()

    async def _rematch(self, tab, offers):
        def button():
            found = tab.find(' id="rematch"')
            return found and "hx-post" in found.attributes and (offers or tab.find(' id="no-rematch"')) and found

        ended = tab.id
        await tab.until(button)
        if not offers:
            await self.visitors.think(1, 2)
        await tab.press(await tab.until(button))
        await tab.until(lambda: tab.id != ended)
