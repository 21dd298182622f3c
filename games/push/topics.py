"""Named topics that sockets and tables follow. Delivery is direct within a process; `bridge` reaches the others."""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context
from functools import partial
from typing import Any, TypeAlias

from django.db import transaction

from games.push import bridge

logger = logging.getLogger(__name__)

Message: TypeAlias = dict[str, Any]
Follower: TypeAlias = Callable[[Message], None]

_followers: dict[str, dict[Follower, None]] = {}
_loop: asyncio.AbstractEventLoop | None = None


def follow(topic: str, follower: Follower) -> None:
    """Call on the event loop. The follower is called there too, and must not block."""
    global _loop
    _loop = asyncio.get_running_loop()
    _followers.setdefault(topic, {})[follower] = None


def unfollow(topic: str, follower: Follower) -> None:
    followers = _followers.get(topic, {})
    followers.pop(follower, None)
    if not followers:
        _followers.pop(topic, None)


def publish(topic: str, message: Message) -> None:
    """Tell every follower on the site, once the current transaction has committed. For synchronous code."""
    transaction.on_commit(partial(_publish_now, topic, message))


def publish_from_loop(topic: str, message: Message) -> None:
    """Tell every follower on the site at once. Call on the event loop."""
    deliver(topic, message)
    bridge.send(topic, message)


def deliver(topic: str, message: Message) -> None:
    """Tell this process's followers. Call on the event loop."""
    for follower in list(_followers.get(topic, ())):
        try:
            follower(message)
        except Exception:
            logger.exception("A follower of %s failed", topic)


def _publish_now(topic: str, message: Message) -> None:
    if _loop and not _loop.is_closed():
        # In a clean context: the caller's would tie the followers' database calls to this request's thread.
        _loop.call_soon_threadsafe(deliver, topic, message, context=Context())
    bridge.send(topic, message)
