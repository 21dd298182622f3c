"""Everything that can be published on a topic. A message may cross to another process, so it holds plain data."""

from typing import Any, TypeAlias

from msgspec import Struct


class _Message(Struct, tag=True):
    pass


class Changed(_Message):
    """What the topic is about has changed: look again."""


class Frame(_Message):
    """Text for the pages that follow the topic, except those of the players in `not_for`."""

    text: str
    not_for: frozenset[int] = frozenset()


class Redrawn(_Message):
    """The current contents of regions, by id. Each page is sent those that differ from what its socket last sent."""

    regions: dict[str, str]


class CloseSockets(_Message):
    code: int


class EntriesStored(_Message):
    """New entries of a match's log, as a record spells them. They hold hidden cards, so only tables follow them."""

    entries: list[dict[str, Any]]


class Cheered(_Message):
    """The winner is celebrating again."""


class SeatReclaimed(_Message):
    """A bot that is at its limit of sockets has opened another, for its seat in this match."""

    match_id: str


class Roster(_Message):
    """All that a process has present: for each room, each member's number of sockets."""

    process: str
    rooms: dict[str, dict[str, int]]
    version: int
    """How many changes have led to it."""


class RosterChange(_Message):
    process: str
    room: str
    member: str
    sockets: int
    version: int


class RosterVersion(_Message):
    """The process is alive, and its roster has had so many changes."""

    process: str
    version: int


class RosterWanted(_Message):
    """This process has missed a change."""

    process: str


AboutRosters: TypeAlias = Roster | RosterChange | RosterVersion | RosterWanted
Message: TypeAlias = Changed | Frame | Redrawn | CloseSockets | EntriesStored | Cheered | SeatReclaimed | AboutRosters
