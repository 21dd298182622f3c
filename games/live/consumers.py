"""A socket at a table. The browser's and the bot API's differ only in how they say things."""

import json
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from games.boards import render
from games.engine import clocks, codec
from games.engine.cards import Seat
from games.engine.events import Entry
from games.engine.game import AnyGame
from games.engine.moves import Refusal
from games.engine.parts import part
from games.live import registry
from games.live.regions import SPECTATOR, room
from games.live.replies import Echoes
from games.live.screen import Screen
from games.live.store import Unavailable
from games.live.table import Table
from games.push import presence
from games.push.connection import Close
from games.push.consumers import SiteConsumer
from games.push.messages import Cheered, Message

MAX_SPECTATORS = 500
# Shorter than Speed's 3-2-1, so that both round trips are in the log before the first play.
PING_PLAYERS_EVERY = 2.5

# The winner may celebrate again on the other screens. Nothing of it is stored.
CHEER = '{"type":"cheer"'
CHEER_EVERY = 2_000


def explain(game: AnyGame, refusal: Refusal) -> str:
    """Why a move was turned down, in a sentence."""
    context = {"error": refusal.error, "cause": refusal.cause, "late_by": refusal.late_by}
    own = render_to_string(f"rules/{game.name}/refusal.txt", context).strip()
    return own or render.html(part("live/refusal.txt", **context))


class SeatConsumer(SiteConsumer):
    table: Table
    seat: Seat | None = None
    round_trip: int | None = None

    def send_table(self) -> None:
        """Send the whole table."""
        raise NotImplementedError

    def send_changes(self, entries: Sequence[Entry]) -> None:
        """Send what has changed."""
        raise NotImplementedError

    def refuse(self, move_id: Any, refusal: Refusal) -> None:
        raise NotImplementedError

    async def load_table(self) -> Table | None:
        """Raises Unavailable."""
        return await registry.current.get().table(self.scope["url_route"]["kwargs"]["match_id"])

    async def on_open(self) -> None:
        try:
            table = await self.load_table()
        except Unavailable:
            return self.hang_up(Close.TRY_AGAIN_LATER)
        if table is None:
            return self.hang_up(Close.NOT_FOUND)
        self.table = table
        self.seat = self._own_seat()
        if self.seat is not None:
            self.ping_interval = PING_PLAYERS_EVERY
            self.put_first()
        elif table.terms.private_until and timezone.now() < table.terms.private_until:
            return self.hang_up(Close.NOT_FOUND)
        if self.seat is None and self.presence.members(room(table.terms.id))[SPECTATOR] >= MAX_SPECTATORS:
            return self.hang_up(Close.OVER_LIMIT)
        self.presence.enter(room(table.terms.id), self._member)
        self.call_on_close(lambda: self.presence.leave(room(table.terms.id), self._member))
        self.send_table()
        table.watch(self)
        return self.call_on_close(partial(table.unwatch, self))

    def show(self, entries: Sequence[Entry]) -> None:
        if self.seat is None and self._own_seat() is not None:
            # They have sat down in another tab.
            self.hang_up(Close.RELOAD)
            return
        try:
            self.send_changes(entries)
        except Exception:
            # Or this viewer would wait for ever on a table that has moved on. A new socket is sent all of it.
            self.hang_up(Close.TRY_AGAIN_LATER)
            raise

    def on_message(self, text: str | bytes) -> None:
        move = codec.move_from_json(self.table.terms.game, text)
        if move is None:
            self.refuse(codec.id_from_json(text), Refusal("malformed"))
        else:
            self.table.submit(self.seat, move, partial(self.refuse, move.id))

    def on_too_fast(self, text: str | bytes) -> None:
        self.refuse(codec.id_from_json(text), Refusal("too_fast"))

    def on_round_trip(self, ms: int) -> None:
        self.round_trip = ms
        if self.seat is not None:
            self.table.note_round_trip(self.seat)

    def sit_down(self, seat: Seat) -> None:
        self.seat, here = seat, room(self.table.terms.id)
        self.presence.enter(here, self._member)
        self.presence.leave(here, SPECTATOR)
        if self.round_trip is not None:
            self.table.note_round_trip(seat)

    @property
    def _member(self) -> str:
        return SPECTATOR if self.seat is None else str(self.seat)

    def _own_seat(self) -> Seat | None:
        return self.table.terms.seat_of(self.user.pk) if self.user and not self.user.is_suspended else None


class TableConsumer(SeatConsumer):
    patience = 7.0
    _cheered_at = 0

    def send_table(self) -> None:
        alike = (w.screen for w in self.table.watchers if isinstance(w, TableConsumer) and w.seat == self.seat)
        self.screen: Screen = next(alike, None) or Screen(self.table, self.seat)
        self.on_heartbeat()
        self.push(self.screen.everything())
        self._frames_sent = self.screen.frame_count
        self.follow(presence.changes(room(self.table.terms.id)), lambda message: self.show(()))
        self.follow(room(self.table.terms.id), self._show_cheer)

    def on_message(self, text: str | bytes) -> None:
        result, now = self.table.state.result, self.table.now()
        if isinstance(text, str) and text.startswith(Echoes.START):
            if self.seat is not None and (ms := self._echoes.answer(text)) is not None:
                self.table.note_reply(self.seat, ms)
        elif not (result and isinstance(text, str) and text.startswith(CHEER)):
            super().on_message(text)
        elif self.seat is not None and result.winner == self.seat and self._cheered_at + CHEER_EVERY <= now:
            self._cheered_at = now
            self.topics.publish(room(self.table.terms.id), Cheered())

    def on_round_trip(self, ms: int) -> None:
        super().on_round_trip(ms)
        state = self.table.state
        if self.seat is not None and state.game.real_time and not state.result and (frame := self._echoes.frame(ms)):
            self.push(frame)

    def send_changes(self, entries: Sequence[Entry]) -> None:
        frame = self.screen.changes(entries)
        owed, self._frames_sent = self.screen.frame_count - self._frames_sent, self.screen.frame_count
        if owed > 1:
            # A viewer who left while a frame was going round has caused another.
            frame = self.screen.everything()
        if frame and owed:
            self.screen.send(self.push, frame)

    def refuse(self, move_id: Any, refusal: Refusal) -> None:
        message = explain(self.table.terms.game, refusal)
        context = {"id": move_id, "refusal": refusal, "message": message}
        self.push(render_to_string("live/refusal.html", context))

    @cached_property
    def _echoes(self) -> Echoes:
        return Echoes(registry.current.get().clock)

    def _show_cheer(self, message: Message) -> None:
        result = self.table.state.result
        if result and result.winner != self.seat:
            self.push('<div id="cues" hx-swap-oob="innerHTML"><p data-cue="cheered"></p></div>')

    def on_heartbeat(self) -> None:
        # The page sets its clocks by this. It asks only in a silence, so the warning of one costs a move nothing.
        abandoned_at = None if self.table.outage else clocks.abandoned_at(self.table.state)
        self.push(json.dumps({"type": "pong", "now": self.table.now(), "called_off_at": abandoned_at}))
