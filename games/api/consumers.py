"""A bot's socket at a table: the browser's path, with JSON in place of HTML."""

import html
from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec
from channels.db import database_sync_to_async

from games.api import revocations, states, tokens
from games.engine import codec
from games.engine.events import Entry
from games.engine.moves import Refusal
from games.engine.scene import scene
from games.live.consumers import TRY_AGAIN_LATER, SeatSocket, explain
from games.live.hall import hall
from games.live.store import Unavailable
from games.matches import seating
from games.push import topics
from games.push.consumers import SOCKETS_AN_ACCOUNT, Close

# One for every seat that it may have, and some to watch with.
SOCKETS_A_BOT = seating.MAX_UNFINISHED + seating.MAX_OPEN + SOCKETS_AN_ACCOUNT


class BotSocket(SeatSocket):
    # Many clients answer pings only between their own calls, and a bot may think for all of its time.
    patience = 150.0

    _told: dict[str, Any] | None = None

    async def identify(self) -> bool:
        authorization = dict(self.scope["headers"]).get(b"authorization", b"").decode("latin-1")
        token = await database_sync_to_async(tokens.presented)(authorization)
        if token is None or token.player.is_suspended:
            return False
        self.user = token.player
        revocations.holders[self] = token.digest
        self.on_close(partial(revocations.holders.__delitem__, self))
        return True

    async def make_room(self, held: int) -> bool:
        """A bot can always get back to its seat: the sockets that it holds may have died without a word."""
        if held < SOCKETS_A_BOT:
            return True
        try:
            table = await hall.table(self.scope["url_route"]["kwargs"]["match_id"])
        except Unavailable:
            self.hang_up(TRY_AGAIN_LATER)
            return False
        if table is None or table.state.result or table.terms.seat_of(self.user.pk) is None:
            return False
        topics.publish_from_loop(self._topic, {"match": table.terms.id})
        return True

    def greet(self) -> None:
        self.follow(self._topic, self._give_way)
        self.tell(())

    def show(self, entries: Sequence[Entry]) -> None:
        # A bot that was watching has joined. It has no page to reload, so it is simply told of its seat.
        if self.seat is None and (seat := self._own_seat()) is not None:
            self.sit_down(seat)
        self.tell(entries)

    def tell(self, entries: Sequence[Entry]) -> None:
        table = self.table
        seen = scene(table.state, self.seat)
        substance = states.substance(seen, table.terms)
        cards_moved = any(
            event.moves_cards and seen.game.visibility.redact(event, self.seat) for _, _, event in entries
        )
        if cards_moved or substance != self._told:
            self._told = substance
            self._say(type="state", seq=table.state.seq, **substance, due_in=states.due_in(seen, table.now()))

    def heard(self, text: str | bytes) -> None:
        if fault := codec.fault_in_move(self.table.terms.game, text):
            message = f"That is not a move in this game: {fault}."
            self._say(type="refused", error="malformed", message=message, id=codec.id_from_json(text))
        else:
            super().heard(text)

    def refuse(self, move_id: Any, refusal: Refusal) -> None:
        sentence = " ".join(html.unescape(explain(self.table.terms.game, refusal)).split())
        self._say(type="refused", error=refusal.error, message=sentence, id=move_id)

    @property
    def _topic(self) -> str:
        return f"bot:{self.user.pk}"

    def _give_way(self, newcomer: topics.Message) -> None:
        if self.table.state.result or self.table.terms.id == newcomer["match"]:
            self.hang_up(Close.OVER_LIMIT)

    def _say(self, **message: Any) -> None:
        self.push(msgspec.json.encode(message).decode())
