"""Reading and appending a match's events."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

import msgspec
from django.db import connection, transaction

from games.engine import codec
from games.engine.events import Entry
from games.engine.game import AnyGame
from games.engine.state import MatchState, fold
from games.matches import models
from games.matches.models import Match
from games.push.messages import EntriesStored

Row: TypeAlias = tuple[str, int, int, str, str]

_INSERT = f"INSERT INTO {models.Event._meta.db_table} (match_id, seq, at, type, data) VALUES "
_ROWS_A_STATEMENT = 500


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


def rows(match_id: str, entries: Sequence[Entry]) -> list[Row]:
    made = []
    for seq, at, event in entries:
        fields = codec.event_to_dict(event)
        made.append((match_id, seq, at, fields.pop("type"), msgspec.json.encode(fields).decode()))
    return made


def insert(new: Sequence[Row]) -> None:
    """All or nothing. Plain SQL, since with `bulk_create` a move costs half as much CPU again."""
    if len(new) > _ROWS_A_STATEMENT:
        with transaction.atomic():
            for start in range(0, len(new), _ROWS_A_STATEMENT):
                insert(new[start : start + _ROWS_A_STATEMENT])
        return
    with connection.cursor() as cursor:
        cursor.execute(_INSERT + ", ".join(["(%s, %s, %s, %s, %s)"] * len(new)), list(chain.from_iterable(new)))
