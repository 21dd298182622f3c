"""A socket at a table. The browser's and the bot API's differ only in how they say things."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.template.loader import render_to_string

from games.boards import render
from games.engine import clocks, codec
from games.engine.cards import Seat
from games.engine.events import Entry
from games.engine.game import AnyGame
from games.engine.moves import Refusal
from games.engine.parts import part
from games.live.hall import hall
from games.live.regions import SPECTATOR, room
from games.live.screen import screen_for
from games.live.store import Unavailable
from games.live.table import Table
from games.push import presence, topics
from games.push.consumers import Close, Socket

MAX_SPECTATORS = 500
TRY_AGAIN_LATER = 1013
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


class SeatSocket(Socket):
    table: Table
    seat: Seat | None = None
    round_trip: int | None = None

    def greet(self) -> None:
        """Send the whole table."""
        raise NotImplementedError

    def tell(self, entries: Sequence[Entry]) -> None:
        """Send what has changed."""
        raise NotImplementedError

    def refuse(self, move_id: Any, refusal: Refusal) -> None:
        raise NotImplementedError

    async def opened(self) -> None:
        try:
            table = await hall.table(self.scope["url_route"]["kwargs"]["match_id"])
        except Unavailable:
            return self.hang_up(TRY_AGAIN_LATER)
        if table is None:
            return self.hang_up(Close.NOT_FOUND)
        self.table = table
        self.seat = self._own_seat()
        if self.seat is not None:
            self.ping_interval = PING_PLAYERS_EVERY
        if self.seat is None and presence.members(room(table.terms.id))[SPECTATOR] >= MAX_SPECTATORS:
            return self.hang_up(Close.OVER_LIMIT)
        presence.enter(room(table.terms.id), self._member)
        self.on_close(lambda: presence.leave(room(table.terms.id), self._member))
        self.greet()
        table.watch(self)
        return self.on_close(partial(table.unwatch, self))

    def show(self, entries: Sequence[Entry]) -> None:
        if self.seat is None and self._own_seat() is not None:
            # They have sat down in another tab.
            self.hang_up(Close.RELOAD)
            return
        try:
            self.tell(entries)
        except Exception:
            # Or this viewer would wait for ever on a table that has moved on. A new socket is sent all of it.
            self.hang_up(TRY_AGAIN_LATER)
            raise

    def heard(self, text: str | bytes) -> None:
        move = codec.move_from_json(self.table.terms.game, text)
        if move is None:
            self.refuse(codec.id_from_json(text), Refusal("malformed"))
        else:
            self.table.submit(self.seat, move, partial(self.refuse, move.id))

    def heard_too_much(self, text: str | bytes) -> None:
        self.refuse(codec.id_from_json(text), Refusal("too_fast"))

    def measured(self, round_trip_ms: int) -> None:
        self.round_trip = round_trip_ms
        if self.seat is not None:
            self.table.note_round_trip(self.seat)

    def sit_down(self, seat: Seat) -> None:
        self.seat, here = seat, room(self.table.terms.id)
        presence.enter(here, self._member)
        presence.leave(here, SPECTATOR)
        if self.round_trip is not None:
            self.table.note_round_trip(seat)

    @property
    def _member(self) -> str:
        return SPECTATOR if self.seat is None else str(self.seat)

    def _own_seat(self) -> Seat | None:
        return self.table.terms.seat_of(self.user.pk) if self.user and not self.user.is_suspended else None


class TableSocket(SeatSocket):
    patience = 7.0
    _cheered_at = 0

    def greet(self) -> None:
        self.screen = screen_for(self.table, self.seat)
        self.heartbeat()
        self.push(self.screen.everything())
        self._edition = self.screen.edition
        self.follow(presence.changes(room(self.table.terms.id)), lambda message: self.show(()))
        self.follow(room(self.table.terms.id), self._hear_cheer)

    def heard(self, text: str | bytes) -> None:
        result, now = self.table.state.result, self.table.now()
        if not (result and isinstance(text, str) and text.startswith(CHEER)):
            super().heard(text)
        elif self.seat is not None and result.winner == self.seat and self._cheered_at + CHEER_EVERY <= now:
            self._cheered_at = now
            topics.publish_from_loop(room(self.table.terms.id), {})

    def tell(self, entries: Sequence[Entry]) -> None:
        frame = self.screen.news(entries)
        if frame and self._edition != self.screen.edition:
            self._edition = self.screen.edition
            self.push(frame)

    def refuse(self, move_id: Any, refusal: Refusal) -> None:
        message = explain(self.table.terms.game, refusal)
        context = {"id": move_id, "refusal": refusal, "message": message}
        self.push(render_to_string("live/refusal.html", context))

    def _hear_cheer(self, message: topics.Message) -> None:
        result = self.table.state.result
        if result and result.winner != self.seat:
            self.push('<div id="cues" hx-swap-oob="innerHTML"><p data-cue="cheered"></p></div>')

    def heartbeat(self) -> None:
        # The page sets its clocks by this. It asks only in a silence, so the warning of one costs a move nothing.
        called_off_at = None if self.table.outage else clocks.called_off_at(self.table.state)
        self.push(json.dumps({"type": "pong", "now": self.table.now(), "called_off_at": called_off_at}))
