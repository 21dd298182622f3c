"""Reading and appending a match's events, and the one way a match ends."""

import logging
import time
from collections.abc import Callable, Sequence
from itertools import chain
from typing import TypeAlias

import msgspec
from django.db import DEFAULT_DB_ALIAS, IntegrityError, connections, transaction
from django.db.models import prefetch_related_objects
from django.utils import timezone

from games.engine import codec, referee
from games.engine.events import ABANDONED, STOPPED, Ended, Entry, Event
from games.engine.game import AnyGame
from games.engine.state import MatchState, fold, stamp
from games.matches import blame, models
from games.matches.models import Match
from games.matches.signals import match_ended
from games.matches.terms import terms_of
from games.push import topics
from games.push.messages import EntriesStored

logger = logging.getLogger(__name__)

Row: TypeAlias = tuple[str, int, int, str, str]

_INSERT = f"INSERT INTO {models.Event._meta.db_table} (match_id, seq, at, type, data) VALUES "
_ROWS_A_STATEMENT = 500
_ATTEMPTS = 20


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
    game = match.rulebook
    return fold(MatchState(game, game.options(match.options)), read(match.id, game))


def rows(match_id: str, entries: Sequence[Entry]) -> list[Row]:
    made = []
    for seq, at, event in entries:
        fields = codec.event_to_dict(event)
        made.append((match_id, seq, at, fields.pop("type"), msgspec.json.encode(fields).decode()))
    return made


def insert(new: Sequence[Row]) -> None:
    """All or nothing. Straight to the driver, since this runs for every move and Django would double its cost."""
    if len(new) > _ROWS_A_STATEMENT:
        with transaction.atomic():
            for start in range(0, len(new), _ROWS_A_STATEMENT):
                insert(new[start : start + _ROWS_A_STATEMENT])
        return
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    row = "(?, ?, ?, ?, ?)" if database.vendor == "sqlite" else "(%s, %s, %s, %s, %s)"
    with database.wrap_database_errors:
        database.connection.execute(_INSERT + ", ".join([row] * len(new)), list(chain.from_iterable(new)))


def append(match_id: str, entries: Sequence[Entry]) -> None:
    """Raises IntegrityError if somebody else has appended first."""
    with transaction.atomic():
        insert(rows(match_id, entries))
        if isinstance(ended := entries[-1].event, Ended):
            _finish(match_id, ended)


def act(match: Match, decide: Callable[[MatchState], Sequence[Event]]) -> bool:
    """Add to the log from a view or a command, and tell the table. False if it has ended or nothing was decided."""
    attempts = _ATTEMPTS
    while True:
        state = current_state(match)
        now = round((time.time() - match.created_at.timestamp()) * 1000)
        entries = [] if state.result else stamp(state, decide(state), now)
        if not entries:
            return False
        try:
            append(match.id, entries)
        except IntegrityError:
            if not (attempts := attempts - 1):
                raise
        else:
            topics.publish(topic(match.id), as_message(entries))
            return True


def stop(match: Match) -> bool:
    return act(match, lambda state: [STOPPED])


def call_off(match: Match) -> bool:
    """Abandon it through no player's fault. False if it has been dealt."""
    return act(match, lambda state: [ABANDONED] if state.board is None else [])


def resign(match: Match, player_id: int) -> bool:
    seat = terms_of(match).seat_of(player_id)
    return seat is not None and act(match, lambda state: referee.resignation(state, seat))


def _finish(match_id: str, ended: Ended) -> None:
    Match.objects.filter(pk=match_id).update(
        status=Match.Status.ENDED,
        wake_at=None,
        ended_at=timezone.now(),
        winner=ended.winner,
        reason=ended.reason,
        has_replay=models.Event.objects.filter(match=match_id, type="dealt").exists(),
    )
    match = Match.objects.get(pk=match_id)
    if ended == ABANDONED and not match.has_replay:
        game = match.rulebook
        at_fault = blame.aborted_by(MatchState(game, game.options(match.options)), read(match_id, game))
        match.seats.filter(number__in=at_fault).update(aborted=True)
    prefetch_related_objects([match], "seats")
    match_ended.send(Match, match=match)
    transaction.on_commit(lambda: logger.info("Match %s ended: %s, winner %s", match_id, ended.reason, ended.winner))
