"""What every socket of the site has in common: who it belongs to, its limits, and how it ends."""

import time
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Any

from channels.auth import get_user
from channels.db import database_sync_to_async
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils.module_loading import import_string

from games import hooks
from games.push import presence, stalls, topics
from games.push.connection import Close, Connection
from games.push.messages import CloseSockets, Message

MESSAGES_A_SECOND = 30
BURST = 60
# So many messages beyond the limit, and the socket is closed rather than answered.
FLOOD = 600
SOCKETS_AN_ACCOUNT = 40

HEARTBEAT = '{"type":"ping"}'
EVERY_SOCKET = "sockets"
COUNT_AS_ANONYMOUS = "count_as_anonymous"
"""In the scope: a call that says False if there are too many such sockets already."""


def player_topic(player_id: int) -> str:
    return f"player:{player_id}"


def login_topic(session_key: str) -> str:
    # Topics pass through Redis and the logs, where a session key must not.
    return f"login:{sha256(session_key.encode()).hexdigest()[:32]}"


def close_sockets(topic: str, code: Close = Close.RELOAD) -> None:
    """Close every socket of a login or a player, in every process."""
    topics.publish(topic, CloseSockets(int(code)))


class SiteConsumer(AsyncWebsocketConsumer):
    ping_interval = 15.0
    patience = 30.0

    scope: Any
    user: Any = None
    """The player as they were on connecting, or None. It goes stale: `close_sockets` when that matters."""

    def __init__(self) -> None:
        super().__init__()
        self.topics, self.presence = topics.current.get(), presence.current.get()
        self._stalls = stalls.current.get()
        self._connection: Connection | None = None
        self._undo: list[Callable[[], None]] = []
        self._close_code: int | None = None
        self._allowance, self._counted_at, self._excess = float(BURST), time.monotonic(), 0

    async def on_open(self) -> None:
        """The socket is accepted and `user` is known."""

    def on_message(self, text: str | bytes) -> None:
        """A message within the rate limit."""

    def on_too_fast(self, text: str | bytes) -> None:
        """A message beyond it."""

    def on_round_trip(self, ms: int) -> None:
        """The server's latest estimate of this connection's round trip."""

    def on_heartbeat(self) -> None:
        # Scripts cannot see protocol pings, so a page asks in this way whether its connection is alive.
        self.push('{"type":"pong"}')

    async def identify(self) -> bool:
        """Set `user`. False turns the handshake down."""
        if key := self.scope["session"].session_key:
            # First, or a logout during the look-up would be missed.
            self.follow(login_topic(key), self._close_if_told)
        user = await get_user(self.scope)
        self.user = user if user.is_authenticated else None
        if not settings.PRIVATE:
            return True
        if self.user:
            self.follow(player_topic(self.user.pk), self._close_if_told)
        return bool(await database_sync_to_async(import_string(hooks.MAY_CONNECT))(self.user, self.scope))

    async def has_room(self, sockets: int) -> bool:
        """Whether an account that has so many sockets may have this one too."""
        return sockets < SOCKETS_AN_ACCOUNT

    def push(self, text: str) -> None:
        if self._connection and not self._close_code:
            self._connection.send(text)

    def put_first(self) -> None:
        if self._connection:
            self._connection.put_first()

    def hang_up(self, code: int) -> None:
        if self._connection and not self._close_code:
            self._connection.close(code)
        self._close_code = self._close_code or code
        while self._undo:
            self._undo.pop()()

    def call_on_close(self, undo: Callable[[], None]) -> None:
        if self._close_code:
            undo()
        else:
            self._undo.append(undo)

    def follow(self, topic: str, follower: topics.Follower) -> None:
        self.topics.follow(topic, follower)
        self.call_on_close(partial(self.topics.unfollow, topic, follower))

    def enter(self, room: str, member: str) -> None:
        self.presence.enter(room, member)
        self.call_on_close(partial(self.presence.leave, room, member))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels' own loop makes a task for each message, and first waits for the shared database thread."""
        self.scope, self.base_send = scope, send
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await self.dispatch(message)
        except StopConsumer:
            pass
        finally:
            self.hang_up(Close.TRY_AGAIN_LATER)
            if self._connection:
                self._connection.stop()

    async def dispatch(self, message: Any) -> None:
        if message["type"] == "websocket.connect":
            await self.connect()
        elif self._connection and not self._close_code:
            if message["type"] == "websocket.receive":
                self._limit_rate(message.get("text") or message.get("bytes") or "")
            elif (ms := self._connection.pong(message["bytes"])) is not None:
                self.on_round_trip(ms)

    async def connect(self) -> None:
        self.follow(EVERY_SOCKET, self._close_if_told)
        if not await self.identify() or self._close_code:
            await self.close()
            raise StopConsumer
        await self.accept()
        self._connection = Connection(self.scope, self.base_send, self._stalls)
        if self._close_code:
            return self._connection.close(self._close_code)
        if self.user:
            room = player_topic(self.user.pk)
            if not await self.has_room(self.presence.members(room).total()):
                return self.hang_up(Close.OVER_LIMIT)
            self.enter(room, "socket")
            self.follow(room, self._close_if_told)
        elif not self.scope[COUNT_AS_ANONYMOUS]():
            return self.hang_up(Close.OVER_LIMIT)
        await self.on_open()
        return self._connection.keep_pinging(self.ping_interval, self.patience)

    def _limit_rate(self, text: str | bytes) -> None:
        now = time.monotonic()
        # What was sent during a stall is read all at once.
        burst = BURST + self._stalls.recent() * MESSAGES_A_SECOND / 1000
        self._allowance = min(burst, self._allowance + (now - self._counted_at) * MESSAGES_A_SECOND) - 1
        self._counted_at = now
        if self._allowance >= BURST - 1:
            self._excess = 0
        if self._allowance >= 0:
            self.on_heartbeat() if text == HEARTBEAT else self.on_message(text)
            return
        # Refused messages are counted apart, so that whoever slows down is heard again at once.
        self._allowance += 1
        self._excess += 1
        if self._excess > FLOOD:
            self.hang_up(Close.OVER_LIMIT)
        else:
            self.on_too_fast(text)

    def _close_if_told(self, message: Message) -> None:
        if isinstance(message, CloseSockets):
            self.hang_up(message.code)
