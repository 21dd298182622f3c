"""The sending side of an accepted WebSocket: an outbox, pings, and dropping a peer that is dead or does not read."""

import asyncio
from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import Any

from games.push.pings import Pings
from games.push.stalls import Stalls

EXTENSION = "cardgames.websocket"
"""The ASGI extension of `serve`: `websocket.ping` and `.pong` with `bytes`, `websocket.urgent`, and any close code."""

MAX_BACKLOG = 1024 * 1024
QUICK_INTERVAL = 0.2


class Close(IntEnum):
    RESTARTING = 1012
    TRY_AGAIN_LATER = 1013
    RELOAD = 4001
    """Who this is, or what they may do, has changed."""
    FORBIDDEN = 4003
    NOT_FOUND = 4004
    OVER_LIMIT = 4008


class Connection:
    """Nothing here waits, so a slow reader holds up nobody else."""

    def __init__(self, scope: Any, send: Callable[[Any], Awaitable[None]], stalls: Stalls) -> None:
        self._send = send
        self._extended = EXTENSION in (scope.get("extensions") or {})
        self._outbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._backlog = 0
        self._sender: asyncio.Task[None] | None = asyncio.create_task(self._send_in_order())
        self._pings = Pings(stalls)
        self._timer: asyncio.TimerHandle | None = None

    def send(self, text: str) -> None:
        if self._backlog > MAX_BACKLOG:
            self._drop()
        else:
            self._backlog += len(text)
            self._outbox.put_nowait({"type": "websocket.send", "text": text})

    def close(self, code: int) -> None:
        """After what is waiting. Stock Daphne sends no code below 3000, so there 1013 goes as 4013."""
        self._outbox.put_nowait(
            {"type": "websocket.close", "code": int(code if self._extended or code >= 3000 else code + 3000)}
        )

    def put_first(self) -> None:
        """Has the server read this socket ahead of a crowd's."""
        if self._extended:
            self._outbox.put_nowait({"type": "websocket.urgent"})

    def stop(self) -> None:
        self._pings.stop()
        if self._sender:
            self._sender.cancel()
        if self._timer:
            self._timer.cancel()
        # A cancelled task refers back to this, and only a full collection of garbage would free the socket.
        self._sender = self._timer = None

    def keep_pinging(self, interval: float, patience: float) -> None:
        """Drops a peer that has not answered after `patience` seconds. Another server has its own pings for that."""
        if not self._extended:
            return
        loop = asyncio.get_running_loop()
        if self._pings.awaited is None:
            self._outbox.put_nowait({"type": "websocket.ping", "bytes": self._pings.begin()})
        elif self._pings.unanswered_for() > patience * 1000:
            self._drop()
            return
        wait = QUICK_INTERVAL if self._pings.hurried else interval
        # On the tenth of a second, so that many sockets share one waking of the process.
        self._timer = loop.call_at(round(loop.time() + wait, 1), self.keep_pinging, interval, patience)

    def pong(self, payload: bytes) -> int | None:
        return self._pings.pong(payload)

    def _drop(self) -> None:
        """Close ahead of what is waiting. The server cuts off a peer that does not answer that either."""
        self.stop()
        self._outbox, self._backlog = asyncio.Queue(), 0
        self.close(Close.TRY_AGAIN_LATER)
        self._sender = asyncio.create_task(self._send_in_order())

    async def _send_in_order(self) -> None:
        while True:
            message = await self._outbox.get()
            self._backlog -= len(message.get("text", ""))
            if message["type"] == "websocket.ping":
                self._pings.note_sent()
            try:
                await self._send(message)
            except Exception:
                # Each server has its own for a peer that has gone. After any other, the socket must not stay mute.
                self._outbox, self._backlog = asyncio.Queue(), 0
                self.close(Close.TRY_AGAIN_LATER)
            if message["type"] == "websocket.close":
                return
