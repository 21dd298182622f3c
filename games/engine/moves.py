"""What a player can send in any game, and how a move is turned down."""

from typing import Any, NamedTuple

from msgspec import Struct

from games.engine.events import Event, Nonce

# Milliseconds of their own after which a player is held to have seen a board.
TAKEN_IN_AFTER = 2_000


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


class Delay(NamedTuple):
    """What the log's times do not tell about a move, because the server took time of its own."""

    waited: int
    """For how many milliseconds the move may have lain at the server, without the wait for fairness."""
    taken_in: Any
    """The latest board that had been on show for `TAKEN_IN_AFTER` when the move came. None if none had."""


COMMON_MOVES = (SayReady, Resign)
