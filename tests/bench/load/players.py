"""One seat's socket to each kind of server. Each knows only what that socket has been sent."""

import asyncio
import json
import re
import time

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from games.rules.speed.fit import fits


class Player:
    def __init__(self, seat):
        self.seat = seat
        self.hand, self.tops, self.reserve = [], [], 0
        self.playing = self.ended = False
        self.refusals = 0
        self.shown = None
        """A future that gets the time at which the next move is shown here."""

    async def open(self, url, **options):
        self.socket = await connect(url, compression=None, ping_interval=None, proxy=None, open_timeout=120, **options)
        self.reader = asyncio.create_task(self._read())
        return self

    async def close(self):
        self.reader.cancel()
        self.socket.transport.abort()

    def choose(self):
        """A play if there is one, or else a draw, or else None."""
        if not self.playing or self.ended:
            return None
        for card in self.hand:
            for pile, top in enumerate(self.tops):
                if fits(card, top, True):
                    return {"type": "play", "pile": pile, "cards": [card], "onto": top}
        return {"type": "draw"} if len(self.hand) < 5 and self.reserve else None

    async def send(self, move):
        await self.socket.send(json.dumps(move))

    async def _read(self):
        try:
            async for frame in self.socket:
                at = time.perf_counter()
                if await self.read(frame) and self.shown and not self.shown.done():
                    self.shown.set_result(at)
        except ConnectionClosed:
            self.ended = True


class BrowserPlayer(Player):
    """Reads the HTML that a browser gets."""

    REGION = re.compile(r'<div id="([\w-]+)" hx-swap-oob="innerHTML">(.*?)(?=<div id="[\w-]+" hx-swap-oob|$)', re.S)
    VALUE = re.compile(r'data-(?:card|size|phase)="(\w+)"')

    def __init__(self, seat):
        super().__init__(seat)
        self.regions = {}

    async def read(self, frame):
        return self.take_in(frame)

    def take_in(self, frame):
        """True if it shows a move."""
        for name, html in self.REGION.findall(frame):
            self.regions[name] = (found := self.VALUE.search(html)) and found[1]
        shown = self.regions.get
        self.hand = [card for slot in range(5) if (card := shown(f"hand-{self.seat}-{slot}"))]
        self.tops, self.reserve = [shown("pile-0"), shown("pile-1")], int(shown(f"reserve-{self.seat}") or 0)
        self.playing, self.ended = shown("status") == "playing", shown("status") == "ended"
        self.refusals += "data-error=" in frame
        return 'data-cue="played"' in frame or 'data-cue="drew"' in frame


class Spectator(Player):
    async def read(self, frame):
        return False


class RelayPlayer(Player):
    def __init__(self, seat):
        super().__init__(seat)
        self.playing, self.hand, self.tops = True, ["7H"], ["6D"]

    async def read(self, frame):
        return True


class PeerPlayer(Player):
    """Speaks socket.io, as boardgame.io's client does."""

    def __init__(self, seat, match_id, credentials):
        super().__init__(seat)
        self.match_id, self.credentials, self.state_id = match_id, credentials, 0

    async def send(self, move):
        arguments = [move["pile"], move["cards"][0]] if move["type"] == "play" else []
        payload = {"type": move["type"], "args": arguments, "playerID": str(self.seat), "credentials": self.credentials}
        await self._emit(
            "update", {"type": "MAKE_MOVE", "payload": payload}, self.state_id, self.match_id, str(self.seat)
        )

    async def read(self, frame):
        if frame.startswith("0"):
            await self.socket.send("40/speed,")
        elif frame == "2":
            await self.socket.send("3")
        elif frame.startswith("40"):
            await self._emit("sync", self.match_id, str(self.seat), self.credentials, 2)
        elif frame.startswith(('42/speed,["sync"', '42/speed,["update"')):
            kind, _, state, *_ = json.loads(frame.removeprefix("42/speed,"))
            state = state["state"] if kind == "sync" else state
            self.hand, self.tops, self.reserve = (
                state["G"]["hand"],
                state["G"]["tops"],
                state["G"]["reserves"][self.seat],
            )
            self.state_id, self.playing, self.ended = state["_stateID"], True, "gameover" in state["ctx"]
            return kind == "update"
        return False

    async def _emit(self, *message):
        await self.socket.send("42/speed," + json.dumps(message))
