"""A step of a stored match as the opening of a new one."""

from games.engine.openings import Opening
from games.engine.positions import NoPosition, opening_at
from games.engine.record import Record
from games.matches.models import Match
from games.replays import builder


def opening_of(match: Match, seq: int, address: str) -> Opening:
    """Raises NoPosition. The view needs `waits_for_builder`."""
    found = builder.current.get().get(address, match, _opening_or_why_not, seq)
    if isinstance(found, NoPosition):
        raise found
    return found


def _opening_or_why_not(record: Record, seq: int) -> Opening | NoPosition:
    try:
        return opening_at(record, seq)
    except NoPosition as no:
        return no
