"""Named topics that sockets and tables follow. Delivery is direct within a process; `cluster` reaches the others."""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context, ContextVar
from functools import partial
from typing import TypeAlias

from django.db import transaction

from games.push import cluster
from games.push.messages import Changed, Message
from games.push.recent import Recent

logger = logging.getLogger(__name__)

# More followers than this hear of changes together, after so many seconds for each of them.
CROWD = 10
WAIT_A_FOLLOWER = 0.004

Follower: TypeAlias = Callable[[Message], None]


class Topics:
    """Call everything but `publish_threadsafe` on the event loop."""

    def __init__(self, context: Context) -> None:
        self.cluster = cluster.Cluster(self.deliver)
        self.recent = Recent()
        self._context = context
        self._followers: dict[str, dict[Follower, None]] = {}
        self._changed: set[str] = set()
        self._loop: asyncio.AbstractEventLoop | None = None

    def follow(self, topic: str, follower: Follower) -> None:
        """The follower is called on the event loop, and must not block."""
        self._loop = asyncio.get_running_loop()
        self._followers.setdefault(topic, {})[follower] = None

    def unfollow(self, topic: str, follower: Follower) -> None:
        followers = self._followers.get(topic, {})
        followers.pop(follower, None)
        if not followers:
            self._followers.pop(topic, None)

    def followed(self, prefix: str) -> list[str]:
        return [topic for topic in self._followers if topic.startswith(prefix)]

    def deliver(self, topic: str, message: Message) -> None:
        """To this process's followers."""
        self.recent.note(topic, message)
        for follower in list(self._followers.get(topic, ())):
            try:
                follower(message)
            except Exception:
                logger.exception("A follower of %s failed", topic)

    def deliver_change(self, topic: str) -> None:
        """A crowd is told later and once. Telling all of them of each one who comes or goes would be quadratic."""
        followers = len(self._followers.get(topic, ()))
        if followers <= CROWD:
            self.deliver(topic, Changed())
        elif topic not in self._changed:
            self._changed.add(topic)
            asyncio.get_running_loop().call_later(followers * WAIT_A_FOLLOWER, self._tell_crowd, topic)

    def _tell_crowd(self, topic: str) -> None:
        self._changed.remove(topic)
        self.deliver(topic, Changed())

    def publish(self, topic: str, message: Message) -> None:
        """To the followers in every process."""
        self.deliver(topic, message)
        self.cluster.send(topic, message)

    def publish_threadsafe(self, topic: str, message: Message) -> None:
        if self._loop and not self._loop.is_closed():
            # Not in the caller's context, which would tie the followers' database calls to this request's thread.
            self._loop.call_soon_threadsafe(self.publish, topic, message, context=self._context.copy())
        else:
            self.recent.note_loss()


current: ContextVar[Topics] = ContextVar("topics")


def publish(topic: str, message: Message) -> None:
    """For synchronous code: tell every follower on the site, once the transaction has committed."""
    topics = current.get(None)
    transaction.on_commit(partial(topics.publish_threadsafe if topics else cluster.send_from_command, topic, message))
