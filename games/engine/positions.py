"""A step of a finished match as the opening of a new one."""

from collections.abc import Sequence
from typing import Literal

from games.engine.events import Ended, Entry, Event
from games.engine.openings import Opening, ReplayOrigin
from games.engine.record import Record
from games.engine.state import MatchState, evolve
from games.engine.verify import CUT_SHORT, due_with

# Several times the longest real match, and far enough below a table's own limit to leave room for playing on.
MAX_CARD_EVENTS = 1_000


class NoPosition(Exception):
    def __init__(self, cause: Literal["no_step", "before_deal", "decided", "too_long"]) -> None:
        self.cause = cause


def opening_at(record: Record, seq: int) -> Opening:
    """The card events up to this step, and any that come with its move, such as a joker's Target. Raises NoPosition."""
    if not 1 <= seq <= len(record.entries):
        raise NoPosition("no_step")
    state, events = MatchState(record.game, record.options), list[Event]()
    owed: Sequence[Event] = ()
    for entry in record.entries:
        event = entry.event
        if entry.seq > seq and not owed:
            break
        if isinstance(event, Ended) and event.reason not in CUT_SHORT:
            raise NoPosition("decided")
        if not event.moves_cards:
            continue
        if len(events) == MAX_CARD_EVENTS:
            raise NoPosition("too_long")
        _, *owed = owed or due_with(state, event, 0, None)
        events.append(event)
        state = evolve(state, Entry(len(events), 0, event))
    if not events:
        raise NoPosition("before_deal")
    return Opening(ReplayOrigin(record.id, seq), tuple(events))
