"""What ASGI leaves out of a WebSocket: messages with no task or queue, protocol pings, and dropping a dead peer."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable, Collection
from struct import pack
from typing import Any

SCOPE_KEY = "cardgames.link"
TEXT, PING = 0x1, 0x9
MAX_BACKLOG = 1024 * 1024
SAMPLES = 10
# The first few pings come quickly, so that the round trip is known before the cards turn over.
QUICK_SAMPLES = 3
QUICK_INTERVAL = 0.2


def low_percentile(samples: Collection[float]) -> float:
    """The fifth of samples that were quickest show the distance; the slower ones show queues, or stalling."""
    return sorted(samples)[len(samples) // 5]


def frame(opcode: int, payload: bytes) -> bytes:
    """One whole, unmasked frame, as RFC 6455 section 5.2 lays it out."""
    first, size = 0x80 | opcode, len(payload)
    if size < 126:
        return pack("!BB", first, size) + payload
    return (pack("!BBH", first, 126, size) if size < 2**16 else pack("!BBQ", first, 127, size)) + payload


def short_text(data: bytes) -> str | None:
    """The message, if this is exactly one small masked frame of ASCII text, as a move is.

    Autobahn reads everything else, and would spend a tenth of a move's cost on this.
    """
    size = len(data) - 6
    if not (0 < size < 126 and data[0] == 0x80 | TEXT and data[1] == 0x80 | size):
        return None
    mask = (data[2:6] * 32)[:size]
    payload = (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(size)
    return payload.decode() if payload.isascii() else None


class Link:
    """Wraps one of Daphne's WebSocket protocols. `cardgames serve` puts it in the scope."""

    def __init__(self, protocol: Any) -> None:
        self._protocol = protocol
        self._samples: deque[float] = deque(maxlen=SAMPLES)
        self._awaited: bytes | None = None
        self._pinged_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def send(self, text: str) -> None:
        self._write(TEXT, text.encode())

    def listen(self, heard: Callable[[str | bytes], None]) -> None:
        """Messages come straight here from now on, without waking the socket's task."""
        protocol, parse = self._protocol, self._protocol.dataReceived

        def receive(data: bytes) -> None:
            between_messages = not (protocol.data or protocol.current_frame or protocol.inside_message)
            if between_messages and protocol.state == protocol.STATE_OPEN and (text := short_text(data)):
                heard(text)
            else:
                parse(data)

        protocol.onMessage = lambda payload, is_binary: heard(payload if is_binary else payload.decode())
        protocol.dataReceived = receive

    def close(self, code: int) -> None:
        """Unlike an ASGI close, this may use the server's own codes, such as 1012."""
        if self._protocol.state == self._protocol.STATE_OPEN:
            self._protocol.sendCloseFrame(code=code)

    def keep_pinging(self, interval: float, patience: float, measured: Callable[[int], None]) -> None:
        """Hangs up on a peer that has not answered after `patience` seconds."""
        self._interval, self._patience, self._measured = interval, patience, measured
        self._protocol.onPong = self._pong
        self._ping()

    def stop_pinging(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
            del self._protocol.onPong, self._measured

    def _write(self, opcode: int, payload: bytes) -> None:
        protocol, transport = self._protocol, self._protocol.transport
        if protocol.state != protocol.STATE_OPEN:
            return
        # Twisted has no public way to ask how much it is holding back.
        backlog = len(transport.dataBuffer) + transport._tempDataLen
        if backlog > MAX_BACKLOG:
            protocol.dropConnection(abort=True)
            return
        data = frame(opcode, payload)
        # Twisted would first ask the system whether the socket is writable, which it nearly always is.
        # A failure is returned, not raised; it comes up again in Twisted's own attempt, which deals with it.
        if not backlog and isinstance(sent := transport.writeSomeData(data), int):
            data = data[sent:]
        if data:
            transport.write(data)

    def _ping(self) -> None:
        loop = asyncio.get_running_loop()
        if self._awaited is None:
            # Unguessable, so that no pong can be sent before its ping has arrived.
            self._awaited, self._pinged_at = secrets.token_bytes(8), loop.time()
            self._write(PING, self._awaited)
        elif loop.time() - self._pinged_at > self._patience:
            self._protocol.dropConnection(abort=True)
            return
        quick = len(self._samples) < QUICK_SAMPLES - 1
        # On the tenth of a second, so that many sockets share one waking of the process.
        self._timer = loop.call_at(round(loop.time() + (QUICK_INTERVAL if quick else self._interval), 1), self._ping)

    def _pong(self, payload: bytes) -> None:
        if payload != self._awaited:
            return
        self._awaited = None
        self._samples.append(asyncio.get_running_loop().time() - self._pinged_at)
        if len(self._samples) >= QUICK_SAMPLES:
            self._measured(round(low_percentile(self._samples) * 1000))
