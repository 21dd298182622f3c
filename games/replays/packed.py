"""A finished match as it goes to a worker process. Nothing here imports Django."""

import copyreg
import json
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from games.engine import codec
from games.engine.events import Entry
from games.engine.game import AnyGame, Game
from games.engine.record import Record, to_json
from games.rules import find_game

# Up to these, drawing a match costs about as much as a few pages, and far less than starting a worker.
SHORT_EVENTS = 300
SHORT_BYTES = 40_000

# A copy of a game would not be the registry's own.
copyreg.pickle(Game, lambda game: (find_game, (game.name, game.version)))


class Packed(NamedTuple):
    heading: Record
    """All but the entries."""
    events: int
    log: str
    """JSON: each event's seq, at, type and data, in any order. One string takes the server no time to hand over."""

    def unpack(self) -> Record:
        return replace(self.heading, entries=entries_of(self.heading.game, self.log))


def entries_of(game: AnyGame, log: str) -> tuple[Entry, ...]:
    rows = sorted(json.loads(log), key=itemgetter(0))
    return tuple(Entry(seq, at, codec.event_from_dict(game, {**data, "type": kind})) for seq, at, kind, data in rows)


def json_lines(matches: Sequence[Packed]) -> bytes:
    return b"".join(to_json(each.unpack()) + b"\n" for each in matches)


def is_short(*matches: Packed) -> bool:
    return (
        sum(each.events for each in matches) <= SHORT_EVENTS and sum(len(each.log) for each in matches) <= SHORT_BYTES
    )
