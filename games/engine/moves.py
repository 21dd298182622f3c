"""What a player can send in any game, and how a move is turned down."""

from typing import Any

from msgspec import Struct

from games.engine.events import Event, Nonce


class Move(Struct, frozen=True, tag_field="type", omit_defaults=True, kw_only=True):
    id: Any = None


class SayReady(Move, frozen=True, tag="ready"):
    nonce: Nonce


class Resign(Move, frozen=True, tag="resign"):
    pass


class Refusal(Struct, frozen=True):
    error: str
    """One of the bot API's error codes."""
    cause: str = ""
    """A finer key, from which a template picks its sentence."""
    late_by: int | None = None
    events: tuple[Event, ...] = ()
    """What the refusal itself adds to the log. None of it moves a card."""


COMMON_MOVES = (SayReady, Resign)
