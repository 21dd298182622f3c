"""Carries topics between processes through the Channels layer. It may drop messages, so nothing relies on it alone."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from typing import Any, TypeAlias

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

Letter: TypeAlias = tuple[str, dict[str, Any]]
Deliver: TypeAlias = Callable[[str, dict[str, Any]], None]

PROCESS = secrets.token_hex(6)
GROUP = "site"
MISSED = "bridge:missed"
"""The topic on which a process hears that some messages never reached it."""

SEND_WITHIN = 2.0
# A process hears its own pulse come back, and so knows whether the layer works.
PULSE = 1.0
DEAF_AFTER = 3.0
# An order to close sockets must not be lost: a suspended player would play on. It goes out with this many pulses.
REPEATS = 30


class Bridge:
    """A server's end: one sender, and one listener."""

    def __init__(self, deliver: Deliver) -> None:
        self.loop = asyncio.get_running_loop()
        self._deliver = deliver
        # Bounded, so that an outage of the layer costs old messages rather than memory.
        self._outbox: deque[Letter] = deque(maxlen=10_000)
        self._waiting = asyncio.Event()
        self._listening = asyncio.Event()
        self._sent = 0
        self._echoed_at = self._started_at = time.monotonic()
        self._complained = False
        self._orders: dict[str, tuple[Letter, float]] = {}
        self._repeats: dict[str, int] = {}
        self._orders_due = False
        # For each other process: the number of its last envelope, and the orders that it was repeating.
        self._others: dict[str, tuple[int, set[str]]] = {}

    @property
    def works(self) -> bool:
        return time.monotonic() - self._echoed_at < PULSE * 1.5

    def post(self, topic: str, message: dict[str, Any]) -> None:
        if "close" in message:
            key = secrets.token_hex(6)
            self._orders[key], self._repeats[key] = ((topic, message), time.monotonic()), REPEATS
            self._orders_due = True
        else:
            self._outbox.append((topic, message))
        self._waiting.set()

    async def send_for_ever(self) -> None:
        # Or the answers to our first message would be lost.
        await self._listening.wait()
        while await self._waiting.wait():
            self._waiting.clear()
            await self.flush()

    async def flush(self) -> None:
        self._sent += 1
        batch = [self._outbox.popleft() for _ in range(len(self._outbox))]
        # With their ages, since two processes need not agree on the time.
        aged = ((key, (letter, time.monotonic() - given_at)) for key, (letter, given_at) in self._orders.items())
        orders, self._orders_due = dict(aged) if self._orders_due else None, False
        try:
            await _send({"number": self._sent, "batch": batch, "orders": orders})
        except Exception as error:
            self._complain(error)

    async def pulse_for_ever(self) -> None:
        while True:
            self._orders_due = True
            self._waiting.set()
            await asyncio.sleep(PULSE)
            for key in list(self._orders) if self.works else ():
                self._repeats[key] -= 1
                if not self._repeats[key]:
                    del self._orders[key], self._repeats[key]

    async def listen_for_ever(self) -> None:
        layer = _layer()
        while True:
            try:
                async with asyncio.timeout(DEAF_AFTER) as deadline:
                    channel = await layer.new_channel()
                    await layer.group_add(GROUP, channel)
                    self._listening.set()
                    while envelope := await layer.receive(channel):
                        deadline.reschedule(self.loop.time() + DEAF_AFTER)
                        self.open(envelope)
            except Exception as error:
                self._complain(error)
            # A connection can die without a word, so start again from nothing.
            with suppress(Exception):
                await layer.flush()
            await asyncio.sleep(PULSE / 2)

    def open(self, envelope: dict[str, Any]) -> None:
        sender = envelope["from"]
        if sender == PROCESS:
            if self._complained:
                logger.info("Redis is back")
            self._echoed_at, self._complained = time.monotonic(), False
            return
        for topic, message in envelope["batch"]:
            self._deliver(topic, message)
        # Commands send without a number.
        if number := envelope.get("number"):
            last, obeyed = self._others.get(sender, (number - 1, set()))
            orders = envelope["orders"]
            self._others[sender] = number, obeyed if orders is None else set(orders)
            for key, (letter, age) in (orders or {}).items():
                if key not in obeyed and age < time.monotonic() - self._started_at:
                    self._deliver(*letter)
            if number > last + 1:
                self._deliver(MISSED, {})

    def forget(self, process: str) -> None:
        self._others.pop(process, None)

    def _complain(self, error: Exception) -> None:
        if not self._complained:
            logger.warning("Cannot reach the other processes through Redis: %r", error)
        self._complained = True


_bridge: Bridge | None = None


def is_shared() -> bool:
    """Whether other processes may be serving this site."""
    return bool(settings.REDIS_URL)


def is_down() -> bool:
    """Whether this process is cut off from the others just now."""
    return _bridge is not None and not _bridge.works


def send(topic: str, message: dict[str, Any]) -> None:
    """From any thread. In a server it never waits."""
    if _bridge:
        _bridge.loop.call_soon_threadsafe(_bridge.post, topic, message, context=Context())
    elif is_shared():
        try:
            async_to_sync(_send)({"batch": [(topic, message)]})
        except Exception as error:
            logger.warning("Cannot reach the servers through Redis: %r", error)


async def run(deliver: Deliver) -> None:
    global _bridge
    _bridge = Bridge(deliver)
    await asyncio.gather(_bridge.listen_for_ever(), _bridge.send_for_ever(), _bridge.pulse_for_ever())


async def flush() -> None:
    if _bridge:
        await asyncio.sleep(0)  # What was sent just now is still on its way to the outbox.
        await _bridge.flush()


def forget(process: str) -> None:
    if _bridge:
        _bridge.forget(process)


async def _send(envelope: dict[str, Any]) -> None:
    async with asyncio.timeout(SEND_WITHIN):
        await _layer().group_send(GROUP, {"type": "topics", "from": PROCESS, **envelope})


def _layer() -> Any:
    return get_channel_layer()
