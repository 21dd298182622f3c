"""What every socket of the site has in common: who it belongs to, its limits, and how it ends."""

import asyncio
import time
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from hashlib import sha256
from typing import Any

from channels.auth import get_user
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from games.push import presence, topics
from games.push.link import SCOPE_KEY, Link

MESSAGES_A_SECOND = 30
BURST = 60
# So many messages beyond the limit, and the socket is closed rather than answered.
FLOOD = 600
SOCKETS_AN_ACCOUNT = 40

HEARTBEAT = '{"type":"ping"}'


class Close(IntEnum):
    RELOAD = 4001
    """Who this is, or what they may do, has changed."""
    FORBIDDEN = 4003
    NOT_FOUND = 4004
    OVER_LIMIT = 4008


def player_topic(player_id: int) -> str:
    return f"player:{player_id}"


def login_topic(session_key: str) -> str:
    # Topics pass through Redis and the logs, where a session key must not.
    return f"login:{sha256(session_key.encode()).hexdigest()[:32]}"


def close_sockets(topic: str, code: Close = Close.RELOAD) -> None:
    """Close every socket of a login or a player, in every process."""
    topics.publish(topic, {"close": int(code)})


class Socket(AsyncWebsocketConsumer):
    ping_interval = 15.0
    patience = 30.0

    user: Any = None
    """The player as they were on connecting, or None. It goes stale: `close_sockets` when that matters."""

    async def opened(self) -> None:
        """The socket is accepted and `user` is known."""

    def heard(self, text: str | bytes) -> None:
        """A message within the rate limit."""

    def heard_too_much(self, text: str | bytes) -> None:
        """A message beyond it."""

    def measured(self, round_trip_ms: int) -> None:
        """The server's latest estimate of this connection's round trip."""

    def heartbeat(self) -> None:
        # Scripts cannot see protocol pings, so a page asks in this way whether its link is alive.
        self.push('{"type":"pong"}')

    async def identify(self) -> bool:
        """Set `user`. False turns the handshake down."""
        if key := self.scope["session"].session_key:
            # First, or a logout during the look-up would be missed.
            self.follow(login_topic(key), self._obey)
        user = await get_user(self.scope)
        self.user = user if user.is_authenticated else None
        return True

    async def make_room(self, held: int) -> bool:
        """Whether an account that holds so many sockets may have this one too."""
        return held < SOCKETS_AN_ACCOUNT

    def push(self, text: str) -> None:
        """Send at once and never wait, so that a slow reader holds up nobody else."""
        if self._closed:
            return
        if self._link:
            self._link.send(text)
        else:
            self._queue(self.send(text))

    def hang_up(self, code: int) -> None:
        if self._closed:
            return
        self._let_go()
        if self._link:
            self._link.close(code)
        else:
            self._queue(self.close(code))

    def on_close(self, undo: Callable[[], None]) -> None:
        if self._closed:
            undo()
        else:
            self._undo.append(undo)

    def follow(self, topic: str, follower: topics.Follower) -> None:
        topics.follow(topic, follower)
        self.on_close(partial(topics.unfollow, topic, follower))

    def enter(self, room: str, member: str) -> None:
        presence.enter(room, member)
        self.on_close(partial(presence.leave, room, member))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop makes a task for each message and visits the shared database thread each time.
        self.scope, self.base_send = scope, send
        self._link: Link | None = scope.get(SCOPE_KEY)
        self._undo: list[Callable[[], None]] = []
        self._closed = False
        self._allowance, self._counted_at, self._excess = float(BURST), time.monotonic(), 0
        try:
            while True:
                message = await receive()
                if message["type"] == "websocket.receive":
                    self._receive(message.get("text") or message.get("bytes") or "")
                elif message["type"] == "websocket.connect":
                    await self.connect()
                else:
                    return
        except StopConsumer:
            pass
        finally:
            self._let_go()

    async def connect(self) -> None:
        if not await self.identify() or self._closed:
            await self.close()
            raise StopConsumer
        await self.accept()
        if self.user:
            room = player_topic(self.user.pk)
            if not await self.make_room(presence.members(room).total()):
                return self.hang_up(Close.OVER_LIMIT)
            self.enter(room, "socket")
            self.follow(room, self._obey)
        await self.opened()
        if self._link:
            self._link.listen(self._receive)
            self._link.keep_pinging(self.ping_interval, self.patience, self.measured)
            self.on_close(self._link.stop_pinging)
        return None

    def _receive(self, text: str | bytes) -> None:
        if self._closed:
            return
        now = time.monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._counted_at) * MESSAGES_A_SECOND) - 1
        self._counted_at = now
        if self._allowance >= BURST - 1:
            self._excess = 0
        if self._allowance >= 0:
            self.heartbeat() if text == HEARTBEAT else self.heard(text)
            return
        # Refused messages are counted apart, so that whoever slows down is heard again at once.
        self._allowance += 1
        self._excess += 1
        if self._excess > FLOOD:
            self.hang_up(Close.OVER_LIMIT)
        else:
            self.heard_too_much(text)

    def _obey(self, message: topics.Message) -> None:
        if "close" in message:
            self.hang_up(message["close"])

    def _queue(self, sending: Any) -> None:
        task = asyncio.ensure_future(sending)
        _sending.add(task)
        task.add_done_callback(_sending.discard)

    def _let_go(self) -> None:
        self._closed = True
        while self._undo:
            self._undo.pop()()


_sending: set[asyncio.Future[None]] = set()
