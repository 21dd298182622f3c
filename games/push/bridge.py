"""Carries topics between processes through the Channels layer. It may drop messages, so nothing relies on it alone."""

import asyncio
import logging
import secrets
from collections import deque
from collections.abc import Callable
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

PROCESS = secrets.token_hex(6)
GROUP = "site"
SEND_WITHIN = 2.0
RETRY_AFTER = 1.0

# Bounded, so that an outage of the layer costs old messages rather than memory.
_outbox: deque[tuple[str, dict[str, Any]]] = deque(maxlen=10_000)
_wake_sender: Callable[[], object] | None = None


def is_shared() -> bool:
    """Whether other processes may be serving this site."""
    return bool(getattr(settings, "CHANNEL_LAYERS", None))


def send(topic: str, message: dict[str, Any]) -> None:
    """From any thread. In a server it never waits."""
    if _wake_sender:
        _outbox.append((topic, message))
        _wake_sender()
    elif is_shared():
        async_to_sync(_send)([(topic, message)])


async def run(deliver: Callable[[str, dict[str, Any]], None]) -> None:
    """The one listener and the one sender of this process."""
    global _wake_sender
    loop, waiting = asyncio.get_running_loop(), asyncio.Event()
    _wake_sender = lambda: loop.call_soon_threadsafe(waiting.set)  # noqa: E731
    listener = asyncio.create_task(_listen(deliver))
    try:
        while await waiting.wait():
            waiting.clear()
            await flush()
    finally:
        _wake_sender = None
        listener.cancel()


async def flush() -> None:
    if _outbox:
        await _send([_outbox.popleft() for _ in range(len(_outbox))])


async def _send(batch: list[tuple[str, dict[str, Any]]]) -> None:
    try:
        async with asyncio.timeout(SEND_WITHIN):
            await _layer().group_send(GROUP, {"type": "topics", "from": PROCESS, "batch": batch})
    except Exception as error:
        logger.warning("Could not reach the other processes: %r", error)


async def _listen(deliver: Callable[[str, dict[str, Any]], None]) -> None:
    channel = None
    while True:
        try:
            channel = channel or await _layer().new_channel()
            await _layer().group_add(GROUP, channel)
            while envelope := await _layer().receive(channel):
                if envelope["from"] != PROCESS:
                    for topic, message in envelope["batch"]:
                        deliver(topic, message)
        except Exception as error:
            logger.warning("Could not hear the other processes: %r", error)
            await asyncio.sleep(RETRY_AFTER)


def _layer() -> Any:
    return get_channel_layer()
