"""A bot's socket at a table: the browser's path, with JSON in place of HTML."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec
from channels.db import database_sync_to_async

from games.api import online, owners, refusals, states, tokens
from games.engine import codec
from games.engine.events import Entry
from games.engine.moves import Refusal
from games.live.consumers import SeatConsumer
from games.live.store import Unavailable
from games.matches import seating
from games.push.connection import Close
from games.push.consumers import SOCKETS_AN_ACCOUNT
from games.push.messages import Message, SeatReclaimed

# One for every seat that it may have, and some to watch with.
SOCKETS_A_BOT = seating.MAX_UNFINISHED + seating.MAX_OPEN + SOCKETS_AN_ACCOUNT


class BotConsumer(SeatConsumer):
    # Many clients answer pings only between their own calls, and a bot may think for all of its time.
    patience = 150.0

    async def identify(self) -> bool:
        authorization = dict(self.scope["headers"]).get(b"authorization", b"").decode("latin-1")
        token = await database_sync_to_async(tokens.presented)(authorization)
        if token is None or token.player.is_suspended:
            return False
        self.user, self.token_digest = token.player, token.digest
        return True

    async def has_room(self, sockets: int) -> bool:
        """A bot can always get back to its seat: the sockets that it has may have died without a word."""
        if max(sockets, self.presence.members(self._owners_room).total()) < SOCKETS_A_BOT:
            return True
        try:
            table = await self.load_table()
        except Unavailable:
            self.hang_up(Close.TRY_AGAIN_LATER)
            return False
        if table is None or table.state.result or table.terms.seat_of(self.user.pk) is None:
            return False
        self.topics.publish(self._topic, SeatReclaimed(table.terms.id))
        return True

    def send_table(self) -> None:
        # Also one that only watches: it may sit down, and a wait in the crowd must not have passed for its ping.
        self.put_first()
        self.enter(online.ROOM, str(self.user.pk))
        self.enter(self._owners_room, "socket")
        self.follow(self._topic, self._close_if_replaced)
        self.send_changes(())

    def show(self, entries: Sequence[Entry]) -> None:
        # A bot that was watching has joined. It has no page to reload, so it is simply told of its seat.
        if self.seat is None and (seat := self._own_seat()) is not None:
            self.sit_down(seat)
        self.send_changes(entries)

    def send_changes(self, entries: Sequence[Entry]) -> None:
        table = self.table
        if state := self._feed.news(table.terms, table.state, self.seat, entries, table.now()):
            self._send_json(**state)

    def on_message(self, text: str | bytes) -> None:
        if fault := codec.fault_in_move(self.table.terms.game, text):
            message = f"That is not a move in this game: {fault}."
            self._send_json(type="refused", error="malformed", message=message, id=codec.id_from_json(text))
        else:
            super().on_message(text)

    def refuse(self, move_id: Any, refusal: Refusal) -> None:
        sentence = refusals.sentence(self.table.terms.game, refusal)
        self._send_json(type="refused", error=refusal.error, message=sentence, id=move_id)

    @cached_property
    def _feed(self) -> states.Feed:
        return states.Feed()

    @property
    def _topic(self) -> str:
        return f"bot:{self.user.pk}"

    @property
    def _owners_room(self) -> str:
        return f"bots-of:{owners.answerable_id(self.user)}"

    def _close_if_replaced(self, message: Message) -> None:
        if self.table.state.result or message == SeatReclaimed(self.table.terms.id):
            self.hang_up(Close.OVER_LIMIT)

    def _send_json(self, **message: Any) -> None:
        self.push(msgspec.json.encode(message).decode())
