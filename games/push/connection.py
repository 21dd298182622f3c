"""The sending side of an accepted WebSocket: an outbox, pings, and dropping a peer that is dead or does not read."""

import asyncio
import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Collection
from enum import IntEnum
from typing import Any

EXTENSION = "cardgames.websocket"
"""The ASGI extension of `serve`: `websocket.ping` and `websocket.pong` messages with `bytes`, and any close code."""

MAX_BACKLOG = 1024 * 1024
SAMPLES = 10
# The first few pings come quickly, so that the round trip is known before the cards turn over.
QUICK_SAMPLES = 3
QUICK_INTERVAL = 0.2


class Close(IntEnum):
    RESTARTING = 1012
    TRY_AGAIN_LATER = 1013
    RELOAD = 4001
    """Who this is, or what they may do, has changed."""
    FORBIDDEN = 4003
    NOT_FOUND = 4004
    OVER_LIMIT = 4008


def low_percentile(samples: Collection[float]) -> float:
    """The fifth of samples that were quickest show the distance; the slower ones show queues, or stalling."""
    return sorted(samples)[len(samples) // 5]


class Connection:
    """Nothing here waits, so a slow reader holds up nobody else."""

    def __init__(self, scope: Any, send: Callable[[Any], Awaitable[None]]) -> None:
        self._send = send
        self._extended = EXTENSION in (scope.get("extensions") or {})
        self._outbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._backlog = 0
        self._sender = asyncio.create_task(self._send_in_order())
        self._samples: deque[float] = deque(maxlen=SAMPLES)
        self._awaited: bytes | None = None
        self._pinged_at = 0.0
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

    def stop(self) -> None:
        self._sender.cancel()
        if self._timer:
            self._timer.cancel()

    def keep_pinging(self, interval: float, patience: float) -> None:
        """Drops a peer that has not answered after `patience` seconds. Another server has its own pings for that."""
        if not self._extended:
            return
        loop = asyncio.get_running_loop()
        if self._awaited is None:
            # Unguessable, so that no pong can be sent before its ping has arrived.
            self._awaited, self._pinged_at = secrets.token_bytes(8), loop.time()
            self._outbox.put_nowait({"type": "websocket.ping", "bytes": self._awaited})
        elif loop.time() - self._pinged_at > patience:
            self._drop()
            return
        wait = QUICK_INTERVAL if len(self._samples) < QUICK_SAMPLES - 1 else interval
        # On the tenth of a second, so that many sockets share one waking of the process.
        self._timer = loop.call_at(round(loop.time() + wait, 1), self.keep_pinging, interval, patience)

    def pong(self, payload: bytes) -> int | None:
        """The round trip in milliseconds, if this answers our ping and enough have been answered to tell."""
        if payload != self._awaited:
            return None
        self._awaited = None
        self._samples.append(asyncio.get_running_loop().time() - self._pinged_at)
        return round(low_percentile(self._samples) * 1000) if len(self._samples) >= QUICK_SAMPLES else None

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
            try:
                await self._send(message)
            except Exception:
                # Each server has its own for a peer that has gone. After any other, the socket must not stay mute.
                self._outbox, self._backlog = asyncio.Queue(), 0
                self.close(Close.TRY_AGAIN_LATER)
            if message["type"] == "websocket.close":
                return
