"""What the log of any game can hold. A tag is a stored name, so it never changes."""

from typing import Annotated, Any, ClassVar, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from games.engine.cards import Seat

Nonce: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9a-f]{0,32}\Z")]


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True):
    moves_cards: ClassVar[bool] = False

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Entry(NamedTuple):
    """An event in its place in the log. `at` is milliseconds since the match was created."""

    seq: int
    at: int
    event: Event


class CardEvent(Event, frozen=True):
    moves_cards = True


class Deal(CardEvent, frozen=True):
    """The base of each game's `dealt`."""


class PlayerEvent(CardEvent, frozen=True, kw_only=True):
    """Something a player did, or with `auto`, something a clock did for them."""

    seat: Seat
    auto: bool = False


class Seated(Event, frozen=True, tag="seated"):
    """Both seats are taken."""


class Ready(Event, frozen=True, tag="ready"):
    seat: Seat
    nonce: Nonce


class Aborted(Event, frozen=True, tag="left_before_deal"):
    """This player resigned before the deal. The `ended` that follows does not say who did."""

    seat: Seat


class Started(CardEvent, frozen=True, tag="started"):
    pass


class TookOver(Event, frozen=True, tag="took_over"):
    """The card events so far were another match's. This match's players go on from here."""


class Paused(Event, frozen=True, tag="paused"):
    pass


class Returned(Event, frozen=True, tag="returned"):
    """This player is at the paused table."""

    seat: Seat


class Resumed(Event, frozen=True, tag="resumed"):
    pass


class Extended(Event, frozen=True, tag="extended"):
    """This player's correspondence clock ran out during an outage. They have an hour from now."""

    seat: Seat


class Pinged(Event, frozen=True, tag="pinged"):
    """The round trip that the server measured to this player."""

    seat: Seat
    ms: Annotated[int, Meta(ge=0)]


class Ended(Event, frozen=True, tag="ended"):
    winner: Seat | None
    reason: str


class Unknown(Event, frozen=True, tag="unknown"):
    """An event from another program or a later release. It is kept as it came, and passed over."""

    name: str
    fields: dict[str, Any]

    @property
    def type(self) -> str:
        return self.name


ABANDONED = Ended(None, "abandoned")
STOPPED = Ended(None, "stopped")

COMMON_EVENTS = (Seated, Ready, Aborted, Started, TookOver, Paused, Returned, Resumed, Extended, Pinged, Ended)


def is_optional(kind: type[Event]) -> bool:
    """Whether a record is just as valid without events of this kind."""
    return not kind.moves_cards and kind not in (Ready, Ended)
