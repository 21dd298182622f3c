"""How a match begins if it has no shuffle of its own."""

import datetime
from typing import Annotated, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from games.engine.events import Event


class ReplayOrigin(Struct, frozen=True, tag_field="kind", tag="replay"):
    match: Annotated[str, Meta(max_length=64)]
    seq: Annotated[int, Meta(ge=1, le=2**31)]


class DailyOrigin(Struct, frozen=True, tag_field="kind", tag="daily"):
    date: datetime.date


class GuideOrigin(Struct, frozen=True, tag_field="kind", tag="guide"):
    pass


Origin: TypeAlias = ReplayOrigin | DailyOrigin | GuideOrigin


class Opening(NamedTuple):
    origin: Origin
    events: tuple[Event, ...]
    """A deal, and any card events after it. They are laid once both players are ready."""
