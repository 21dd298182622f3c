"""Reading and appending a match's events."""

from collections.abc import Iterable, Iterator, Sequence

from games.engine import codec
from games.engine.events import Entry
from games.engine.game import AnyGame
from games.engine.state import MatchState, fold
from games.matches import models
from games.matches.models import Match
from games.push.messages import EntriesStored


def topic(match_id: str) -> str:
    return f"match:{match_id}"


def as_message(entries: Sequence[Entry]) -> EntriesStored:
    return EntriesStored([codec.entry_to_dict(entry) for entry in entries])


def read(match_id: str, game: AnyGame, after: int = 0) -> list[Entry]:
    stored = models.Event.objects.filter(match=match_id, seq__gt=after).order_by("seq")
    return [
        Entry(seq, at, codec.event_from_dict(game, {**data, "type": kind}))
        for seq, at, kind, data in stored.values_list("seq", "at", "type", "data")
    ]


def current_state(match: Match) -> MatchState:
    return fold(match.blank_state(), read(match.id, match.rulebook))


def rows(match_id: str, entries: Sequence[Entry]) -> Iterator[models.Event]:
    for seq, at, event in entries:
        fields = codec.event_to_dict(event)
        yield models.Event(match_id=match_id, seq=seq, at=at, type=fields.pop("type"), data=fields)


def insert(new: Iterable[models.Event]) -> None:
    """All or nothing."""
    models.Event.objects.bulk_create(new, batch_size=500)
