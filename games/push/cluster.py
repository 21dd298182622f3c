"""Carries topics between processes through the Channels layer. It may drop messages, so nothing relies on it alone."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings

from games.push.holders import Holders
from games.push.messages import Changed, CloseSockets, EntriesStored, Message

logger = logging.getLogger(__name__)

GROUP = "site"
"""Every process listens to this group, and to one that has its own name."""
MISSED = "cluster:missed"
"""The topic on which a process hears that some messages never reached it."""

SEND_WITHIN = 2.0
# A process hears its own heartbeat come back, and so knows whether the layer works.
HEARTBEAT = 1.0
RECONNECT_AFTER = 3.0
# No table is left to a process that has been silent for this long.
SILENT_AFTER = 2.5
# An order to close sockets must not be lost: a suspended player would play on. It goes out with this many heartbeats.
REPEATS = 30


class Envelope(msgspec.Struct):
    sender: str
    messages: list[tuple[str, Message]]
    number: int = 0
    """Counts a server's envelopes to all, so that a gap shows. Those to one process, and a command's, have 0."""
    orders: dict[str, tuple[str, CloseSockets, float]] | None = None
    """By key, those being repeated, each with its topic and its age: two processes need not agree on the time."""


@dataclass
class _Order:
    topic: str
    message: CloseSockets
    given_at: float
    repeats: int = REPEATS


class Cluster:
    """This process's end: one sender and one listener. Until it runs, as on a site of one process, it does nothing."""

    def __init__(self, deliver: Callable[[str, Message], None]) -> None:
        self.process = secrets.token_hex(6)
        self.running = False
        self.holders = Holders(self.send_to)
        self._deliver = deliver
        # Bounded, so that an outage of the layer costs old messages rather than memory.
        self._outbox: deque[tuple[str, Message]] = deque(maxlen=10_000)
        self._addressed: deque[tuple[str, str, Message]] = deque(maxlen=10_000)
        self._waiting = asyncio.Event()
        self._listening = asyncio.Event()
        self._sent = 0
        self._echoed_at = self._started_at = time.monotonic()
        self._warned = False
        self._orders: dict[str, _Order] = {}
        self._orders_due = False
        # For each other process: the number of its last envelope, and the orders that it was repeating.
        self._others: dict[str, tuple[int, set[str]]] = {}
        self._heard_at: dict[str, float] = {}

    @property
    def is_down(self) -> bool:
        """Whether this process is cut off from the others just now."""
        return self.running and time.monotonic() - self._echoed_at >= HEARTBEAT * 1.5

    def living_holders(self, topic: str) -> list[str]:
        """The other processes that hold the match, and can be heard."""
        since = time.monotonic() - SILENT_AFTER
        return [process for process in self.holders.of(topic) if self._heard_at.get(process, since) > since]

    async def run(self) -> None:
        self.running = True
        self._echoed_at = self._started_at = time.monotonic()
        await asyncio.gather(self._listen(), self._send_when_waiting(), self._beat())

    def send(self, topic: str, message: Message) -> None:
        """To all other processes, but entries only to those that hold the match. On the event loop; it never waits."""
        if not self.running:
            return
        if isinstance(message, EntriesStored):
            self.holders.send(topic, message)
            return
        if isinstance(message, CloseSockets):
            self._orders[secrets.token_hex(6)] = _Order(topic, message, time.monotonic())
            self._orders_due = True
        else:
            self._outbox.append((topic, message))
        self._waiting.set()

    def send_to(self, process: str, topic: str, message: Message) -> None:
        self._addressed.append((process, topic, message))
        self._waiting.set()

    async def flush(self) -> None:
        envelopes: dict[str, Envelope] = {}
        while self._addressed:
            process, topic, message = self._addressed.popleft()
            envelopes.setdefault(process, Envelope(self.process, [])).messages.append((topic, message))
        # Last, so that a whole roster arrives before the changes that followed it.
        if self._outbox or self._orders_due:
            envelopes[GROUP] = self._envelope_to_all()
        try:
            await _send(envelopes)
        except Exception as error:
            self._warn(error)

    def receive(self, envelope: Envelope) -> None:
        if envelope.sender == self.process:
            if self._warned:
                logger.info("Redis is back")
            self._echoed_at, self._warned = time.monotonic(), False
            return
        for topic, message in envelope.messages:
            self._deliver(topic, message)
        if number := envelope.number:
            self._heard_at[envelope.sender] = time.monotonic()
            last, obeyed = self._others.get(envelope.sender, (number - 1, set()))
            self._others[envelope.sender] = number, obeyed if envelope.orders is None else set(envelope.orders)
            for key, (topic, order, age) in (envelope.orders or {}).items():
                if key not in obeyed and age < time.monotonic() - self._started_at:
                    self._deliver(topic, order)
            if number > last + 1:
                self._deliver(MISSED, Changed())

    def forget(self, process: str) -> None:
        self._others.pop(process, None)
        self._heard_at.pop(process, None)

    def _envelope_to_all(self) -> Envelope:
        self._sent += 1
        envelope = Envelope(self.process, [self._outbox.popleft() for _ in range(len(self._outbox))], self._sent)
        if self._orders_due:
            now, self._orders_due = time.monotonic(), False
            envelope.orders = {key: (o.topic, o.message, now - o.given_at) for key, o in self._orders.items()}
        return envelope

    async def _send_when_waiting(self) -> None:
        # Or the answers to our first message would be lost.
        await self._listening.wait()
        while await self._waiting.wait():
            self._waiting.clear()
            await self.flush()

    async def _beat(self) -> None:
        while True:
            self._orders_due = True
            self._waiting.set()
            await asyncio.sleep(HEARTBEAT)
            self.holders.forget_old_entries()
            if not self.is_down:
                for order in self._orders.values():
                    order.repeats -= 1
                self._orders = {key: order for key, order in self._orders.items() if order.repeats}

    async def _listen(self) -> None:
        layer = _layer()
        while True:
            try:
                async with asyncio.timeout(RECONNECT_AFTER) as deadline:
                    channel = await layer.new_channel()
                    await layer.group_add(self.process, channel)
                    await layer.group_add(GROUP, channel)
                    self._listening.set()
                    while received := await layer.receive(channel):
                        deadline.reschedule(asyncio.get_running_loop().time() + RECONNECT_AFTER)
                        self.receive(msgspec.msgpack.decode(received["envelope"], type=Envelope))
            except Exception as error:
                self._warn(error)
            # A connection can die without a word, so start again from nothing.
            with suppress(Exception):
                await layer.flush()
            await asyncio.sleep(HEARTBEAT / 2)

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            logger.warning("Cannot reach the other processes through Redis: %r", error)
        self._warned = True


def is_shared() -> bool:
    """Whether other processes may be serving this site."""
    return bool(settings.REDIS_URL)


def send_from_command(topic: str, message: Message) -> None:
    """To every process, since a command does not know which of them hold a match."""
    if is_shared():
        try:
            async_to_sync(_send)({GROUP: Envelope("command", [(topic, message)])})
        except Exception as error:
            logger.warning("Cannot reach the servers through Redis: %r", error)


async def _send(envelopes: dict[str, Envelope]) -> None:
    async with asyncio.timeout(SEND_WITHIN):
        for group, envelope in envelopes.items():
            await _layer().group_send(group, {"type": "topics", "envelope": msgspec.msgpack.encode(envelope)})


def _layer() -> Any:
    return get_channel_layer()
